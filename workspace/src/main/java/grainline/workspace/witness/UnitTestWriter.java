package grainline.workspace.witness;

import grainline.core.Witness;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.io.json.Json;
import grainline.sources.dbt.project.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a witness as a dbt unit test that expects the result without the fault. Values are written
 * as JSON, which YAML reads as it is.
 *
 * @param inputs all that the model refers to, since dbt wants rows for each
 */
public record UnitTestWriter(Node model, List<Node> inputs) {
  /** dbt renders the strings of a YAML file as templates. */
  private static final Pattern JINJA = Pattern.compile("\\{[{%#]");

  private static final Pattern NAME = Pattern.compile("\\w+");

  /**
   * The witness with its test. It stays as it is if its result rests on an assumption, or if dbt
   * takes no rows for one of the inputs.
   */
  Witness keep(Witness witness, String about) {
    if (model.type() != NodeType.MODEL
        || !isPlain(model)
        || !inputs.stream().allMatch(UnitTestWriter::isPlain)
        || !witness.assumes().isEmpty()
        || witness.tables().stream().anyMatch(table -> table.id().equals(model.id()))) {
      return witness;
    }
    List<String> lines = new ArrayList<>();
    lines.add("model: " + Json.write(model.name()));
    if (model.get(Property.MATERIALIZED).equals("incremental")) {
      lines.add("overrides: {macros: {is_incremental: false}}");
    }
    lines.add(inputs.isEmpty() ? "given: []" : "given:");
    for (Node input : inputs) {
      lines.add("  - input: " + call(input));
      rows(witness.tables().stream()
              .filter(table -> table.id().equals(input.id()))
              .findFirst()
              .orElse(new Witness.Rows("", "", List.of(), List.of())))
          .forEach(line -> lines.add("    " + line));
    }
    lines.add("expect:");
    rows(witness.expected()).forEach(line -> lines.add("  " + line));
    String body = lines.stream().map(line -> "  " + line + "\n").collect(Collectors.joining());
    // dbt wants each of a model's tests to have a name of its own.
    String name = "%s_%s_%04x".formatted(model.name(), about, body.hashCode() & 0xffff);
    return JINJA.matcher(body).find() ? witness : witness.keptAs("- name: " + name + "\n" + body);
  }

  /** An ephemeral input takes SQL in place of rows, and a version is no part of a plain name. */
  private static boolean isPlain(Node node) {
    return switch (node.type()) {
      case SOURCE, MODEL, SEED, SNAPSHOT ->
          NAME.matcher(node.name()).matches() && !node.get(Property.EPHEMERAL);
      default -> false;
    };
  }

  /** A source's id ends in the name of the source and that of its table. */
  private static String call(Node input) {
    boolean source = input.type() == NodeType.SOURCE;
    List<String> parts = List.of(input.id().split("\\.", -1));
    return new Reference(source, source ? parts.get(parts.size() - 2) : "", input.name(), "", 1)
        .call();
  }

  private static List<String> rows(Witness.Rows table) {
    return table.rows().isEmpty()
        ? List.of("rows: []")
        : Stream.concat(
                Stream.of("rows:"),
                table.rows().stream().map(row -> "  - " + row(table.columns(), row)))
            .toList();
  }

  private static String row(List<String> columns, List<@Nullable Object> values) {
    return IntStream.range(0, columns.size())
        .mapToObj(
            i ->
                Json.write(columns.get(i).toLowerCase(Locale.ROOT))
                    + ": "
                    + Json.write(values.get(i)))
        .collect(Collectors.joining(", ", "{", "}"));
  }
}

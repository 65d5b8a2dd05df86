package grainline.sources.bi.powerbi;

import grainline.core.Location;
import grainline.sources.bi.Workbook;
import grainline.sources.bi.Workbook.Field;
import grainline.sources.bi.Workbook.Ref;
import grainline.sources.bi.powerquery.PowerQuery;
import grainline.sources.dbt.project.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the TMDL files of one semantic model into datasets and joins. */
final class SemanticModelReader {
  private static final Pattern DAX =
      Pattern.compile(
          "\"[^\"]*\"|(?://|--)[^\\n]*|(?s:/\\*.*?\\*/)|("
              + Tmdl.NAME
              + "|\\w+)?\\[([^]]+)]|("
              + Tmdl.NAME
              + "|\\w++)(?!\\s*\\()");
  private static final Pattern COLUMN = Pattern.compile("(" + Tmdl.NAME + "|[^.]+)\\.(.+)");

  private final String folder;
  private final String name;
  private final Map<String, List<Tmdl>> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, String> queries = new HashMap<>();
  private final List<Tmdl> objects = new ArrayList<>();

  SemanticModelReader(String folder, List<Tmdl> files) {
    this.folder = folder;
    this.name = name(folder);
    files.forEach(this::collect);
    for (Tmdl object : objects) {
      if (object.key().equals("table")) {
        tables.computeIfAbsent(object.name(), key -> new ArrayList<>()).add(object);
        formulas(object).forEach(formula -> queries.put(object.name(), formula));
      } else if (object.key().equals("expression")) {
        queries.put(object.name(), object.value());
      }
    }
  }

  /** A table's queries in M. Under incremental refresh, its policy may hold the only one. */
  private static List<String> formulas(Tmdl table) {
    List<String> own =
        table.all("partition").stream()
            .filter(part -> part.value().equals("m"))
            .map(part -> part.get("source"))
            .toList();
    return own.isEmpty()
        ? table.all("refreshPolicy").stream().map(policy -> policy.get("sourceExpression")).toList()
        : own;
  }

  static String name(String folder) {
    return folder.isEmpty()
        ? "model"
        : Paths.name(folder).replaceFirst("\\.(SemanticModel|Dataset)$", "");
  }

  private void collect(Tmdl parent) {
    objects.addAll(parent.children());
    parent.children().stream()
        .filter(child -> child.key().matches("model|database|createOrReplace"))
        .forEach(this::collect);
  }

  /** The key of a model's table, or for {@code *} of whichever has a field. */
  static String key(String folder, String table) {
    return folder + " " + table.toLowerCase(Locale.ROOT);
  }

  Workbook read() {
    List<Workbook.Join> joins = new ArrayList<>();
    for (Tmdl object : objects) {
      Matcher from = COLUMN.matcher(object.get("fromColumn"));
      Matcher to = COLUMN.matcher(object.get("toColumn"));
      if (object.key().equals("relationship") && from.matches() && to.matches()) {
        String relationship =
            (object.get("fromCardinality").equals("one") ? "one" : "many")
                + "_to_"
                + (object.get("toCardinality").equals("many") ? "many" : "one");
        joins.add(
            new Workbook.Join(
                ref(from.group(1), from.group(2)),
                ref(to.group(1), to.group(2)),
                relationship,
                object.at()));
      }
    }
    return new Workbook(
        tables.values().stream().map(this::dataset).toList(), joins, List.of(), List.of());
  }

  private Ref ref(String table, String field) {
    return new Ref(key(folder, Tmdl.unquote(table)), Tmdl.unquote(field));
  }

  private Workbook.Dataset dataset(List<Tmdl> parts) {
    Tmdl table =
        new Tmdl(
            "table",
            parts.getFirst().name(),
            "",
            parts.getFirst().description(),
            parts.stream().flatMap(part -> part.children().stream()).toList(),
            parts.getFirst().at());
    List<Tmdl> partitions = table.all("partition");
    Location at = partitions.isEmpty() ? table.at() : partitions.getFirst().at();
    Map<String, String> others = new HashMap<>(queries);
    others.remove(table.name());
    PowerQuery query = new PowerQuery(others, at);
    List<Ref> calculated = new ArrayList<>();
    formulas(table).forEach(query::addM);
    for (Tmdl partition : partitions) {
      for (Tmdl source : partition.all("source")) {
        if (partition.value().equals("calculated")) {
          calculated.addAll(refs(source.value(), table));
        } else if (!source.get("entityName").isEmpty()) {
          query.addTable(List.of(source.get("schemaName"), source.get("entityName")));
        } else if (!source.get("query").isEmpty()) {
          query.addSql(source.get("query"));
        }
      }
    }
    List<Field> fields = new ArrayList<>();
    for (Tmdl child : table.children()) {
      if (child.key().matches("column|measure")) {
        String source =
            Tmdl.unquote(
                child.get("sourceColumn").isEmpty() ? child.name() : child.get("sourceColumn"));
        boolean plain = child.value().isBlank() && child.key().equals("column");
        PowerQuery.Output output =
            plain ? query.column(source) : new PowerQuery.Output(List.of(), child.value().strip());
        fields.add(
            new Field(
                child.name(),
                child.name(),
                child.key().equals("measure"),
                child.description(),
                output.formula(),
                false,
                output.sources(),
                plain ? calculated : refs(child.value(), table),
                child.at()));
      }
    }
    return new Workbook.Dataset(
        key(folder, table.name()),
        "powerbi." + name + "." + table.name(),
        table.name(),
        table.description(),
        query.origins(),
        "",
        fields,
        query.preparation(),
        table.at());
  }

  /** The columns, measures and tables that DAX names. */
  private List<Ref> refs(String dax, Tmdl home) {
    Set<Ref> refs = new LinkedHashSet<>();
    for (Matcher found = DAX.matcher(dax); found.find(); ) {
      String table =
          Tmdl.unquote(Objects.requireNonNullElse(found.group(found.group(2) == null ? 3 : 1), ""));
      String field = Objects.requireNonNullElse(found.group(2), "");
      if (tables.containsKey(table)) {
        refs.add(new Ref(key(folder, table), field));
      } else if (!field.isEmpty()) {
        refs.add(
            new Ref(
                key(
                    folder,
                    home.children().stream().anyMatch(child -> child.name().equalsIgnoreCase(field))
                        ? home.name()
                        : "*"),
                field));
      }
    }
    return List.copyOf(refs);
  }
}

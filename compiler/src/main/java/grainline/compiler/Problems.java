package grainline.compiler;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.graph.Node;
import grainline.sources.Definition;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Words for what the compiler did not understand, each with its fix. */
final class Problems {
  private Problems() {}

  /** {@code explained} says that the rendering has already given the cause of its placeholders. */
  static List<Diagnostic> of(Definition definition, AnalyzedQuery query, boolean explained) {
    List<Diagnostic> problems = new ArrayList<>();
    for (Diagnostic gap : query.summary().gaps()) {
      Location at = query.query().locate(gap.span().start());
      if (query.summary().result() == null) {
        String help =
            explained
                ? "Fix its other problems first: the SQL was only partly rendered."
                : "Fix the SQL; `grainline render` shows it as it was read. If the warehouse accepts it,"
                    + " check that the dialect is right (it is "
                    + definition.dialect().label()
                    + ").";
        problems.add(
            Diagnostic.problem(definition.id(), Code.SYNTAX_ERROR, at, gap.message(), help));
      } else if (gap.code() != Code.UNRENDERED_PART || !explained) {
        boolean variable =
            gap.code() == Code.UNKNOWN_COLUMN
                && isVariable(definition, gap.span().of(query.query().sql()));
        problems.add(
            variable
                ? Diagnostic.problem(
                    definition.id(),
                    Code.SCRIPT_VARIABLE,
                    at,
                    "it reads a variable of the script that builds it",
                    "Nothing is wrong with the SQL. What depends on this value is unknown.")
                : Diagnostic.problem(definition.id(), gap.code(), at, gap.message(), help(gap)));
      }
    }
    return problems;
  }

  /** dbt-bigquery declares one variable itself, and a header or a hook may declare more. */
  private static boolean isVariable(Definition definition, String name) {
    return name.equalsIgnoreCase("_dbt_max_partition")
        || definition.build().scripts().stream()
            .map(script -> script.statement().words())
            .anyMatch(
                words ->
                    words.indexOf("declare") == 0 && words.contains(name.toLowerCase(Locale.ROOT)));
  }

  private static String help(Diagnostic gap) {
    return switch (gap.code()) {
      case UNRENDERED_PART ->
          "Run `dbt compile`, so that target/manifest.json has the missing SQL.";
      case UNKNOWN_COLUMN -> "Correct the name, or add the column to the model that it comes from.";
      case DYNAMIC_COLUMNS -> "List the columns in the SQL, so that they do not depend on data.";
      case INVALID_SQL -> "Fix the SQL; `grainline render` shows it as it was read.";
      default -> "Nothing is wrong with the SQL. What depends on this part is unknown.";
    };
  }

  static Diagnostic cycle(Definition definition, List<String> ids, UnaryOperator<String> names) {
    Location at =
        definition.dependencies().stream()
            .filter(dependency -> dependency.id().equals(ids.get(1)))
            .map(Definition.Dependency::location)
            .findFirst()
            .orElse(definition.node().location());
    String way = ids.stream().map(names).collect(Collectors.joining(" → "));
    return Diagnostic.problem(
        definition.id(),
        Code.CYCLE,
        at,
        "these read each other in a cycle: " + way,
        "Remove one of the references.");
  }

  static Diagnostic duplicate(Node kept, Node dropped) {
    return Diagnostic.problem(
        kept.id(),
        Code.DUPLICATE_NAME,
        dropped.location(),
        "%s %s is already defined at %s, so this one is left out"
            .formatted(dropped.type().label(), dropped.name(), kept.location()),
        "Rename or remove one of the two.");
  }

  static Diagnostic crash(String node, Location at, Throwable cause) {
    if (cause instanceof StackOverflowError) {
      return Diagnostic.problem(
          node, Code.TOO_DEEP, at, "it is nested too deeply", "Split it into steps.");
    }
    if (cause instanceof UncheckedIOException) {
      String message = "cannot read a file: " + cause.getMessage();
      return Diagnostic.problem(
          node, Code.UNREADABLE, at, message, "Check the file's permissions.");
    }
    String place =
        Stream.of(cause.getStackTrace())
            .filter(frame -> frame.getClassName().startsWith("grainline."))
            .map(frame -> " at " + frame)
            .findFirst()
            .orElse("");
    return Diagnostic.problem(
        node,
        Code.INTERNAL_ERROR,
        at,
        "Grainline failed here: " + cause + place,
        "This is a fault in Grainline. Please report it with the file.");
  }
}

package grainline.compiler;

import grainline.core.Location;
import grainline.core.Problem;
import grainline.graph.Node;
import grainline.sources.Definition;
import grainline.sql.text.Gap;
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
  static List<Problem> of(Definition definition, AnalyzedQuery query, boolean explained) {
    List<Problem> problems = new ArrayList<>();
    for (Gap gap : query.summary().gaps()) {
      Location at = query.query().locate(gap.span().start());
      if (query.summary().result() == null) {
        String help =
            explained
                ? "Fix its other problems first: the SQL was only partly rendered."
                : "Fix the SQL; `grainline render` shows it as it was read. If the warehouse accepts it,"
                    + " check that the dialect is right (it is "
                    + definition.dialect().label()
                    + ").";
        problems.add(new Problem(definition.id(), "syntax_error", at, gap.message(), help));
      } else if (gap.kind() != Gap.Kind.PLACEHOLDER || !explained) {
        boolean variable =
            gap.kind() == Gap.Kind.UNKNOWN_COLUMN
                && isVariable(definition, gap.span().of(query.query().sql()));
        problems.add(
            variable
                ? new Problem(
                    definition.id(),
                    "script_variable",
                    at,
                    "it reads a variable of the script that builds it",
                    "Nothing is wrong with the SQL. What depends on this value is unknown.")
                : new Problem(definition.id(), code(gap), at, gap.message(), help(gap)));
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

  private static String code(Gap gap) {
    return switch (gap.kind()) {
      case PLACEHOLDER -> "unrendered_part";
      case UNKNOWN_COLUMN -> "unknown_column";
      case DYNAMIC_COLUMNS -> "dynamic_columns";
      case INVALID -> "invalid_sql";
      case UNSUPPORTED -> "unsupported_sql";
    };
  }

  private static String help(Gap gap) {
    return switch (gap.kind()) {
      case PLACEHOLDER -> "Run `dbt compile`, so that target/manifest.json has the missing SQL.";
      case UNKNOWN_COLUMN -> "Correct the name, or add the column to the model that it comes from.";
      case DYNAMIC_COLUMNS -> "List the columns in the SQL, so that they do not depend on data.";
      case INVALID -> "Fix the SQL; `grainline render` shows it as it was read.";
      case UNSUPPORTED -> "Nothing is wrong with the SQL. What depends on this part is unknown.";
    };
  }

  static Problem cycle(Definition definition, List<String> ids, UnaryOperator<String> names) {
    Location at =
        definition.dependencies().stream()
            .filter(dependency -> dependency.id().equals(ids.get(1)))
            .map(Definition.Dependency::location)
            .findFirst()
            .orElse(definition.node().location());
    String way = ids.stream().map(names).collect(Collectors.joining(" → "));
    return new Problem(
        definition.id(),
        "cycle",
        at,
        "these read each other in a cycle: " + way,
        "Remove one of the references.");
  }

  static Problem duplicate(Node kept, Node dropped) {
    return new Problem(
        kept.id(),
        "duplicate_name",
        dropped.location(),
        "%s %s is already defined at %s, so this one is left out"
            .formatted(dropped.type().label(), dropped.name(), kept.location()),
        "Rename or remove one of the two.");
  }

  static Problem crash(String node, Location at, Throwable cause) {
    if (cause instanceof StackOverflowError) {
      return new Problem(node, "too_deep", at, "it is nested too deeply", "Split it into steps.");
    }
    if (cause instanceof UncheckedIOException) {
      String message = "cannot read a file: " + cause.getMessage();
      return new Problem(node, "unreadable", at, message, "Check the file's permissions.");
    }
    String place =
        Stream.of(cause.getStackTrace())
            .filter(frame -> frame.getClassName().startsWith("grainline."))
            .map(frame -> " at " + frame)
            .findFirst()
            .orElse("");
    return new Problem(
        node,
        "internal_error",
        at,
        "Grainline failed here: " + cause + place,
        "This is a fault in Grainline. Please report it with the file.");
  }
}

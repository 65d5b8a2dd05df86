package grainline.sources.dbt.render;

import grainline.core.Code;
import grainline.jinja.library.Members;
import grainline.jinja.value.Arguments;
import grainline.jinja.value.None;
import grainline.sources.dbt.project.Relation;
import grainline.sources.dbt.project.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * {@code run_query} and {@code statement}. No query is run: a plain one over a seed is answered
 * from its file, and any other's result is unknown.
 */
final class Queries {
  static final String HELP =
      "run `dbt compile`, so that target/manifest.json holds the compiled SQL";

  private final Pass pass;
  private final Map<String, Object> results = new HashMap<>();

  Queries(Pass pass) {
    this.pass = pass;
  }

  /** The relation that a dotted name stands for. */
  static Relation relation(Target target, String text) {
    List<String> parts = new ArrayList<>(List.of(text.strip().split("\\.", -1)));
    if (parts.size() == 1) {
      parts.addFirst(target.schema());
    }
    if (parts.size() == 2) {
      parts.addFirst(target.database());
    }
    return Relation.of(target, parts.get(0), parts.get(1), parts.get(2), Map.of());
  }

  Object call(String name, Arguments arguments) {
    return switch (name) {
      case "run_query" -> table(arguments.required(0, "sql"));
      case "load_result" ->
          results.getOrDefault(arguments.text(0, "name"), pass.isParsing() ? table("") : None.NONE);
      case "statement" -> {
        Object table =
            table(Members.call(arguments.required(Integer.MAX_VALUE, "caller"), arguments.with()));
        results.put(
            arguments.text(0, "name", ""),
            new HashMap<>(
                new TreeMap<>(
                    Map.of(
                        "table",
                        table,
                        "data",
                        table instanceof ResultTable known ? known.items() : table,
                        "response",
                        table("")))));
        yield "";
      }
      default -> "";
    };
  }

  private Object table(Object sql) {
    ResultTable table =
        pass.isParsing() || !(sql instanceof String text) ? null : SeedQuery.answer(pass, text);
    if (table == null) {
      pass.ran(sql);
    }
    return table != null
        ? table
        : pass.unknown(Code.NEEDS_QUERY, "the SQL depends on the result of a query", HELP);
  }
}

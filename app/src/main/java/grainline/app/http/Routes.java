package grainline.app.http;

import grainline.app.view.Views;
import grainline.core.UsageException;
import grainline.tools.frame.Tool;
import grainline.tools.warehouse.QueryTool;
import grainline.workspace.Context;
import grainline.workspace.library.DocumentSession;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The tools that HTTP reaches, and what each needs. A tool that is not named here has no route, so
 * a new command is never served by accident. Callers get only the parameters that agents do.
 */
final class Routes {
  private static final Set<String> QUICK =
      Set.of(
          "status",
          "search",
          "describe",
          "lineage",
          "impact",
          "metric",
          "outline",
          "render",
          "assets",
          "map",
          "trace",
          "dependents",
          "compiled",
          "links",
          "columns",
          "source",
          "profiles",
          "saved-findings",
          "usage");
  private static final Set<String> SLOW =
      Set.of(
          "sql",
          "check",
          "root-cause",
          "themes",
          "domains",
          "change",
          "measure",
          "timeline",
          "joins",
          "query",
          "coverage",
          "ask",
          "findings");

  private final Map<String, Tool<?, ?>> tools = new LinkedHashMap<>();

  Routes(List<? extends Tool<?, ?>> commands) {
    // A view takes the place of the command of its name.
    for (Tool<?, ?> tool : Stream.concat(commands.stream(), Views.all().stream()).toList()) {
      String name = tool.offer().command();
      if (QUICK.contains(name) || SLOW.contains(name)) {
        tools.put(name, tool);
      }
    }
  }

  List<Tool<?, ?>> all() {
    return List.copyOf(tools.values());
  }

  /** What every call of a tool needs. */
  static Scope scope(Tool<?, ?> tool) {
    return switch (tool.offer().command()) {
      case "findings" -> Scope.WRITE;
      case "query", "coverage", "ask", "measure" -> Scope.QUERY;
      default -> Scope.READ;
    };
  }

  /** What this call needs: two tools go to the warehouse only at times. */
  static Scope scope(Tool<?, ?> tool, Map<String, Object> values, Context context) {
    boolean queries =
        switch (tool.offer().command()) {
          case "joins" -> new QueryTool().isOffered(context);
          case "themes" -> values.containsKey("by") || values.containsKey("distinct");
          default -> false;
        };
    return queries ? Scope.QUERY : scope(tool);
  }

  static boolean isSlow(Tool<?, ?> tool, Map<String, Object> values) {
    return SLOW.contains(tool.offer().command())
        || values.containsKey("at")
        || values.containsKey("change")
        || "line".equals(values.get("type"));
  }

  /** A finding quotes its line, so `sql` would show any file that it was told to read. */
  static void checkFile(Tool<?, ?> tool, Map<String, Object> values, Context context) {
    Object file = values.get("file");
    if (tool.offer().command().equals("sql")
        && file != null
        && !(file instanceof String path
            && path.matches("(?i).*\\.sql(\\.j2)?")
            && context.ask(index -> DocumentSession.visible(index.files()).exists(path)))) {
      throw new UsageException(
          "'file' takes the path of a .sql file in the server's workspace. Pass any other text as sql.");
    }
  }
}

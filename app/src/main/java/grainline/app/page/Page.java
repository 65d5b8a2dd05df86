package grainline.app.page;

import grainline.core.Resources;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The page's files. Its modules are joined into one plain script, because a browser loads no module
 * from a folder on disk.
 */
public final class Page {
  /** Nothing runs or loads but the page's own files. */
  public static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'";

  private static final Pattern IMPORT =
      Pattern.compile("(?m)^import (\\{[^}]*}) from \"\\./([\\w-]+\\.js)\";$");
  private static final Pattern EXPORT =
      Pattern.compile("(?m)^export ((?:async function|function|const|class) (\\w+))");
  private static final List<String> STYLES =
      List.of("base.css", "parts.css", "views.css", "graph.css");

  /** A file's media type and content. */
  public record File(String type, String text) {}

  private Page() {}

  /** By name. */
  public static Map<String, File> files() {
    StringBuilder script = new StringBuilder("(() => {\n\"use strict\";\nconst modules = {};\n");
    join("main.js", new HashSet<>(), script);
    return Map.of(
        "index.html", new File("text/html", read("index.html").replace("{policy}", POLICY)),
        "page.js", new File("text/javascript", script + "})();\n"),
        "page.css",
            new File("text/css", STYLES.stream().map(Page::read).collect(Collectors.joining())),
        "icon.svg", new File("image/svg+xml", read("icon.svg")));
  }

  /** Adds a module after those that it imports, in a scope of its own. */
  private static void join(String name, Set<String> joined, StringBuilder script) {
    if (joined.add(name)) {
      String text = read(name);
      IMPORT.matcher(text).results().forEach(found -> join(found.group(2), joined, script));
      String body = IMPORT.matcher(text).replaceAll("const $1 = modules[\"$2\"];");
      List<String> exported = EXPORT.matcher(text).results().map(found -> found.group(2)).toList();
      script.append("modules[\"").append(name).append("\"] = (() => {\n");
      script.append(EXPORT.matcher(body).replaceAll("$1"));
      script.append("return { ").append(String.join(", ", exported)).append(" };\n})();\n");
    }
  }

  private static String read(String name) {
    return Resources.text(Page.class, name);
  }
}

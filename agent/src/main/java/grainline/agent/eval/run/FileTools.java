package grainline.agent.eval.run;

import grainline.agent.eval.site.Folders;
import grainline.agent.eval.site.Sandbox;
import grainline.agent.eval.site.Site;
import grainline.agent.loop.LoopTool;
import grainline.agent.model.ToolSpec;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.io.file.FileErrors;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a coding agent has without Grainline. None reaches beyond the attempt's own copy. */
final class FileTools {
  static final Set<String> NAMES = Set.of("glob", "grep", "read", "write", "run_sql");
  private static final int ROWS = 50;

  private final Site site;

  FileTools(Site site) {
    this.site = site;
  }

  List<LoopTool> all() {
    List<LoopTool> tools =
        new ArrayList<>(
            List.of(
                tool(
                    "glob",
                    "Lists the files whose paths match a pattern, such as models/**.sql.",
                    List.of("pattern"),
                    values -> String.join("\n", glob(values.getFirst()))),
                tool(
                    "grep",
                    "Lists the lines that match a regular expression, in the files that match a glob. ** is all files.",
                    List.of("pattern", "glob"),
                    values -> grep(values.get(0), values.get(1))),
                tool(
                    "read",
                    "Gives a file's text.",
                    List.of("path"),
                    values -> read(values.getFirst())),
                tool(
                    "write",
                    "Replaces or creates a file.",
                    List.of("path", "text"),
                    values -> {
                      Folders.write(site.file(values.get(0)), values.get(1));
                      return "Written.";
                    })));
    if (site.hasWarehouse()) {
      tools.add(
          tool(
              "run_sql",
              "Runs a query on the DuckDB warehouse as it was last built.",
              List.of("sql"),
              values -> query(values.getFirst())));
    }
    return tools;
  }

  private static LoopTool tool(
      String name,
      String description,
      List<String> parameters,
      Function<List<String>, String> action) {
    Map<String, Object> properties = new LinkedHashMap<>();
    parameters.forEach(parameter -> properties.put(parameter, Map.of("type", "string")));
    return new LoopTool(
        new ToolSpec(
            name,
            description,
            new TreeMap<>(
                Map.of("type", "object", "properties", properties, "required", parameters))),
        values -> {
          try {
            String result =
                action.apply(
                    parameters.stream()
                        .map(
                            parameter ->
                                Optional.ofNullable(
                                        values.getOrDefault(
                                            parameter, parameter.equals("glob") ? "**" : null))
                                    .orElseThrow(
                                        () -> new UsageException("'" + parameter + "' is missing."))
                                    .toString())
                        .toList());
            return result.isEmpty() ? "No matches." : result;
          } catch (UncheckedIOException e) {
            throw FileErrors.explain(e);
          } catch (PatternSyntaxException | InvalidPathException e) {
            throw new UsageException(String.valueOf(e.getMessage()));
          }
        },
        false);
  }

  /** As in most agents' tools, a pattern without a folder matches at any depth. */
  private List<String> glob(String pattern) {
    PathMatcher matcher =
        FileSystems.getDefault()
            .getPathMatcher(
                "glob:"
                    + (pattern.contains("/") ? "" : "{,**/}")
                    + pattern.replace("**/", "{,**/}"));
    return Folders.sources(site.folder()).stream()
        .filter(path -> matcher.matches(Path.of(path)))
        .toList();
  }

  private String grep(String pattern, String glob) {
    Pattern wanted = Pattern.compile(pattern);
    StringBuilder found = new StringBuilder();
    for (String path : glob(glob)) {
      List<String> lines = Folders.read(site.file(path)).lines().toList();
      IntStream.range(0, lines.size())
          .filter(i -> wanted.matcher(lines.get(i)).find())
          .forEach(
              i ->
                  found
                      .append(path)
                      .append(':')
                      .append(i + 1)
                      .append(':')
                      .append(Phrases.brief(lines.get(i), 200))
                      .append('\n'));
    }
    return found.toString();
  }

  private String read(String path) {
    if (!Files.isRegularFile(site.file(path))) {
      throw new UsageException("There is no file " + Phrases.brief(path, 200) + ".");
    }
    return Folders.read(site.file(path));
  }

  private String query(String sql) {
    try (Sandbox data = site.sandbox()) {
      List<List<@Nullable Object>> rows = data.rows(sql).rows();
      return String.join(",", data.names())
          + "\n"
          + rows.stream()
              .limit(ROWS)
              .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining(",")))
              .collect(Collectors.joining("\n"))
          + "\n"
          + Phrases.count(rows.size(), "row");
    } catch (SQLException e) {
      throw new UsageException(Phrases.brief(String.valueOf(e.getMessage()), 600));
    }
  }
}

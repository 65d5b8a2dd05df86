package grainline.sources.querylog;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.core.Location;
import grainline.core.Owner;
import grainline.core.SourceMap;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.io.snapshot.Snapshot;
import grainline.sources.Cache;
import grainline.sources.Contribution;
import grainline.sources.Definition;
import grainline.sources.Rendering;
import grainline.sources.Settings;
import grainline.sources.Source;
import grainline.sql.text.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Makes each imported query a reader in the graph, owned by those who ran it. */
public final class QueryLogSource implements Source {
  private static final int NAME_LENGTH = 10;
  private static final int DESCRIPTION_LENGTH = 300;

  @Override
  public boolean watches(String path) {
    return path.equals(QueryLog.FILE);
  }

  @Override
  public Contribution read(Snapshot snapshot, Settings settings, Cache cache) {
    Map<String, Definition> definitions = new LinkedHashMap<>();
    List<Diagnostic> problems = new ArrayList<>();
    try {
      if (snapshot.exists(QueryLog.FILE)) {
        int line = 1;
        for (LoggedQuery query : QueryLog.parse(snapshot.text(QueryLog.FILE))) {
          definitions.putIfAbsent(query.sql(), define(query, ++line));
        }
      }
    } catch (IOException | UncheckedIOException e) {
      problems.add(
          Diagnostic.problem(
              "",
              Code.UNREADABLE,
              new Location(QueryLog.FILE, 1),
              "the imported queries cannot be read: " + e.getMessage(),
              "Delete the file and run `index --query-log` again."));
    }
    return new Contribution(
        List.copyOf(definitions.values()), List.of(), List.of(), problems, List.of());
  }

  private static Definition define(LoggedQuery query, int line) {
    String name = "logged_" + Digest.of(query.sql()).substring(0, NAME_LENGTH);
    Node node =
        new Node(
                NodeType.QUERY.id(name),
                NodeType.QUERY,
                name,
                new Location(QueryLog.FILE, line),
                query.sql().substring(0, Math.min(DESCRIPTION_LENGTH, query.sql().length())),
                query.users().stream().map(user -> new Owner(user, "", "query log")).toList(),
                Property.RUNS.of(query.runs()))
            .with(new Node.Attribute("log", query.origin()));
    Rendering.Query text = new Rendering.Query(query.sql(), QueryLog.FILE, SourceMap.atLine(line));
    Rendering rendering = new Rendering(List.of(text), List.of(), List.of(), List.of());
    return Definition.of(node, TableName.of(name), query.dialect(), upstream -> rendering);
  }
}

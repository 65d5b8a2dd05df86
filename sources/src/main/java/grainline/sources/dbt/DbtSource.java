package grainline.sources.dbt;

import grainline.io.snapshot.Snapshot;
import grainline.sources.Cache;
import grainline.sources.Contribution;
import grainline.sources.DbtGraph;
import grainline.sources.LinkContext;
import grainline.sources.Settings;
import grainline.sources.Source;
import grainline.sources.dbt.artifacts.Artifacts;
import grainline.sources.dbt.project.Paths;
import java.util.Set;

/** Every dbt project in a workspace, from its source, its artifacts or both. */
public final class DbtSource implements Source {
  private static final Set<String> EXTENSIONS =
      Set.of("sql", "yml", "yaml", "csv", "md", "py", "env", "dbtignore");
  private static final Set<String> ADAPTER_HINTS =
      Set.of("requirements.txt", "pyproject.toml", "Pipfile", "Dockerfile");

  @Override
  public boolean watches(String path) {
    return isInput(path);
  }

  public static boolean isInput(String path) {
    return EXTENSIONS.contains(Paths.extension(path))
        || Artifacts.isArtifact(path)
        || ADAPTER_HINTS.contains(Paths.name(path));
  }

  @Override
  public Contribution read(Snapshot snapshot, Settings settings, Cache cache) {
    return DbtWorkspace.open(snapshot, settings, cache).contribution();
  }

  @Override
  public void link(Snapshot snapshot, LinkContext linking) {
    linking.dbtGraphs().forEach(graph -> linking.attach(graph.project(), DbtGraph.NAME, graph));
  }
}

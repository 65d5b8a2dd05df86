package grainline.agent.eval.site;

import grainline.agent.eval.suite.Suite;
import grainline.agent.eval.suite.Task;
import grainline.compiler.Progress;
import grainline.core.UsageException;
import grainline.io.snapshot.Commits;
import grainline.io.snapshot.GitException;
import grainline.io.snapshot.Past;
import grainline.io.snapshot.Snapshot;
import grainline.tools.frame.Outcome;
import grainline.tools.index.IndexTool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.warehouse.LocalBuild;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Makes the starting point of each case, which attempts copy. Nothing in one gives a fault away: it
 * has one commit, all its files have one time, and no suite or run is among them.
 */
public final class Sites implements AutoCloseable {
  private static final Pattern KEY =
      Pattern.compile(
          "(?m)^[\"']?(tasks|questions)[\"']?\\s*:[^\\n]*\\s+(#.*\\s+)*-\\s*\\{?\\s*(id|kind|prompt|question)\\s*:");

  private final Suite suite;
  private final Context workspace;
  private final Map<List<Object>, Site> made = new HashMap<>();

  public Sites(Suite suite, Context workspace) {
    this.suite = suite;
    this.workspace = workspace;
  }

  /** What an attempt starts from. Never change it: work on a copy. */
  public Site of(Task task) {
    return of(task.commit(), task.inject());
  }

  public Site of(String commit, List<Task.Edit> inject) {
    return made.computeIfAbsent(
        List.of(commit, inject),
        key -> {
          Site site = new Site(suite.warehouse(), workspace.environment(), null);
          boolean whole = false;
          try {
            fill(site.folder(), commit);
            for (Task.Edit edit : inject) {
              if (!Files.exists(site.file(edit.file()))) {
                throw new UsageException("There is no " + edit.file() + " to inject into.");
              }
              Folders.write(
                  site.file(edit.file()), edit.apply(Folders.read(site.file(edit.file()))));
            }
            settle(site);
            whole = true;
            return site;
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          } catch (GitException e) {
            throw new UsageException(String.valueOf(e.getMessage()));
          } finally {
            if (!whole) {
              site.close();
            }
          }
        });
  }

  private void fill(Path folder, String commit) throws IOException {
    if (suite.project().equals(Suite.GENERATED)) {
      GeneratedProject.files().forEach((path, text) -> Folders.write(folder.resolve(path), text));
      return;
    }
    Path root =
        suite.project().isEmpty()
            ? workspace.workspace()
            : suite.file().resolveSibling(suite.project()).normalize();
    if (!Files.isDirectory(root)) {
      throw new UsageException("The suite's project, " + root + ", is not a folder.");
    }
    try (Context project = new Context(root, workspace.environment(), Progress.SILENT)) {
      Snapshot working = project.indexed().workingTree();
      if (commit.isEmpty()) {
        copy(working, folder);
      } else {
        try (Past past = Past.at(project.indexed().roots().present(), working, commit)) {
          copy(past.files(), folder);
        }
      }
    }
    if (!suite.warehouse().isEmpty() && Files.exists(root.resolve(suite.warehouse()))) {
      Files.createDirectories(
          Objects.requireNonNull(folder.resolve(suite.warehouse()).getParent()));
      Files.copy(
          root.resolve(suite.warehouse()),
          folder.resolve(suite.warehouse()),
          StandardCopyOption.REPLACE_EXISTING);
    }
  }

  private static void copy(Snapshot files, Path folder) throws IOException {
    for (String path : files.files()) {
      boolean key =
          path.matches(".*\\.(attempt\\.json|report\\.html)")
              || (path.matches("(?i).*\\.ya?ml") && KEY.matcher(files.text(path)).find());
      if (Folders.isSource(path) && !path.startsWith("../") && !key) {
        Files.createDirectories(Objects.requireNonNull(folder.resolve(path).getParent()));
        try (InputStream in = files.open(path)) {
          Files.copy(in, folder.resolve(path));
        }
      }
    }
  }

  private void settle(Site site) throws IOException {
    Instant time = suite.today().minusDays(1).atStartOfDay().toInstant(ZoneOffset.UTC);
    for (String path : Folders.sources(site.folder())) {
      Files.setLastModifiedTime(site.folder().resolve(path), FileTime.from(time));
    }
    Folders.write(site.folder().resolve(".git/info/exclude"), "*.duckdb*\n");
    Commits.all(site.folder(), "Start", "Data", "data@example.com", time);
    Path warehouse = site.folder().resolve(suite.warehouse());
    if (site.hasWarehouse()) {
      site.context()
          .ask(
              index -> {
                try (Connection connection =
                        DriverManager.getConnection("jdbc:duckdb:" + warehouse);
                    Statement statement = connection.createStatement()) {
                  Sandbox.confine(statement, site.folder());
                  return new LocalBuild(index, site.folder(), statement).run();
                } catch (SQLException e) {
                  throw new UsageException(String.valueOf(e.getMessage()));
                }
              });
    }
    Outcome.of(
        new IndexTool(),
        site.hasWarehouse() ? Map.of("warehouse", suite.warehouse()) : Map.of(),
        Caller.PERSON,
        site.context());
  }

  @Override
  public void close() {
    made.values().forEach(Site::close);
  }
}

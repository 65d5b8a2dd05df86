package grainline.agent.eval.site;

import grainline.compiler.Progress;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.workspace.Context;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A scratch copy of a project with its warehouse and index, deleted on close. */
public final class Site implements AutoCloseable {
  private final Path folder = Folders.scratch();
  private final String warehouse;
  private final Function<String, @Nullable String> environment;
  private final Context context;

  /** What this was copied from, whose warehouse no attempt has touched. */
  private final Site origin;

  Site(String warehouse, Function<String, @Nullable String> environment, @Nullable Site origin) {
    this.warehouse = warehouse;
    this.environment = environment;
    this.origin = origin == null ? this : origin;
    context = new Context(folder, environment, Progress.SILENT);
  }

  public Path folder() {
    return folder;
  }

  public Context context() {
    return context;
  }

  public boolean hasWarehouse() {
    return !warehouse.isEmpty();
  }

  public Site copy() {
    Site copy = new Site(warehouse, environment, this);
    Folders.copy(folder, copy.folder);
    return copy;
  }

  public Sandbox sandbox() throws SQLException {
    return new Sandbox(this, origin.folder.resolve(warehouse));
  }

  /** A source file of this copy. Throws {@link UsageException} for any other path. */
  public Path file(String path) {
    Path file = folder.resolve(path).normalize();
    if (!file.startsWith(folder)
        || !Folders.isSource(folder.relativize(file).toString().replace('\\', '/'))) {
      throw new UsageException(Phrases.brief(path, 200) + " is not among the project's files.");
    }
    return file;
  }

  /** The new text of each file that differs from the origin's. A deleted one has "". */
  public Map<String, String> edits() {
    Map<String, String> edits = new TreeMap<>();
    Folders.sources(origin.folder).forEach(path -> edits.put(path, ""));
    try {
      for (String path : Folders.sources(folder)) {
        if (edits.remove(path) == null
            || Files.mismatch(folder.resolve(path), origin.folder.resolve(path)) >= 0) {
          edits.put(path, Folders.read(folder.resolve(path)));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return edits;
  }

  public void apply(Map<String, String> edits) {
    edits.forEach(
        (path, text) -> {
          Folders.write(file(path), text);
          if (text.isEmpty()) {
            Folders.delete(file(path));
          }
        });
  }

  @Override
  public void close() {
    context.close();
    Folders.delete(folder);
  }
}

package grainline.workspace;

import grainline.code.Ignored;
import grainline.compiler.Progress;
import grainline.compiler.Sources;
import grainline.core.UsageException;
import grainline.io.snapshot.GitException;
import grainline.io.snapshot.Root;
import grainline.io.snapshot.Snapshot;
import grainline.io.snapshot.Tracked;
import grainline.io.store.StoreException;
import grainline.workspace.index.Index;
import grainline.workspace.index.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What tools run against. One context serves a whole process, and is safe to share. */
public final class Context implements AutoCloseable {
  private final Path workspace;
  private final Function<String, @Nullable String> environment;
  private final Progress progress;
  private final Workspace indexed;
  private final @Nullable Index held;
  private final Supplier<Snapshot> files;
  private final boolean exporting;

  public Context(
      Path workspace, Function<String, @Nullable String> environment, Progress progress) {
    this.workspace = workspace;
    this.environment = environment;
    this.progress = progress;
    this.indexed = new Workspace(workspace, Sources.all(), environment, progress);
    this.held = null;
    this.files = indexed::workingTree;
    this.exporting = false;
  }

  private Context(Context shared, @Nullable Index held, Supplier<Snapshot> files) {
    this(shared, shared.indexed, held, files, shared.exporting);
  }

  private Context(
      Context shared,
      Workspace indexed,
      @Nullable Index held,
      Supplier<Snapshot> files,
      boolean exporting) {
    this.workspace = shared.workspace;
    this.environment = shared.environment;
    this.progress = shared.progress;
    this.indexed = indexed;
    this.exporting = exporting;
    this.held = held;
    this.files = files;
  }

  /** A context for answering others, which sees only what git tracks and the recorded findings. */
  public Context serving() {
    return published(false);
  }

  /** A context for writing what leaves the machine, which sees only what git tracks. */
  public Context exporting() {
    return published(true);
  }

  private Context published(boolean export) {
    Workspace tracked = indexed.published();
    return new Context(this, tracked, null, tracked::workingTree, export);
  }

  public boolean isExporting() {
    return exporting;
  }

  /** What a server or an export leaves out because git does not track it, as a note or none. */
  public List<String> untracked() {
    List<Root> roots = indexed.roots().present();
    Ignored ignored = new Ignored(roots);
    List<String> left = Tracked.addable(roots).stream().filter(ignored.negate()).toList();
    return left.isEmpty()
        ? List.of()
        : List.of(
            "Left out, since git does not track "
                + (left.size() == 1 ? "it: " : "them: ")
                + String.join(", ", left.subList(0, Math.min(3, left.size())))
                + (left.size() > 3 ? " and " + (left.size() - 3) + " more" : "")
                + ". `git add` takes a file in.");
  }

  /** A context for one thread that answers from this index, and neither refreshes nor closes it. */
  public Context holding(Index index) {
    return new Context(this, index, files);
  }

  /** A context for one question that has listed the working tree, and need not do so again. */
  public Context seeing(Snapshot working) {
    return new Context(this, held, () -> working);
  }

  /** The files on disk. */
  public Snapshot workingTree() {
    return files.get();
  }

  /** What takes a look at every file of an index. A server looks once for each revision. */
  public <T> T ofFiles(Index index, String name, Class<T> type, Supplier<T> make) {
    return isServed() ? index.ofFiles(name, type, make) : make.get();
  }

  /** Whether it answers for a server, on whose behalf no program may be started. */
  public boolean isServed() {
    return held != null;
  }

  public Path workspace() {
    return workspace;
  }

  public Function<String, @Nullable String> environment() {
    return environment;
  }

  public Progress progress() {
    return progress;
  }

  /** The workspace with its index, its remembered options and its compiler. */
  public Workspace indexed() {
    return indexed;
  }

  /** Answers a question from one revision, after bringing the index up to date. */
  public <R> R ask(Function<Index, R> question) {
    if (held != null) {
      return question.apply(held);
    }
    return withStore(
        () -> {
          try (Index index = indexed.open(files)) {
            return question.apply(index);
          }
        });
  }

  /** Answers a question from a commit, or for null from the working tree. */
  public <R> R ask(@Nullable String revision, Function<Index, R> question) {
    if (revision == null) {
      return ask(question);
    }
    return withStore(
        () -> {
          try (Index index = indexed.openAt(revision)) {
            return question.apply(index);
          }
        });
  }

  /** Runs work on the store. If the file turns out to be damaged, it is built again first. */
  public <R> R withStore(Supplier<R> work) {
    try {
      try {
        return work.get();
      } catch (StoreException e) {
        if (!e.isDamage()) {
          throw e;
        }
        indexed.discard();
        return work.get();
      }
    } catch (GitException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    } catch (StoreException e) {
      throw new UsageException(
          e.getMessage()
              + "\nCheck the space and the permissions of "
              + indexed.stateFolder()
              + ".");
    }
  }

  @Override
  public void close() {}
}

package grainline.compiler;

import grainline.compiler.config.CodeOwners;
import grainline.compiler.config.Configuration;
import grainline.compiler.config.Remembered;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.io.snapshot.Snapshot;
import grainline.sources.Cache;
import grainline.sources.Rereading;
import grainline.sources.Settings;
import grainline.sources.Source;
import grainline.sources.warehouse.Observations;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns any snapshot into a revision. One compiler gives all its revisions the same setting. */
public final class Compiler {

  private final List<Source> sources;
  private final Surround surround;
  private final Cache cache;
  private final Progress progress;

  /**
   * What the revisions of a workspace share beside their files.
   *
   * @param now the frozen clock that templates see
   * @param outerOwners the repository's CODEOWNERS, for a workspace that has none of its own, and
   *     those of its other roots
   * @param problems what is wrong with its roots
   */
  public record Surround(
      Remembered options,
      Function<String, @Nullable String> environment,
      Instant now,
      CodeOwners outerOwners,
      @Nullable Observations warehouse,
      List<Diagnostic> problems) {
    /** A setting with no warehouse. */
    public Surround(
        Remembered options,
        Function<String, @Nullable String> environment,
        Instant now,
        CodeOwners outerOwners) {
      this(options, environment, now, outerOwners, null, List.of());
    }
  }

  private record LoadedSources(Settings settings, Inputs inputs) {}

  public Compiler(List<Source> sources, Surround surround, Cache cache, Progress progress) {
    this.sources = sources;
    this.surround = surround;
    this.cache = cache;
    this.progress = progress;
  }

  /** Whether a change to this file could change a revision. */
  public static boolean watches(List<Source> sources, String path) {
    for (Source source : sources) {
      if (source.watches(path)) {
        return true;
      }
    }
    return path.equals(Configuration.FILE) || CodeOwners.PLACES.contains(path);
  }

  /** This compiler, for a caller that reports its own progress. */
  public Compiler silent() {
    return new Compiler(sources, surround, cache, Progress.SILENT);
  }

  public Revision compile(Snapshot snapshot) {
    return compile(snapshot, false).revision();
  }

  /**
   * The same revision, with the SQL and analyses of what the cache knows left there until they are
   * asked for. Use it while the cache is open, or it will have to analyze them again.
   */
  public PreviousCompilation compileLazily(Snapshot snapshot) {
    return compile(snapshot, true);
  }

  /**
   * The same revision again, sharing with a previous compilation of the same setting all that no
   * edit reaches. Empty if the edits are of a kind that needs a whole reading. What is shared goes
   * on reading its files through the previous compilation's snapshot.
   */
  public Optional<Revision> compileAfter(PreviousCompilation previousRun, Snapshot snapshot) {
    return Workers.call(() -> readSources(snapshot, previousRun.rereadings))
        .map(
            reading -> {
              Map<String, Compiled> compiled =
                  new Compilation(reading.inputs(), cache, progress, true)
                      .runAfter(previousRun.compilation);
              return Workers.call(() -> link(reading, compiled, snapshot));
            });
  }

  private PreviousCompilation compile(Snapshot snapshot, boolean lazy) {
    LoadedSources reading = readSources(snapshot);
    Compilation compilation = new Compilation(reading.inputs(), cache, progress, lazy);
    Map<String, Compiled> compiled = compilation.run();
    Revision revision = Workers.call(() -> link(reading, compiled, snapshot));
    return new PreviousCompilation(revision, reading.inputs().rereadings, compilation);
  }

  private Revision link(LoadedSources reading, Map<String, Compiled> compiled, Snapshot snapshot) {
    Inputs inputs = reading.inputs();
    Snapshot visible = inputs.configuration.visible(snapshot);
    Linker linker = new Linker(inputs, compiled);
    Linking linking = new Linking(inputs, linker, visible, reading.settings(), cache);
    for (Source source : sources) {
      try {
        source.link(visible, linking);
      } catch (RuntimeException | StackOverflowError e) {
        inputs.problems.add(Problems.crash("", new Location(".", 1), e));
      }
    }
    try {
      inputs.semantics.link(linking);
    } catch (RuntimeException | StackOverflowError e) {
      inputs.problems.add(Problems.crash("", new Location(".", 1), e));
    }
    return linker.revision(reading.settings(), linking.links());
  }

  /** Only finds the definitions, without rendering or analyzing any. */
  public Inputs read(Snapshot snapshot) {
    return readSources(snapshot).inputs();
  }

  private LoadedSources readSources(Snapshot snapshot) {
    return Workers.call(() -> readSources(snapshot, Map.of())).orElseThrow();
  }

  /** Empty if one of the shortcuts does not apply. */
  private Optional<LoadedSources> readSources(Snapshot snapshot, Map<Source, Rereading> shortcuts) {
    progress.report("Reading files", 0, 0);
    Configuration configuration = Configuration.read(snapshot);
    Settings settings =
        configuration.settings(surround.options(), surround.environment(), surround.now());
    List<Diagnostic> problems = new ArrayList<>(configuration.problems());
    Inputs inputs = new Inputs(configuration, codeOwners(snapshot, problems));
    problems.addAll(surround.problems());
    for (String folder : snapshot.unreadableFolders()) {
      Location at = new Location(folder, 1);
      problems.add(
          Diagnostic.problem("", Code.UNREADABLE, at, "cannot be read", "Check its permissions."));
    }
    snapshot.foldersLinkedOut().stream()
        .filter(folder -> !configuration.excludes(folder))
        .map(
            folder ->
                Diagnostic.problem(
                    "",
                    Code.OUTSIDE_WORKSPACE,
                    new Location(folder, 1),
                    "is a symbolic link out of the workspace's roots, and is not followed",
                    "List the folder that it leads to under `roots` in grainline.yml, or the link under `exclude`."))
        .forEach(problems::add);
    inputs.problems.addAll(problems);
    if (!inputs.read(sources, shortcuts, configuration.visible(snapshot), settings, cache)) {
      return Optional.empty();
    }
    if (surround.warehouse() != null) {
      inputs.observe(surround.warehouse(), snapshot);
    }
    return Optional.of(new LoadedSources(settings, inputs));
  }

  private CodeOwners codeOwners(Snapshot snapshot, List<Diagnostic> problems) {
    for (String place : CodeOwners.PLACES) {
      try {
        if (snapshot.exists(place)) {
          return surround.outerOwners().withOwn(snapshot.text(place));
        }
      } catch (UncheckedIOException e) {
        problems.add(Problems.crash("", new Location(place, 1), e));
      }
    }
    return surround.outerOwners();
  }
}

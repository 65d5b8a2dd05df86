package grainline.sources.sqlfiles;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.core.Location;
import grainline.graph.NodeType;
import grainline.io.snapshot.Snapshot;
import grainline.sources.Cache;
import grainline.sources.Contribution;
import grainline.sources.Definition;
import grainline.sources.Settings;
import grainline.sources.Source;
import grainline.sources.snowflake.SemanticViews;
import grainline.sources.sqlfiles.Script.Kind;
import grainline.sources.sqlfiles.Script.Step;
import grainline.sql.text.Dialect;
import grainline.sql.text.TableName;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Reads every {@code .sql} file that no other source has claimed. */
public final class SqlFilesSource implements Source {

  /** The dialect that a file would be read in if nothing named one. */
  public static Dialect dialectOf(String path, String text) {
    return Script.read(path, text, null).dialect();
  }

  @Override
  public boolean watches(String path) {
    return path.regionMatches(true, path.length() - 4, ".sql", 0, 4);
  }

  @Override
  public Contribution read(Snapshot snapshot, Settings settings, Cache cache) {
    List<Script> scripts = new ArrayList<>();
    List<Diagnostic> problems = new ArrayList<>();
    for (String file : snapshot.files()) {
      if (!watches(file)) {
        continue;
      }
      try {
        String key =
            "script:" + Digest.of(file, snapshot.version(file), String.valueOf(settings.dialect()));
        Script script = cache.get(key, Script.class).orElse(null);
        if (script == null) {
          script = Script.read(file, snapshot.text(file), settings.dialect());
          cache.put(key, script);
        }
        scripts.add(script);
        problems.addAll(script.problems());
      } catch (UncheckedIOException e) {
        problems.add(
            Diagnostic.problem(
                "",
                Code.UNREADABLE,
                new Location(file, 1),
                "cannot be read: " + e.getMessage(),
                "Check the file's permissions."));
      }
    }
    SemanticViews views = new SemanticViews();
    for (Script script : scripts) {
      for (Step step : script.steps()) {
        if (step.kind() == Kind.SEMANTIC_VIEW) {
          views.add(step.query(script.file()));
        }
      }
    }
    problems.addAll(views.problems());
    return new Contribution(
        new Gathering(scripts).definitions(),
        views.nodes(),
        views.edges(),
        problems,
        List.of(),
        views.semantics());
  }

  /** Sorts the statements of all files by what they are about. */
  private static final class Gathering {
    private final Map<String, Target> targets = new LinkedHashMap<>();
    private final Map<String, List<Target>> lasting = new HashMap<>();
    private final Map<String, List<Target>> temporaries = new HashMap<>();

    Gathering(List<Script> scripts) {
      // What makes a table comes first, whichever file it is in.
      for (List<Kind> kinds :
          List.of(
              List.of(Kind.TABLE, Kind.VIEW),
              List.of(Kind.ALTERATION, Kind.CHANGE),
              List.of(Kind.QUERY))) {
        for (Script script : scripts) {
          for (Step step : script.steps()) {
            if (kinds.contains(step.kind())) {
              target(script, step).add(script, step);
            }
          }
        }
      }
    }

    List<Definition> definitions() {
      return targets.values().stream()
          .map(
              target ->
                  target.define(
                      name ->
                          find(name, lasting.getOrDefault(name.table(), List.of()))
                              .map(found -> found.id)
                              .orElse(NodeType.TABLE.id(name.toString())),
                      temporaries))
          .toList();
    }

    private static Optional<Target> find(TableName name, List<Target> among) {
      List<Target> fitting =
          among.stream().filter(target -> target.relation.matches(name)).toList();
      return fitting.size() == 1
          ? Optional.of(fitting.getFirst())
          : fitting.stream().filter(target -> target.relation.equals(name)).findFirst();
    }

    private Target target(Script script, Step step) {
      if (step.kind() == Kind.QUERY) {
        return saved(script, step);
      }
      TableName name = new TableName(step.name());
      List<Target> local = temporaries.computeIfAbsent(script.file(), file -> new ArrayList<>());
      List<Target> namesakes = lasting.computeIfAbsent(name.table(), table -> new ArrayList<>());
      boolean creates = step.kind() == Kind.TABLE || step.kind() == Kind.VIEW;
      Optional<Target> known =
          step.temporary()
              ? find(name, local)
              : creates
                  ? namesakes.stream().filter(target -> target.relation.equals(name)).findFirst()
                  : find(name, local).or(() -> find(name, namesakes));
      if (known.isPresent()) {
        return known.get();
      }
      NodeType type = step.kind() == Kind.VIEW ? NodeType.VIEW : NodeType.TABLE;
      Target target =
          step.temporary()
              ? new Target(
                  type,
                  stem(script.file()) + "/" + name.table(),
                  TableName.of(script.file(), name.table()))
              : new Target(type, name.toString(), name);
      (step.temporary() ? local : namesakes).add(target);
      return targets.computeIfAbsent(target.id, id -> target);
    }

    /** A file that is one query stands for a table of the file's name, unless one is defined. */
    private Target saved(Script script, Step step) {
      List<Step> queries =
          script.steps().stream().filter(other -> other.kind() == Kind.QUERY).toList();
      String path =
          stem(script.file()) + (queries.size() == 1 ? "" : "_" + (queries.indexOf(step) + 1));
      List<String> parts = List.of(path.split("/", -1));
      List<String> name =
          parts.getLast().equals("query") && parts.size() > 1
              ? parts.subList(Math.max(0, parts.size() - 3), parts.size() - 1)
              : List.of(parts.getLast());
      boolean taken =
          !lasting.getOrDefault(name.getLast().toLowerCase(Locale.ROOT), List.of()).isEmpty();
      Target target =
          new Target(
              NodeType.QUERY, path, new TableName(taken ? List.of(name.getLast() + ".sql") : name));
      return targets.computeIfAbsent(target.id, id -> target);
    }

    private static String stem(String file) {
      return file.substring(0, file.length() - ".sql".length());
    }
  }
}

package grainline.workspace.index;

import grainline.compiler.Compiled;
import grainline.compiler.DefinitionCompiler;
import grainline.compiler.Inputs;
import grainline.compiler.Relation;
import grainline.compiler.Workers;
import grainline.core.Diagnostic;
import grainline.graph.NodeType;
import grainline.io.snapshot.Overlay;
import grainline.io.snapshot.Snapshot;
import grainline.sources.Cache;
import grainline.sources.Definition;
import grainline.sql.schema.Catalog;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Compiles text that is not saved as if it were a model of the workspace. */
public final class Drafts {
  private static final String FILE = "grainline_draft.sql";
  private static final Pattern QUOTED = Pattern.compile("['\"]([\\w.]+)['\"]");

  private Drafts() {}

  /**
   * The text rendered and analyzed against the index, or nothing if no model can lie at that path.
   *
   * @param path the file that the text would be, or null to put it beside the models it names
   */
  public static Optional<Compiled> compile(
      Workspace workspace, Index index, String text, @Nullable String path) {
    String file = path == null ? folder(index, text) + FILE : path;
    Snapshot files = new Overlay(workspace.workingTree(), Map.of(file, text), Set.of());
    return workspace.withCompiler(
        index,
        compiler -> {
          Inputs inputs = compiler.read(files);
          return inputs.definitions().stream()
              .filter(found -> found.body() != null && found.node().location().file().equals(file))
              .findFirst()
              .map(found -> Workers.call(() -> compile(found, inputs, index)));
        });
  }

  /** The catalog that a draft's SQL sees. */
  public static Catalog catalog(Index index, Compiled draft) {
    return index.catalog(Fragments.outline(draft));
  }

  private static Compiled compile(Definition draft, Inputs inputs, Index index) {
    List<Diagnostic> known =
        inputs.problems().stream().filter(problem -> problem.node().equals(draft.id())).toList();
    return new DefinitionCompiler(draft, index, Cache.NONE).compile(known);
  }

  /** A folder of models in the project that holds most of the names that the text quotes. */
  private static String folder(Index index, String text) {
    Map<String, Integer> votes = new HashMap<>();
    for (Matcher quoted = QUOTED.matcher(text); quoted.find(); ) {
      for (Relation relation : relations(index, quoted.group(1))) {
        votes.merge(relation.project(), 1, Integer::sum);
      }
    }
    String project =
        index.overview().projects().stream()
            .filter(candidate -> candidate.models().total() > 0)
            .max(Comparator.comparingInt(candidate -> votes.getOrDefault(candidate.id(), 0)))
            .map(Overview.Project::id)
            .orElse("");
    // The shallowest folder has the least configuration of its own.
    return index.graph().nodes(NodeType.MODEL).stream()
        .sorted(Comparator.comparingLong(model -> depth(model.location().file())))
        .filter(
            model ->
                index
                    .outline(model.id())
                    .filter(found -> found.counted() && found.relation().project().equals(project))
                    .isPresent())
        .map(model -> model.location().file())
        .map(file -> file.substring(0, file.lastIndexOf('/') + 1))
        .findFirst()
        .orElse("");
  }

  private static List<Relation> relations(Index index, String name) {
    return index.graph().aliased(name).stream()
        .flatMap(node -> index.outline(node.id()).stream())
        .map(Outline::relation)
        .toList();
  }

  private static long depth(String file) {
    return file.chars().filter(c -> c == '/').count();
  }
}

package grainline.sources.dbt;

import grainline.core.Diagnostic;
import grainline.graph.Walk;
import grainline.io.snapshot.Snapshot;
import grainline.sources.Cache;
import grainline.sources.Contribution;
import grainline.sources.Definition;
import grainline.sources.Rereading;
import grainline.sources.dbt.project.Inputs;
import grainline.sources.dbt.project.Reference;
import grainline.sources.dbt.project.Resource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads a workspace again after the commonest edit: to the SQL of models that keep their config and
 * their refs. Nothing else in a project can see such an edit until it is rendered.
 */
final class ModelEdits implements Rereading {
  /** Past this, a whole reading gives later edits a nearer starting point. */
  private static final int MAX_EDITS = 50;

  private final Inputs inputs;
  private final Assembler assembler;
  private final Contribution first;
  private final Map<String, String> versions;

  ModelEdits(Inputs inputs, Assembler assembler, Contribution first) {
    this.inputs = inputs;
    this.assembler = assembler;
    this.first = first;
    versions = versions(inputs.snapshot());
  }

  private static Map<String, String> versions(Snapshot snapshot) {
    Map<String, String> versions = new HashMap<>();
    for (String file : snapshot.files()) {
      if (DbtSource.isInput(file)) {
        versions.put(file, snapshot.version(file));
      }
    }
    return versions;
  }

  @Override
  public Optional<Contribution> read(Snapshot snapshot, Cache cache) {
    Map<String, String> now = versions(snapshot);
    if (!now.keySet().equals(versions.keySet())) {
      return Optional.empty();
    }
    now.entrySet().removeIf(file -> file.getValue().equals(versions.get(file.getKey())));
    if (now.size() > MAX_EDITS) {
      return Optional.empty();
    }
    Inputs later = new Inputs(snapshot, inputs.settings(), cache);
    IdentityHashMap<LoadedProject, LoadedProject> moved = new IdentityHashMap<>();
    UnaryOperator<LoadedProject> move = old -> moved.computeIfAbsent(old, key -> old.over(later));
    Map<String, Definition> edited = new HashMap<>();
    for (String file : now.keySet()) {
      Definition definition = edited(file, move);
      if (definition == null) {
        return Optional.empty();
      }
      edited.put(definition.id(), definition);
    }
    List<Diagnostic> problems = inputs.problems();
    if (!problems.equals(first.problems())
        || !moved.keySet().stream().allMatch(old -> old.project().isGuessedAlike(later))
        || problems.stream().anyMatch(problem -> now.containsKey(problem.location().file()))) {
      return Optional.empty();
    }
    return Optional.of(first.with(definitions(edited, move), null));
  }

  /** A file's definition, or null if its edit may show elsewhere. */
  private @Nullable Definition edited(String file, UnaryOperator<LoadedProject> move) {
    Assembler.Model model = assembler.modelIn(file);
    if (model == null) {
      return null;
    }
    Resource old = model.resource();
    LoadedProject loaded = move.apply(model.loaded());
    Resource now = old.unconfigured();
    loaded.renderer().configure(now);
    return now.config().toString().equals(old.config().toString())
            && now.relation().equals(old.relation())
            && calls(now).equals(calls(old))
        ? assembler.definition(loaded, new Describer(loaded), now, model.tested(), true)
        : null;
  }

  private static List<String> calls(Resource resource) {
    return resource.references().stream().map(Reference::call).toList();
  }

  /**
   * What lies downstream must see the new text, to tell whether a manifest's SQL is still fresh.
   */
  private List<Definition> definitions(
      Map<String, Definition> edited, UnaryOperator<LoadedProject> move) {
    Set<String> downstream = downstream(edited.keySet());
    List<Definition> definitions = new ArrayList<>(first.definitions());
    definitions.replaceAll(
        old ->
            downstream.contains(old.id()) && old.body() instanceof ModelBody body
                ? edited.getOrDefault(
                    old.id(),
                    old.withBody(new ModelBody(move.apply(body.loaded()), body.resource())))
                : old);
    return definitions;
  }

  private Set<String> downstream(Set<String> starts) {
    Map<String, List<String>> readers = new HashMap<>();
    for (Definition definition : first.definitions()) {
      for (Definition.Dependency dependency : definition.dependencies()) {
        readers.computeIfAbsent(dependency.id(), id -> new ArrayList<>()).add(definition.id());
      }
    }
    return Walk.reach(starts, id -> readers.getOrDefault(id, List.of()).stream());
  }
}

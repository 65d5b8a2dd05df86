package grainline.sources.dbt;

import grainline.core.Address;
import grainline.core.Evidence;
import grainline.core.Location;
import grainline.core.Strength;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.sources.BuildConfig;
import grainline.sources.Contribution;
import grainline.sources.Definition;
import grainline.sources.Script;
import grainline.sources.dbt.project.Project;
import grainline.sources.dbt.project.Reference;
import grainline.sources.dbt.project.Resource;
import grainline.sources.dbt.render.HookRenderer;
import grainline.sources.dbt.render.Hooks;
import grainline.sql.parse.ScriptStatement;
import grainline.sql.text.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Ties hooks and functions to the tables that they read, write and are called by. */
final class HookLinker {
  private final Map<Resource, Hooks> hooks = new ConcurrentHashMap<>();

  /** The statements of all hooks that may add to some table's rows or alter them. */
  private final Map<String, List<Script>> rewrites = new HashMap<>();

  /** Renders the hooks of many resources, in parallel. */
  void render(LoadedProject loaded, List<Resource> resources) {
    resources.parallelStream().forEach(resource -> hooks.put(resource, hooks(loaded, resource)));
  }

  Hooks of(LoadedProject loaded, Resource resource) {
    Hooks known = hooks.get(resource);
    return known != null ? known : hooks(loaded, resource);
  }

  private static Hooks hooks(LoadedProject loaded, Resource resource) {
    return HookRenderer.render(loaded.renderer(), resource, HookRenderer.templates(resource), null);
  }

  void noteRewrite(Script script) {
    ScriptStatement statement = script.statement();
    Stream.concat(Stream.ofNullable(statement.target()), statement.names().stream())
        .filter(statement::mayRewrite)
        .map(TableName::table)
        .distinct()
        .forEach(table -> rewrites.computeIfAbsent(table, key -> new ArrayList<>()).add(script));
  }

  /** What is written before a table is built again from nothing does not last. */
  Definition withRewrites(Definition definition) {
    BuildConfig build = definition.build();
    List<Script> writers =
        Stream.concat(
                rewrites.getOrDefault(definition.relation().table(), List.of()).stream()
                    .filter(script -> script.statement().mayRewrite(definition.relation())),
                build.scripts().stream()
                    .filter(
                        script ->
                            script.phase() != Script.Phase.HEADER
                                && script.statement().mayWriteAnywhere()))
            .distinct()
            .filter(
                script ->
                    build.storage() != BuildConfig.Storage.REBUILT
                        || !(script.phase() == Script.Phase.RUN_START
                            || (script.phase() != Script.Phase.POST_HOOK
                                && build.scripts().contains(script))))
            .toList();
    return writers.isEmpty() ? definition : definition.withBuild(build.rewrittenBy(writers));
  }

  /** Links a resource to the functions that it calls, and to the macros and tables of its hooks. */
  void linkCalls(Project project, Resource resource, List<Edge> edges) {
    for (Reference reference : resource.references()) {
      Resource called = project.registry().find(reference, resource.owner());
      if (called != null && called.kind() == Resource.Kind.FUNCTION) {
        Location at = new Location(resource.location().file(), reference.line());
        edges.add(
            new Edge(
                called.id(), resource.id(), EdgeKind.CALLS, new Evidence(at, Strength.PROVED)));
      }
    }
    Hooks rendered = hooks.getOrDefault(resource, Hooks.NONE);
    if (rendered.scripts().stream()
        .anyMatch(script -> script.statement().action() != ScriptStatement.Action.NONE)) {
      // Which columns a hook reads is not traced.
      for (String parent : idsOf(project, resource, rendered.references())) {
        edges.add(
            new Edge(
                Contribution.columnId(parent, Address.ANY_COLUMN),
                resource.id(),
                EdgeKind.UNKNOWN,
                new Evidence(resource.location(), Strength.ASSUMED)));
      }
    }
    for (String macro : rendered.macros()) {
      edges.add(
          new Edge(
              macro,
              resource.id(),
              EdgeKind.CALLS,
              new Evidence(resource.location(), Strength.PROVED)));
    }
  }

  /** The other tables that references name. */
  static List<String> idsOf(Project project, Resource from, List<Reference> references) {
    return references.stream()
        .flatMap(reference -> Stream.ofNullable(project.registry().find(reference, from.owner())))
        .filter(found -> found.kind() != Resource.Kind.FUNCTION && !found.id().equals(from.id()))
        .map(Resource::id)
        .toList();
  }
}

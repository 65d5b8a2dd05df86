package grainline.compiler;

import grainline.compiler.cache.Codec;
import grainline.compiler.config.TableOverrides;
import grainline.compiler.semantic.sql.ViewQueries;
import grainline.core.Diagnostic;
import grainline.graph.Walk;
import grainline.sources.Cache;
import grainline.sources.Definition;
import grainline.sources.Rendering;
import grainline.sources.identity.TableSpelling;
import grainline.sql.schema.Table;
import grainline.sql.text.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Compiles every definition of a snapshot, each after those that it reads. */
final class Compilation {
  private final Map<String, Definition> definitions;
  private final TableOverrides overrides;
  private final ViewQueries views;
  private final Cache cache;
  private final Progress progress;
  private final @Nullable ModelMetadataCache lazily;
  private final Map<String, List<Relation>> namesakes = new HashMap<>();
  private final Map<List<String>, List<Relation>> byEnding = new HashMap<>();
  private final Map<String, List<Diagnostic>> problems = new HashMap<>();
  private final Map<String, Compiled> compiled = new ConcurrentHashMap<>();
  private final Map<String, Set<String>> needs = new LinkedHashMap<>();
  private final AtomicInteger finished = new AtomicInteger();

  /**
   * The tables that each result was made from, for those that no cycle or semantic view touched.
   */
  private final Map<String, Set<String>> madeFrom = new ConcurrentHashMap<>();

  /** With {@code lazy}, the results read from the cache for as long as they are used. */
  Compilation(Inputs inputs, Cache cache, Progress progress, boolean lazy) {
    this.lazily = lazy ? new ModelMetadataCache(cache) : null;
    this.definitions = new LinkedHashMap<>(inputs.definitions);
    definitions.putAll(inputs.tests);
    this.overrides = inputs.overrides;
    this.views = inputs.semantics.viewQueries(inputs.nodes.values());
    this.cache = cache;
    this.progress = progress;
    for (Diagnostic problem : inputs.problems) {
      problems.computeIfAbsent(problem.node(), id -> new ArrayList<>()).add(problem);
    }
    for (Definition definition : inputs.definitions.values()) {
      Relation relation = Relation.of(definition);
      namesakes.computeIfAbsent(relation.name().table(), name -> new ArrayList<>()).add(relation);
      byEnding.computeIfAbsent(ending(relation.name()), name -> new ArrayList<>()).add(relation);
    }
  }

  /** The schema, if there is one, and the table. */
  private static List<String> ending(TableName name) {
    return name.parts().subList(Math.max(0, name.parts().size() - 2), name.parts().size());
  }

  /** Takes over each of an earlier run's results that nothing different leads to. */
  Map<String, Compiled> runAfter(Compilation earlier) {
    if (namesakes.equals(earlier.namesakes)) {
      Map<String, List<String>> readers = new HashMap<>();
      List<String> changed = new ArrayList<>();
      definitions.forEach(
          (id, definition) -> {
            Set<String> tables = earlier.madeFrom.get(id);
            if (tables != null
                && definition.equals(earlier.definitions.get(id))
                && Objects.equals(problems.get(id), earlier.problems.get(id))) {
              compiled.put(id, earlier.compiled.get(id));
              tables.forEach(
                  table -> readers.computeIfAbsent(table, key -> new ArrayList<>()).add(id));
            } else {
              changed.add(id);
            }
          });
      Walk.reach(changed, id -> readers.getOrDefault(id, List.of()).stream())
          .forEach(compiled::remove);
    }
    return run();
  }

  Map<String, Compiled> run() {
    Set<String> taken = Set.copyOf(compiled.keySet());
    for (Definition definition : definitions.values()) {
      if (taken.contains(definition.id())) {
        continue;
      }
      if (definition.body() == null) {
        attempt(definition.id(), Schedule.Cut.NONE);
        continue;
      }
      Set<String> upstream = new HashSet<>();
      for (Definition.Dependency dependency : definition.dependencies()) {
        Definition other = definitions.get(dependency.id());
        if (other != null && other.body() != null && !taken.contains(other.id())) {
          upstream.add(other.id());
        }
      }
      needs.put(definition.id(), upstream);
    }
    new Schedule(needs, this::attempt).run(Runtime.getRuntime().availableProcessors());
    return compiled;
  }

  private Set<String> attempt(String id, Schedule.Cut cut) {
    Definition definition = definition(id);
    List<Diagnostic> known = new ArrayList<>(problems.getOrDefault(id, List.of()));
    if (!cut.cycle().isEmpty()) {
      known.add(Problems.cycle(definition, cut.cycle(), on -> definition(on).node().name()));
    }
    View view = new View(id, cut.ids());
    Compiled result =
        lazily != null
            ? lazily.compile(definition, view, known)
            : new DefinitionCompiler(definition, view, cache).compile(known);
    if (!view.isProvisional()) {
      if (cut.ids().isEmpty() && !view.queriesViews) {
        madeFrom.put(id, Set.copyOf(Objects.requireNonNull(view.asked)));
      }
      view.asked = null;
      compiled.put(id, result);
      if (definition.body() != null) {
        progress.report("Analyzing models", finished.incrementAndGet(), needs.size());
      }
    }
    return view.missing;
  }

  private Definition definition(String id) {
    return Objects.requireNonNull(definitions.get(id));
  }

  /** What one attempt sees, and what it asked for too early. */
  private final class View implements Surroundings {
    private final String reader;
    private final Set<String> cut;
    private final Set<String> missing = new HashSet<>();

    /** Null once the attempt is over, after which several threads may load through this view. */
    private @Nullable List<String> asked = new ArrayList<>();

    private boolean queriesViews;

    View(String reader, Set<String> cut) {
      this.reader = reader;
      this.cut = cut;
    }

    @Override
    public List<Relation> namesakes(String table) {
      return namesakes.getOrDefault(table, List.of());
    }

    /** Hundreds of schemas may each have a table of one name. */
    @Override
    public List<Relation> candidates(TableName name) {
      return name.parts().size() < 2 || byEnding.containsKey(List.of(name.table()))
          ? namesakes(name.table())
          : byEnding.getOrDefault(ending(name), List.of());
    }

    /** A name that a ref or a source rendered is never overridden. */
    @Override
    public String resolve(TableName name, @Nullable Relation from, Set<String> declared) {
      String plain = Surroundings.super.resolve(name, from, declared);
      if (overrides.isEmpty() || declared.contains(plain) || plain.equals(reader)) {
        return plain;
      }
      return overrides
          .apply(TableSpelling.of("", name.parts()))
          .map(
              meant ->
                  definitions.containsKey(meant.written())
                      ? meant.written()
                      : Surroundings.super.resolve(meant.name(), from, declared))
          .filter(definitions::containsKey)
          .orElse(plain);
    }

    @Override
    public Table table(String id) {
      Compiled ready = ready(id);
      if (ready != null) {
        return ready.table();
      }
      return definitions.containsKey(id) ? TableOf.listed(definition(id)) : Table.unknown(id);
    }

    @Override
    public String hash(String id) {
      Compiled ready = ready(id);
      return ready == null ? Codec.hash(table(id)) : ready.tableHash();
    }

    private @Nullable Compiled ready(String id) {
      if (id.equals(reader) || cut.contains(id)) {
        return null;
      }
      if (asked != null) {
        asked.add(id);
      }
      Compiled ready = compiled.get(id);
      if (ready == null && definitions.containsKey(id)) {
        missing.add(id);
      }
      return ready;
    }

    @Override
    public Rendering withViews(String id, Rendering rendering) {
      queriesViews = true;
      return views.expand(id, rendering);
    }

    @Override
    public boolean isProvisional() {
      return !missing.isEmpty();
    }
  }
}

package grainline.compiler;

import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.sources.Body;
import grainline.sources.Cache;
import grainline.sources.Definition;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Compiles a definition by finding its {@link ModelMetadata} in the cache, where all that it was
 * made from is unchanged.
 */
final class ModelMetadataCache {
  /**
   * A model's metadata, and what must be asked again before it is believed.
   *
   * @param receipt the body's own list of that
   * @param table the hash of its table
   */
  record Kept(Record receipt, List<Summary.Lookup> lookups, String table, ModelMetadata metadata) {}

  /** What is compiled after this many is left in the cache, since it would fill the heap. */
  private static final int MAX_HELD = 500;

  private final Cache cache;
  private final AtomicInteger compiled = new AtomicInteger();

  ModelMetadataCache(Cache cache) {
    this.cache = cache;
  }

  Compiled compile(Definition definition, Surroundings surroundings, List<Diagnostic> known) {
    DefinitionCompiler compiler = new DefinitionCompiler(definition, surroundings, cache);
    if (!(definition.body() instanceof Body.Repeatable body) || !known.isEmpty()) {
      return compiler.compile(known);
    }
    String hash = Compiled.hash(definition);
    StringBuilder made = new StringBuilder(hash).append(body.key());
    for (Definition.Dependency dependency : definition.dependencies()) {
      if (!dependency.id().equals(definition.id())) {
        made.append(surroundings.hash(dependency.id()));
      }
    }
    String key = "metadata:" + Digest.of(made.toString());
    Supplier<Compiled.Detail> load =
        () ->
            Workers.deep(
                () ->
                    new DefinitionCompiler(definition, surroundings, cache)
                        .compile(known)
                        .detail());
    Kept kept = cache.get(key, Kept.class).orElse(null);
    boolean holds =
        kept != null
            && compiler.seesSameTables(kept.lookups())
            && body.holds(kept.receipt(), surroundings::table);
    if (kept == null || !(holds || surroundings.isProvisional())) {
      Compiled whole = compiler.compile(known).hashedAs(hash);
      Record receipt = compiler.receipt();
      if (receipt == null || surroundings.isProvisional()) {
        return whole;
      }
      List<Summary.Lookup> lookups = new ArrayList<>();
      whole.queries().forEach(query -> lookups.addAll(query.summary().lookups()));
      cache.put(key, new Kept(receipt, lookups, whole.tableHash(), whole.metadata()));
      return compiled.incrementAndGet() > MAX_HELD ? whole.unloaded(load) : whole;
    }
    return Compiled.lazy(definition, kept.metadata(), kept.table(), load).hashedAs(hash);
  }
}

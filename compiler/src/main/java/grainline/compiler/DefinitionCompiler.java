package grainline.compiler;

import grainline.compiler.cache.Codec;
import grainline.compiler.semantic.sql.ViewQueries;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.sources.Body;
import grainline.sources.BuildConfig;
import grainline.sources.Cache;
import grainline.sources.Definition;
import grainline.sources.Rendering;
import grainline.sql.Analysis;
import grainline.sql.SqlAnalyzer;
import grainline.sql.schema.Catalog;
import grainline.sql.schema.Table;
import grainline.sql.text.SqlException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Renders and analyzes one definition. Whatever goes wrong becomes a problem of that one alone. */
public final class DefinitionCompiler {
  private static final Rendering NO_SQL = new Rendering(List.of(), List.of(), List.of(), List.of());

  private final Definition definition;
  private final Surroundings surroundings;
  private final Cache cache;
  private final Relation relation;
  private final Set<String> declared = new TreeSet<>();
  private @Nullable Record receipt;

  public DefinitionCompiler(Definition definition, Surroundings surroundings, Cache cache) {
    this.definition = definition;
    this.surroundings = surroundings;
    this.cache = cache;
    this.relation = Relation.of(definition);
    definition.dependencies().forEach(dependency -> declared.add(dependency.id()));
  }

  /** A definition that has no SQL. */
  static Compiled listed(Definition definition, List<Diagnostic> problems) {
    Table table = TableOf.listed(definition);
    return Compiled.of(
        definition, new Compiled.Detail(NO_SQL, List.of(), table), Understanding.LISTED, problems);
  }

  /** {@code known} has the problems that were found with the definition before it was rendered. */
  public Compiled compile(List<Diagnostic> known) {
    Set<Diagnostic> problems = new LinkedHashSet<>(known);
    Body body = definition.body();
    if (body == null) {
      return listed(definition, known);
    }
    Table table = TableOf.listed(definition);
    Rendering rendering = NO_SQL;
    List<AnalyzedQuery> queries = new ArrayList<>();
    try {
      rendering = render(body);
      rendering.gaps().stream().filter(p -> !p.node().isEmpty()).forEach(problems::add);
      for (Rendering.Query query : rendering.queries()) {
        AnalyzedQuery analyzed = analyze(query, table);
        Table result = analyzed.summary().result();
        if (queries.isEmpty() && result != null) {
          table =
              TableOf.built(
                  definition, rendering, isRewritten(rendering) ? rewritten(result) : result);
        }
        queries.add(analyzed);
      }
      Table first = queries.isEmpty() ? null : queries.getFirst().summary().result();
      if (first != null && queries.size() > 1 && !isRewritten(rendering)) {
        table = TableOf.rebuilt(definition, rendering, first, queries.get(1).summary().result());
      }
    } catch (RuntimeException | StackOverflowError e) {
      receipt = null;
      problems.add(Problems.crash(definition.id(), definition.node().location(), e));
    }
    boolean explained = !problems.isEmpty();
    queries.forEach(query -> problems.addAll(Problems.of(definition, query, explained)));
    Understanding understanding =
        queries.stream().allMatch(query -> query.summary().result() == null)
            ? Understanding.FAILED
            : problems.isEmpty() ? Understanding.ANALYZED : Understanding.PARTIAL;
    return Compiled.of(
        definition,
        new Compiled.Detail(rendering, queries, table),
        understanding,
        List.copyOf(problems));
  }

  /** What is derived from a query does not hold for a table that other statements write to. */
  private boolean isRewritten(Rendering rendering) {
    BuildConfig build = definition.build();
    return !build.rewrites().isEmpty()
        || (build.storage().isIncremental()
            && rendering.scripts().stream()
                .anyMatch(script -> script.statement().mayRewrite(definition.relation())));
  }

  private Table rewritten(Table result) {
    boolean widened =
        definition.build().rewrites().stream().anyMatch(script -> script.statement().addsColumn());
    return new Table(result.id(), result.columns(), result.open() || widened, List.of());
  }

  /** No receipt lists the semantic views that a query reads. */
  private Rendering render(Body body) {
    Rendering written = written(body);
    if (written.queries().stream().noneMatch(query -> ViewQueries.mayQuery(query.sql()))) {
      return written;
    }
    receipt = null;
    return surroundings.withViews(definition.id(), written);
  }

  private Rendering written(Body body) {
    if (body instanceof Body.Repeatable repeatable) {
      Body.Receipted rendered = repeatable.renderWithReceipt(surroundings::table);
      receipt = rendered.receipt();
      return rendered.rendering();
    }
    return body.render(surroundings::table);
  }

  /** What the rendering of the last {@link #compile} looked up, if that can be listed. */
  @Nullable Record receipt() {
    return receipt;
  }

  /** Whether each name means the table that it did. Its own table follows from all else. */
  boolean seesSameTables(List<Summary.Lookup> lookups) {
    boolean same = true;
    for (Summary.Lookup lookup : lookups) {
      String id = surroundings.resolve(lookup.name(), relation, declared);
      same &=
          (id.equals(definition.id()) || surroundings.hash(id).equals(lookup.hash()))
              && id.equals(lookup.table());
    }
    return same;
  }

  /** {@code self} is what the query sees if it reads the definition's own table. */
  private AnalyzedQuery analyze(Rendering.Query query, Table self) {
    Digest digest = new Digest().add(query.sql()).add(definition.dialect().name());
    for (String id : declared) {
      digest.add(hash(id, self));
    }
    String key = "summary:" + digest.finish();
    Optional<Summary> cached = cache.get(key, Summary.class);
    if (cached.isPresent() && (holds(cached.get(), self) || surroundings.isProvisional())) {
      return new AnalyzedQuery(query, cached.get(), key, true);
    }
    Summary summary = summarize(query.sql(), self);
    if (!surroundings.isProvisional()) {
      cache.put(key, summary);
    }
    return new AnalyzedQuery(query, summary, key, false);
  }

  private boolean holds(Summary summary, Table self) {
    boolean same = true;
    // Every table is asked for, even after a miss, so that one wait covers them all.
    for (Summary.Lookup lookup : summary.lookups()) {
      String id = surroundings.resolve(lookup.name(), relation, declared);
      same &= hash(id, self).equals(lookup.hash());
    }
    return same;
  }

  private String hash(String id, Table self) {
    return id.equals(definition.id()) ? Codec.hash(self) : surroundings.hash(id);
  }

  private Summary summarize(String sql, Table self) {
    Map<String, Summary.Lookup> lookups = new LinkedHashMap<>();
    Catalog catalog =
        name -> {
          String id = surroundings.resolve(name, relation, declared);
          // The hash comes first: a table that is not ready then marks the attempt as provisional.
          lookups.putIfAbsent(name.toString(), new Summary.Lookup(name, id, hash(id, self)));
          return id.equals(definition.id()) ? self : surroundings.table(id);
        };
    try {
      Analysis analysis = SqlAnalyzer.analyze(sql, definition.dialect(), catalog);
      return new Summary(
          List.copyOf(lookups.values()),
          analysis.result(),
          analysis.gaps(),
          analysis.lineage().reads(),
          Codec.encode(analysis));
    } catch (SqlException e) {
      List<Diagnostic> cause = List.of(Diagnostic.gap(Code.INVALID_SQL, e.reason(), e.span()));
      return new Summary(List.copyOf(lookups.values()), null, cause, List.of(), new byte[0]);
    }
  }
}

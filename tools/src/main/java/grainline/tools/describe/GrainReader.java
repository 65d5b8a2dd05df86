package grainline.tools.describe;

import grainline.core.Address;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.core.Strength;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.query.Flow;
import grainline.sql.Analysis;
import grainline.sql.grain.JoinFact;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Table;
import grainline.workspace.index.Outline;
import grainline.workspace.index.StoredQuery;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Works out a relation's {@link Grain} from its constraints and its stored analysis. */
final class GrainReader {
  /** Columns that nobody adds up, by their names and by their types. */
  private static final Pattern LABEL_NAME =
      Pattern.compile(
          "(is|has)?_.*|(.*_)?(id|sfid|key|code|name|type|status|email|url"
              + "|date|at|on|from|to|time|timestamp|ts|dt)");

  private static final Pattern LABEL_TYPE =
      Pattern.compile("(?i)n?(var)?char|text|string|bool|date|time|uuid|json|variant|array|struct");

  private final Outline outline;
  private final Table table;
  private final Flow flow;

  GrainReader(Outline outline, Flow flow) {
    this.outline = outline;
    this.table = outline.table();
    this.flow = flow;
  }

  Grain read(List<StoredQuery> queries) {
    List<Grain.Key> keys = keys();
    return new Grain(
        keys.isEmpty() ? null : sentence(keys.getFirst()),
        keys,
        all(Constraint.Probable.class)
            .map(Constraint.Probable::columns)
            .filter(columns -> keys.stream().noneMatch(key -> columns.containsAll(key.columns())))
            .findFirst()
            .orElse(List.of()),
        outline.keyNotes(),
        queries.isEmpty() ? List.of() : joins(queries.getFirst()),
        measures(keys));
  }

  private List<Grain.Measure> measures(List<Grain.Key> keys) {
    Set<String> addable = new HashSet<>();
    for (Table.Column column : table.columns()) {
      if (!LABEL_NAME.matcher(column.name()).matches()
          && !LABEL_TYPE.matcher(column.type().name()).lookingAt()) {
        addable.add(column.name());
      }
    }
    keys.forEach(key -> key.columns().forEach(addable::remove));
    return all(Constraint.Repeats.class)
        .map(
            r ->
                new Grain.Measure(
                    r.columns().stream().filter(addable::contains).toList(),
                    r.grain(),
                    r.across(),
                    r.risk(),
                    r.reason()))
        .filter(measure -> !measure.columns().isEmpty())
        .toList();
  }

  private <T extends Constraint> Stream<T> all(Class<T> type) {
    return table.constraints().stream().filter(type::isInstance).map(type::cast);
  }

  /** Minimal keys, the most telling first: a hash of other columns says less than they do. */
  private List<Grain.Key> keys() {
    List<Grain.Key> minimal = new ArrayList<>();
    all(Constraint.Unique.class)
        .filter(key -> Collections.disjoint(key.columns(), outline.missingColumns()))
        .map(this::key)
        .sorted(
            Comparator.comparing((Grain.Key key) -> !key.strict())
                .thenComparingInt(key -> key.columns().size())
                .thenComparing(Grain.Key::strength))
        .forEachOrdered(
            key -> {
              if (minimal.stream().noneMatch(kept -> key.columns().containsAll(kept.columns()))) {
                minimal.add(key);
              }
            });
    minimal.sort(Comparator.comparing(this::isSurrogate));
    return minimal;
  }

  /** A key that exempts nulls is strict once none of its columns can be null. */
  private Grain.Key key(Constraint.Unique key) {
    Strength strength = key.strength();
    Set<String> reasons = new LinkedHashSet<>(List.of(key.reason()));
    for (String column : key.strict() ? List.<String>of() : key.columns()) {
      Optional<Constraint.NotNull> filled =
          all(Constraint.NotNull.class)
              .filter(notNull -> notNull.column().equals(column))
              .min(Comparator.comparing(Constraint.NotNull::strength));
      if (filled.isEmpty()) {
        return new Grain.Key(key.columns(), false, key.strength(), key.reason());
      }
      strength = strength.weakest(filled.get().strength());
      reasons.add(filled.get().reason());
    }
    reasons.remove("");
    return new Grain.Key(key.columns(), true, strength, String.join("; ", reasons));
  }

  private boolean isSurrogate(Grain.Key key) {
    if (key.columns().size() != 1) {
      return false;
    }
    String column = new Address(table.id(), key.columns().getFirst()).id();
    Set<String> seen = new HashSet<>();
    List<Edge> sources = flow.upstream(column);
    while (sources.size() == 1 && seen.add(sources.getFirst().from())) {
      sources = flow.upstream(sources.getFirst().from());
    }
    // A row number has only columns that order it, and a hash has several that feed it.
    return sources.stream().filter(edge -> edge.kind() != EdgeKind.COPY).count() > 1;
  }

  private String sentence(Grain.Key key) {
    if (key.columns().isEmpty()) {
      return "at most one row";
    }
    List<String> times = new ArrayList<>();
    List<String> parts = new ArrayList<>();
    for (String column : key.columns()) {
      all(Constraint.Period.class)
          .filter(period -> period.column().equals(column))
          .map(period -> period.unit().label())
          .findFirst()
          .ifPresentOrElse(
              unit -> times.add(unit.equals(column) ? unit : unit + " (" + column + ")"),
              () -> parts.add(column));
    }
    parts.addAll(times);
    return "one row per " + Phrases.and(parts) + (key.strict() ? "" : ", nulls aside");
  }

  private static List<Grain.Join> joins(StoredQuery query) {
    Analysis analysis = query.analysis();
    List<Grain.Join> joins = new ArrayList<>();
    for (JoinFact join : analysis == null ? List.<JoinFact>of() : analysis.joins()) {
      Location at = query.query().locate(join.span().start());
      joins.add(
          new Grain.Join(
              join.kind(),
              join.label(),
              join.shape(),
              join.cardinality(),
              join.isLookUp(),
              join.left(),
              join.right(),
              at.file(),
              at.line()));
    }
    joins.sort(Comparator.comparingInt(Grain.Join::line));
    return joins;
  }
}

package grainline.tools.describe;

import grainline.core.Location;
import grainline.core.Phrases;
import grainline.core.Strength;
import grainline.sql.Analysis;
import grainline.sql.grain.JoinFact;
import grainline.sql.identity.RowIdentity;
import grainline.sql.identity.RowIdentity.Part.Form;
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
import java.util.stream.Stream;

/** Works out a relation's {@link Grain} from its constraints and its stored analysis. */
final class GrainReader {
  /** A key of more columns than this is a DISTINCT over labels and measures alike. */
  private static final int WIDEST_KEY = 6;

  private final Outline outline;
  private final Table table;
  private final RowIdentity identity;
  private final Measures measures;

  GrainReader(Outline outline, RowIdentity identity, Measures measures) {
    this.measures = measures;
    this.outline = outline;
    this.table = outline.table();
    this.identity = identity;
  }

  Grain read(List<StoredQuery> queries) {
    List<RowIdentity.Part> parts = identity.parts();
    List<String> columns =
        parts.stream()
            .filter(part -> part.form() == Form.COLUMN)
            .map(RowIdentity.Part::name)
            .toList();
    List<Grain.Key> keys = keys(columns);
    Optional<Grain.Key> basis =
        identity
            .basis()
            .flatMap(
                known -> keys.stream().filter(key -> known.containsAll(key.columns())).findFirst());
    boolean presumed = basis.isEmpty();
    // A table's own rows are no answer to what its rows are.
    boolean unknown = presumed && !identity.isTelling();
    String sentence =
        unknown ? null : GrainWords.sentence(parts, presumed, presumed || basis.get().strict());
    return new Grain(
        sentence,
        presumed && !unknown ? GrainWords.presumptions(identity.premises()) : List.of(),
        keys,
        presumed && columns.size() == parts.size() ? columns : List.of(),
        outline.keyNotes(),
        queries.isEmpty() ? List.of() : joins(queries.getFirst()),
        measures(keys));
  }

  private List<Grain.Measure> measures(List<Grain.Key> keys) {
    Set<String> keyed = new HashSet<>();
    keys.stream()
        .filter(key -> key.columns().size() <= WIDEST_KEY)
        .forEach(key -> keyed.addAll(key.columns()));
    return all(Constraint.Repeats.class)
        .map(
            r ->
                new Grain.Measure(
                    r.columns().stream()
                        .filter(column -> !keyed.contains(column) && measures.isMeasure(column))
                        .toList(),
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

  /** Minimal keys, the one that the sentence uses first. */
  private List<Grain.Key> keys(List<String> told) {
    List<Grain.Key> minimal = new ArrayList<>();
    all(Constraint.Unique.class)
        .filter(key -> Collections.disjoint(key.columns(), outline.missingColumns()))
        .map(this::key)
        .flatMap(key -> Stream.concat(Stream.of(key), opened(key).stream()))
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
    List<String> basis = identity.basis().orElse(List.of());
    minimal.sort(
        Comparator.comparing((Grain.Key key) -> !told.containsAll(key.columns()))
            .thenComparing(key -> !basis.containsAll(key.columns())));
    return minimal;
  }

  /** A key that exempts nulls is strict once none of its columns can be null. */
  private Grain.Key key(Constraint.Unique key) {
    Strength strength = key.strength();
    Set<String> reasons = new LinkedHashSet<>(List.of(key.reason()));
    for (String column : key.strict() ? List.<String>of() : key.columns()) {
      Optional<Constraint.NotNull> filled = notNull(column);
      if (filled.isEmpty()) {
        return new Grain.Key(key.columns(), false, key.strength(), key.reason());
      }
      strength = strength.weakest(filled.get().strength());
      reasons.add(filled.get().reason());
    }
    reasons.remove("");
    return new Grain.Key(key.columns(), true, strength, String.join("; ", reasons));
  }

  /**
   * The key with the inputs of its surrogate keys in their place: rows that differ in a hash differ
   * in an input.
   */
  private Optional<Grain.Key> opened(Grain.Key key) {
    Set<String> columns = new LinkedHashSet<>();
    List<String> reasons = new ArrayList<>(List.of(key.why()));
    Strength strength = key.strength();
    for (String column : key.columns()) {
      Optional<Constraint.NotNull> filled = notNull(column);
      Optional<RowIdentity.Inputs> inputs = identity.inputs(column);
      if (filled.isPresent() && inputs.isPresent()) {
        columns.addAll(inputs.get().columns());
        reasons.addFirst(column + " is computed from " + Phrases.and(inputs.get().columns()));
        strength =
            strength.weakest(
                inputs.get().accumulated() ? Strength.ASSUMED : filled.get().strength());
      } else {
        columns.add(column);
      }
    }
    return reasons.size() == 1
        ? Optional.empty()
        : Optional.of(
            new Grain.Key(
                List.copyOf(columns), key.strict(), strength, String.join("; ", reasons)));
  }

  private Optional<Constraint.NotNull> notNull(String column) {
    return all(Constraint.NotNull.class)
        .filter(notNull -> notNull.column().equals(column))
        .min(Comparator.comparing(Constraint.NotNull::strength));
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

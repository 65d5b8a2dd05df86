package grainline.sql.identity;

import grainline.sql.grain.ColumnWords;
import grainline.sql.identity.Value.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses, among a table's known keys and the presumed one, the one that says most. */
final class Choice {
  /**
   * One way to say what a row stands for.
   *
   * @param basis the known key that it follows from, or null if it is presumed
   */
  record Candidate(Rows rows, Subject.@Nullable Key basis) {}

  /** Columns by which a loader tells apart its copies of one record. */
  private static final Pattern LOAD_TIME =
      Pattern.compile(
          "_?(ts|dt|ds|execution_ts|extract_ts|snapshot_(date|at)|sdc_sequence|(dbt_)?valid_from)");

  private static final int MAX_PARTS = 9;
  private static final Premise NARROWED = new Premise(Premise.Kind.ATTRIBUTES, "");

  private final Subject subject;
  private final Map<String, Value> outputs;
  private final List<Value> visible;
  private final Dependencies dependencies;

  Choice(Subject subject, Map<String, Value> outputs, Dependencies dependencies) {
    this.subject = subject;
    this.outputs = outputs;
    this.dependencies = dependencies;
    visible = List.copyOf(outputs.values());
  }

  Candidate best(Rows derived) {
    List<Candidate> candidates = new ArrayList<>();
    Rows presumed = presumed(derived);
    for (Subject.Key key : subject.keys()) {
      List<Value> columns = values(key.columns());
      if (columns.size() == key.columns().size()) {
        candidates.add(known(key, columns, presumed));
      }
    }
    // The author's own key says more than a guess at which grouping columns matter.
    if (presumed.premises().stream()
        .anyMatch(premise -> premise.kind() == Premise.Kind.SURROGATE)) {
      candidates.add(new Candidate(presumed, null));
      candidates.removeIf(
          other -> other.basis() == null && other.rows().premises().contains(NARROWED));
    }
    if (candidates.stream().noneMatch(this::settles)) {
      candidates.add(new Candidate(presumed, null));
    } else {
      candidates.removeIf(other -> other.basis() == null);
    }
    Candidate best = Collections.min(candidates, Comparator.comparingInt(this::cost));
    // A known key that says the same as the best needs no "probably".
    return candidates.stream()
        .filter(other -> other.basis() != null)
        .filter(other -> Set.copyOf(other.rows().key()).equals(Set.copyOf(best.rows().key())))
        .findFirst()
        .orElse(best);
  }

  /** Whether the project itself says what a row is, in columns that mean something. */
  private boolean settles(Candidate candidate) {
    Subject.Key basis = candidate.basis();
    List<Value> key = candidate.rows().key();
    return basis != null
        && basis.declared()
        && (key.size() > 1 || key.stream().noneMatch(Choice::isOpaque));
  }

  private static boolean isOpaque(Value part) {
    return part.isHash() || (Role.isGeneric(part.name) && !part.name.matches("_?u?id"));
  }

  private List<Value> values(List<String> columns) {
    return columns.stream().map(outputs::get).filter(Objects::nonNull).toList();
  }

  private Candidate known(Subject.Key key, List<Value> columns, Rows presumed) {
    boolean exact = true;
    Set<Value> parts = new LinkedHashSet<>();
    for (Value column : columns) {
      List<Value> own = opened(column, columns.size() == 1);
      exact &= own.contains(column) || Surrogates.follows(column, own);
      parts.addAll(own);
    }
    List<Value> stated = List.copyOf(parts);
    List<Value> shown = StandIns.of(stated, visible, dependencies);
    List<Value> narrow = key.declared() ? shown : withoutAttributes(shown, presumed);
    if (narrow.size() < shown.size()) {
      return new Candidate(
          new Rows(narrow.size() == 1 ? opened(narrow.getFirst(), true) : narrow, Set.of(NARROWED)),
          null);
    }
    // A column that only seems to stand for a part is worth a "probably" if none is left hidden.
    if (exact && (visible.containsAll(stated) || !visible.containsAll(shown))) {
      return new Candidate(new Rows(stated), key);
    }
    return new Candidate(
        new Rows(shown).presuming(Premise.Kind.FORMULA, String.join(", ", key.columns())), null);
  }

  private List<Value> withoutAttributes(List<Value> key, Rows presumed) {
    List<Value> reduced = Narrowing.reduce(key, presumed.key(), dependencies);
    return reduced.isEmpty() ? key : reduced;
  }

  /** The parts of a surrogate key, if they say more than its name does. */
  private List<Value> opened(Value column, boolean alone) {
    if (!column.isSurrogate()) {
      return List.of(column);
    }
    List<Value> parts = Surrogates.parts(column, visible::contains);
    boolean nameless = Role.isGeneric(column.name);
    boolean tells =
        (parts.size() > 1 || nameless || visible.containsAll(parts))
            && parts.stream().noneMatch(this::isShadowed);
    return (alone || nameless) && tells && parts.size() <= MAX_PARTS ? parts : List.of(column);
  }

  /** Whether a value that is not selected would be mistaken for another one of its name that is. */
  private boolean isShadowed(Value part) {
    Value namesake = outputs.get(part.name);
    return namesake != null
        && !visible.contains(part)
        && !Role.isGeneric(part.name)
        && !dependencies.determines(List.of(namesake), List.of(part));
  }

  /** What the author's own key says comes before what the joins and groupings suggest. */
  private Rows presumed(Rows derived) {
    Rows rows =
        byOwnKey(derived)
            .orElseGet(
                () ->
                    derived.key().stream().anyMatch(this::isNameless) ? byName(derived) : derived);
    List<Value> key = new ArrayList<>(rows.key());
    for (Value value : subject.accumulates() ? values(subject.uniqueKey()) : List.<Value>of()) {
      if (value.moment().is(Kind.RUN_TIME) && !key.contains(value)) {
        key.add(value);
      }
    }
    List<Value> moments = List.copyOf(key);
    key.removeIf(
        part ->
            moments.stream().anyMatch(moment -> ColumnWords.isPeriodOf(part.name, moment.name)));
    rows = rows.withKey(key);
    return subject.accumulates() ? rows.presuming(Premise.Kind.RUNS, "") : rows;
  }

  private Optional<Rows> byOwnKey(Rows derived) {
    List<Value> named = values(subject.uniqueKey());
    if (!subject.accumulates() && !named.isEmpty() && named.size() == subject.uniqueKey().size()) {
      List<Value> parts =
          named.stream().flatMap(each -> opened(each, named.size() == 1).stream()).toList();
      return Optional.of(
          new Rows(StandIns.of(parts, visible, dependencies))
              .presuming(Premise.Kind.SETTING, String.join(", ", subject.uniqueKey())));
    }
    for (Map.Entry<String, Value> output : outputs.entrySet()) {
      Value value = output.getValue();
      if (isOwnKey(output.getKey(), value, derived)) {
        List<Value> parts = new ArrayList<>(opened(value, true));
        Set<Value> told = dependencies.closure(parts);
        boolean plain =
            visible.containsAll(derived.key())
                && derived.key().stream().noneMatch(Choice::isOpaque);
        if (plain
            && told.containsAll(derived.key())
            && (parts.contains(value) || derived.key().size() < parts.size())) {
          return Optional.empty();
        }
        // A key that is passed on does not know of the periods that its rows were spread over.
        boolean passedOn = value.packedPer == null;
        boolean grouped =
            !subject.uniqueKey().contains(output.getKey())
                && derived.premises().stream().allMatch(NARROWED::equals);
        derived.key().stream()
            .filter(part -> !told.contains(part) && visible.contains(part))
            .filter(
                part ->
                    Role.startsVersion(part)
                        || (Role.of(part) == Role.PERIOD
                            && (passedOn || ColumnWords.isOwnPeriod(part.name)))
                        || (grouped && Role.of(part) == Role.ENTITY))
            .forEach(parts::add);
        return Optional.of(
            new Rows(StandIns.of(parts, visible, dependencies))
                .presuming(Premise.Kind.SURROGATE, output.getKey()));
      }
    }
    return Optional.empty();
  }

  private boolean isOwnKey(String column, Value value, Rows derived) {
    List<Value> per = value.packedPer;
    if (!value.isSurrogate() || per == null) {
      return value.isSurrogate() && Role.isGeneric(column);
    }
    return dependencies.determines(per, derived.key())
        && (Role.isGeneric(column)
            || Role.namesKeyOf(column, subject.name())
            || (column.endsWith("_pk") && column.equals(outputs.keySet().iterator().next())));
  }

  private boolean isNameless(Value part) {
    return part.is(Kind.ROW) || (Role.isGeneric(part.name) && !visible.contains(part));
  }

  /** A column that is named like the table's key, with the time of loading if there is one. */
  private Rows byName(Rows derived) {
    List<Value> unknown = derived.key().stream().filter(this::isNameless).toList();
    Optional<String> id =
        outputs.keySet().stream()
            .filter(
                name ->
                    name.matches("_?(id|sfid|uuid|key|pk)")
                        || Role.namesKeyOf(name, subject.name()))
            .filter(name -> values(List.of(name)).stream().noneMatch(value -> value.sparse))
            .min(Comparator.comparing(name -> !name.equals("id")));
    if (id.isEmpty() || derived.key().size() > 1) {
      return derived;
    }
    List<String> names = withOwner(id.get());
    List<Value> key = new ArrayList<>(values(names));
    Set<Value> fixed = dependencies.closure(key);
    outputs.keySet().stream()
        .filter(name -> LOAD_TIME.matcher(name).matches())
        .flatMap(name -> values(List.of(name)).stream())
        .min(Comparator.comparing(value -> Role.of(value) == Role.PERIOD))
        .filter(value -> !fixed.contains(value))
        .ifPresent(key::add);
    dependencies.add(key, unknown);
    return derived
        .withKey(key)
        .presuming(Premise.Kind.NAME, subject.name() + "." + String.join(" with ", names));
  }

  /** A table named for two things that it has ids of, such as {@code book_authors}, pairs them. */
  private List<String> withOwner(String id) {
    int last = subject.name().lastIndexOf('_');
    return Stream.concat(
            outputs.keySet().stream()
                .filter(
                    name ->
                        last > 0
                            && Role.namesKeyOf(id, subject.name().substring(last + 1))
                            && !name.equals(id))
                .filter(name -> Role.namesKeyOf(name, subject.name().substring(0, last)))
                .limit(1),
            Stream.of(id))
        .toList();
  }

  /** How hard a grain is to understand and to trust. */
  private int cost(Candidate candidate) {
    Subject.Key basis = candidate.basis();
    int cost = basis == null ? 5 : (basis.declared() ? -2 : 0) + (basis.strict() ? 0 : 4);
    boolean alone = candidate.rows().key().size() == 1;
    for (Value part : candidate.rows().key()) {
      cost += visible.contains(part) ? 0 : 2;
      cost +=
          switch (Role.of(part)) {
            case ENTITY -> !isOpaque(part) ? 2 : alone ? 12 : 3;
            case PERIOD -> 2;
            case MOMENT, CATEGORY -> 3;
            case DESCRIPTION -> 4;
            case TECHNICAL -> 20;
            case UNNAMED -> part.is(Kind.ROW) ? 60 : 4;
          };
    }
    return candidate.rows().key().isEmpty() && basis == null ? 50 : cost;
  }
}

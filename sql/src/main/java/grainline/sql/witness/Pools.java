package grainline.sql.witness;

import grainline.core.Phrases;
import grainline.sql.grain.ColumnWords;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Settles each column's kind, and the values that a search tries in it. */
final class Pools {
  /** A Monday that starts a year, so that it is the first day of every period. */
  private static final LocalDateTime START = LocalDate.of(2024, 1, 1).atStartOfDay();

  private static final int MAX_VALUES = 9;

  private Pools() {}

  static void settle(Inputs inputs) {
    Map<Slot, List<Slot>> classes = new LinkedHashMap<>();
    Set<Slot> keyed = new HashSet<>();
    for (Inputs.Input input : inputs.all()) {
      input
          .slots
          .values()
          .forEach(
              slot -> classes.computeIfAbsent(slot.root(), root -> new ArrayList<>()).add(slot));
      input.keys.forEach(key -> keyed.addAll(key.columns()));
    }
    for (List<Slot> equated : classes.values()) {
      Kind kind = kind(equated);
      boolean names =
          equated.size() > 1
              || keyed.contains(equated.getFirst())
              || ColumnWords.isIdentifier(equated.getFirst().name);
      List<Object> pool = pool(equated, kind, names);
      for (Slot slot : equated) {
        slot.kind =
            slot.kind != Kind.ANY
                ? slot.kind
                : slot.demanded.contains(Kind.LIST) ? Kind.LIST : kind;
        slot.pool = own(slot, pool);
      }
    }
    classes.values().forEach(equated -> equated.forEach(Pools::raise));
  }

  /** A number or a time can be written as text, and not the other way round, so they come first. */
  private static Kind kind(List<Slot> equated) {
    return Stream.<Function<Slot, List<Kind>>>of(
            slot -> List.of(slot.kind),
            slot -> slot.demanded,
            slot -> List.of(slot.documented),
            slot -> slot.suggested.stream().filter(kind -> kind != Kind.TEXT).toList(),
            slot ->
                slot.mentioned.stream().anyMatch(String.class::isInstance) || slot.accepted != null
                    ? List.of(Kind.TEXT)
                    : List.of(),
            slot -> List.of(Kind.named(slot.name)))
        .flatMap(
            evidence ->
                equated.stream()
                    .flatMap(slot -> evidence.apply(slot).stream())
                    .filter(kind -> kind != Kind.ANY && kind != Kind.LIST)
                    .min(Comparator.comparing(kind -> kind == Kind.TEXT))
                    .stream())
        .findFirst()
        .orElse(Kind.TEXT);
  }

  private static List<Object> pool(List<Slot> equated, Kind kind, boolean names) {
    Set<Object> values = new LinkedHashSet<>(usual(kind, names));
    List<Slot.Test> tests = equated.stream().flatMap(slot -> slot.tests.stream()).toList();
    Set<Object> mentioned = new LinkedHashSet<>();
    equated.forEach(
        slot ->
            slot.mentioned.stream()
                .map(value -> Literals.convert(value, kind))
                .filter(Objects::nonNull)
                .forEach(mentioned::add));
    for (Object value : mentioned) {
      values.add(value);
      if (kind == Kind.NUMBER || kind.isTime()) {
        values.addAll(List.of(Literals.moved(value, 1), Literals.moved(value, -1)));
      }
    }
    equated.stream()
        .flatMap(
            slot -> Objects.requireNonNullElse(slot.accepted, List.<String>of()).stream().limit(3))
        .map(value -> Literals.convert(value, kind))
        .filter(Objects::nonNull)
        .forEach(values::add);
    List<Object> ranked =
        values.stream()
            .sorted(
                Comparator.<Object>comparingLong(
                        value -> -equated.stream().filter(slot -> allows(slot, value)).count())
                    .thenComparingLong(
                        value -> -tests.stream().filter(test -> test.passes(value, kind)).count()))
            .toList();
    // The values at a condition's edge are what tells two conditions apart.
    return Stream.of(
            Phrases.first(ranked, 3), Phrases.first(List.copyOf(mentioned), MAX_VALUES), ranked)
        .flatMap(List::stream)
        .distinct()
        .limit(MAX_VALUES + 3)
        .toList();
  }

  private static List<?> usual(Kind kind, boolean names) {
    return switch (kind) {
      case NUMBER ->
          (names ? IntStream.of(1, 2, 3, 4) : IntStream.of(10, 20, 45, 0))
              .mapToObj(BigDecimal::valueOf)
              .toList();
      case DATE ->
          List.of(
              START,
              START.plusDays(1),
              START.plusWeeks(1),
              START.plusMonths(1),
              START.plusYears(1));
      case TIMESTAMP ->
          List.of(
              START,
              START.plusDays(1),
              START.plusHours(12),
              START.plusWeeks(1),
              START.plusMonths(1),
              START.plusYears(1));
      case BOOLEAN -> List.of(true, false);
      case TEXT, LIST, ANY -> List.of("a", "b", "c", "d");
    };
  }

  /** Those of its class's values that a column can hold, or else some of its own kind. */
  private static List<Object> own(Slot slot, List<Object> ofClass) {
    List<Object> values = new ArrayList<>();
    for (List<?> offered :
        List.of(
            ofClass,
            Objects.requireNonNullElse(slot.accepted, List.of()),
            usual(slot.kind, true))) {
      if (values.size() < 2) {
        offered.stream()
            .map(value -> Literals.convert(value, slot.kind))
            .filter(Objects::nonNull)
            .filter(value -> allows(slot, value) && !values.contains(value))
            .forEachOrdered(values::add);
      }
    }
    if (values.isEmpty()) {
      throw new NoWitness("no value was found that " + slot.name + " may hold");
    }
    if (slot.kind == Kind.LIST && values.size() > 1) {
      values.add(1, List.of(Literals.text(values.get(0)), Literals.text(values.get(1))));
      values.add(2, List.of());
    }
    return List.copyOf(values);
  }

  private static boolean allows(Slot slot, Object value) {
    if (slot.whole
        && value instanceof BigDecimal number
        && number.stripTrailingZeros().scale() > 0) {
      return false;
    }
    if (slot.accepted != null
        && slot.accepted.stream().noneMatch(Literals.text(value)::equals)
        && !(value instanceof Boolean
            && slot.accepted.stream()
                .anyMatch(each -> value.equals(Literals.convert(each, Kind.BOOLEAN))))) {
      return false;
    }
    if (!(value instanceof LocalDateTime time) || slot.period == null || slot.period.days() < 1) {
      return true;
    }
    return time.equals(time.toLocalDate().atStartOfDay())
        && switch (slot.period) {
          case DAY -> true;
          case WEEK, ISOWEEK -> time.getDayOfWeek() == START.getDayOfWeek();
          case MONTH -> time.getDayOfMonth() == 1;
          default -> time.getDayOfYear() == 1;
        };
  }

  /** The end of a range starts out later than what must lie before it. */
  private static void raise(Slot slot) {
    for (Slot low : slot.above) {
      Object floor = low.pool.getFirst();
      Object higher = Literals.convert(Literals.moved(floor, 1), slot.kind);
      if (!low.equals(slot)
          && floor.equals(slot.pool.getFirst())
          && higher != null
          && allows(slot, higher)) {
        slot.pool = Stream.concat(Stream.of(higher), slot.pool.stream()).distinct().toList();
      }
    }
  }
}

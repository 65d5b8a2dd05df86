package grainline.sql.identity;

import grainline.sql.grain.ColumnWords;
import grainline.sql.text.TimeUnit;
import java.util.List;
import java.util.stream.Stream;

/** Cuts a list of grouping columns down to those that say what a row is. */
final class Narrowing {
  /** A grouping by more columns than this is taken to carry attributes along. */
  static final int WIDE = 6;

  private static final int FEW = 4;

  private Narrowing() {}

  /** The values, with the parts of each surrogate key that has no telling name in its place. */
  static List<Value> opened(List<Value> values) {
    return values.stream()
        .flatMap(
            value ->
                value.isSurrogate() && (values.size() == 1 || Role.isGeneric(value.name))
                    ? Surrogates.parts(value, values::contains).stream()
                    : Stream.of(value))
        .distinct()
        .toList();
  }

  /** The rows that a grouping leaves. */
  static Rows group(List<Value> keys, Rows input, Dependencies dependencies) {
    List<Value> all = opened(keys);
    List<Value> reduced = reduce(all, input.key(), dependencies);
    List<Value> narrow = withoutAttributes(reduced, input.key());
    dependencies.addKey(narrow, keys);
    Rows rows = new Rows(narrow);
    return narrow.size() < all.size() ? rows.presuming(Premise.Kind.ATTRIBUTES, "") : rows;
  }

  /** The keys without those that the rest determine. Of a few keys, each identifier is meant. */
  static List<Value> reduce(List<Value> keys, List<Value> preferred, Dependencies dependencies) {
    List<Value> reduced = dependencies.reduce(keys, preferred);
    return keys.stream()
        .filter(
            key ->
                reduced.contains(key)
                    || (keys.size() <= FEW
                        && Role.of(key) == Role.ENTITY
                        && key.literal == null
                        && !key.isSurrogate()))
        .toList();
  }

  private static List<Value> withoutAttributes(List<Value> keys, List<Value> inputKey) {
    List<Value> entities = keys.stream().filter(key -> Role.of(key) == Role.ENTITY).toList();
    List<Value> kept =
        keys.stream()
            .filter(
                key ->
                    inputKey.contains(key)
                        || entities.stream()
                            .noneMatch(entity -> describes(key, entity, keys.size())))
            .toList();
    if (kept.size() <= WIDE) {
      return kept;
    }
    boolean timed = kept.stream().anyMatch(key -> inputKey.contains(key) && key.isTime());
    List<Value> core =
        kept.stream()
            .filter(
                key ->
                    inputKey.contains(key)
                        || entities.contains(key)
                        || key.name.matches("(.*_)?(type|category|kind|metric|term)(_name)?")
                        || (!timed && isOwnTime(key)))
            .toList();
    // A code, as of a region, is one category among the others, and they do not describe it.
    boolean thing =
        core.stream().anyMatch(key -> entities.contains(key) && !key.name.endsWith("_code"));
    return thing && core.size() <= WIDE ? core : kept;
  }

  /** Whether it is the time that a row is about, and not an attribute such as a birth date. */
  private static boolean isOwnTime(Value value) {
    return ColumnWords.isOwnPeriod(value.name)
        || value.name.matches(
            "(event_|activity_|snapshot_|report(ing)?_)?(timestamp|ts|date|day|week|mo|month)")
        || (value.unit != null && value.unit != TimeUnit.DAY);
  }

  /**
   * Whether a value is named as an attribute of an entity, as {@code shop_name} is of {@code
   * shop_id}. Among few columns, only a name or a title counts.
   */
  private static boolean describes(Value value, Value entity, int columns) {
    int end = entity.name.indexOf('_', 1);
    Role role = Role.of(value);
    String thing = entity.name.replaceFirst("_?(id|key|sfid|pk|fk|sk|uuid)$", "");
    if (role == Role.ENTITY
        || !ColumnWords.isIdentifier(entity.name)
        || thing.isEmpty()
        || thing.equals(entity.name)) {
      return false;
    }
    boolean sameWord = value.name.startsWith(end < 0 ? thing : entity.name.substring(0, end + 1));
    return switch (role) {
      case DESCRIPTION -> sameWord;
      case CATEGORY -> columns > FEW && sameWord;
      default -> columns > WIDE && value.name.startsWith(thing + "_") && !isOwnTime(value);
    };
  }
}

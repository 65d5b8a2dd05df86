package grainline.warehouse.profile;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One column's profile.
 *
 * @param distinct how many values other than null it holds, or -1 if its kind cannot be compared
 * @param estimated whether {@code distinct} is an estimate
 * @param min its least value, for a number or a date that is not personal
 * @param values every value other than null, most frequent first, or null if they were not listed
 * @param personal it holds personal data, so none of its values is kept
 * @param quotesPersonal some of its values have personal data inside them, such as an email
 */
public record ColumnProfile(
    String name,
    ColumnKind kind,
    long nulls,
    long distinct,
    boolean estimated,
    @Nullable String min,
    @Nullable String max,
    @Nullable List<ColumnProfile.Value> values,
    boolean personal,
    boolean quotesPersonal) {

  /** The profile of a column in whose values no personal data was seen. */
  public ColumnProfile(
      String name,
      ColumnKind kind,
      long nulls,
      long distinct,
      boolean estimated,
      @Nullable String min,
      @Nullable String max,
      @Nullable List<Value> values,
      boolean personal) {
    this(name, kind, nulls, distinct, estimated, min, max, values, personal, false);
  }

  /** A value, and how many rows hold it. */
  public record Value(String value, long rows) {}

  /** The days that it covers, if it holds dates. */
  public Optional<Coverage> coverage() {
    if (kind != ColumnKind.DATE
        || min == null
        || max == null
        || Math.min(min.length(), max.length()) < 10) {
      return Optional.empty();
    }
    try {
      LocalDate first = LocalDate.parse(min.substring(0, 10));
      LocalDate last = LocalDate.parse(max.substring(0, 10));
      double step =
          distinct < 2
              ? Double.POSITIVE_INFINITY
              : (double) ChronoUnit.DAYS.between(first, last) / (distinct - 1);
      return Optional.of(new Coverage(first, last, step));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  /** This profile with its counts and none of its values. */
  public ColumnProfile asPersonal() {
    return new ColumnProfile(name, kind, nulls, distinct, estimated, null, null, null, true);
  }

  /** This profile without its list of values, if one has an email or the like in it. */
  ColumnProfile withoutQuotedPersonal() {
    return values != null && values.stream().anyMatch(value -> Personal.isIn(value.value()))
        ? quotingPersonal()
        : this;
  }

  ColumnProfile quotingPersonal() {
    return new ColumnProfile(
        name, kind, nulls, distinct, estimated, min, max, null, personal, true);
  }

  /** What was counted, without what a sample of the rows happened to show. */
  ColumnProfile measured() {
    return new ColumnProfile(name, kind, nulls, distinct, estimated, min, max, values, personal);
  }

  ColumnProfile counted(long exactly, @Nullable List<Value> listed) {
    return new ColumnProfile(
        name, kind, nulls, exactly, false, min, max, listed, personal, quotesPersonal);
  }
}

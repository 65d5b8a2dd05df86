package grainline.sql.grain;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** What the name of a column suggests. This ranks findings, and proves nothing. */
public final class ColumnWords {
  private static final Set<String> DESCRIPTIVE =
      Set.of(
          "name",
          "title",
          "label",
          "description",
          "email",
          "username",
          "symbol",
          "domain",
          "url",
          "slug",
          "desc",
          "display",
          "text");
  private static final Set<String> IDENTIFYING =
      Set.of("id", "key", "pk", "fk", "sk", "uuid", "sfid");
  private static final Set<String> PERIODS =
      Set.of("date", "day", "dt", "ds", "week", "month", "quarter", "year", "period");
  private static final Set<String> MOMENTS = Set.of("at", "ts", "time", "timestamp");
  private static final Set<String> VERSIONS =
      Set.of("version", "valid", "current", "effective", "latest");
  private static final Set<String> BALANCES = Set.of("balance", "mrr", "arr", "headcount");
  private static final Set<String> FLOWS =
      Set.of(
          "new",
          "net",
          "delta",
          "change",
          "diff",
          "churn",
          "churned",
          "lost",
          "added",
          "expansion",
          "contraction",
          "reactivation",
          "renewal",
          "renewed",
          "upgrade",
          "downgrade");
  private static final Set<String> PEOPLE =
      Set.of(
          "user",
          "customer",
          "member",
          "visitor",
          "account",
          "person",
          "client",
          "patient",
          "student");

  private static final Set<String> UNITS =
      Set.of("price", "rate", "cost", "weight", "duration", "length", "points");

  private ColumnWords() {}

  private static String last(String name) {
    return name.substring(name.lastIndexOf('_') + 1).toLowerCase(Locale.ROOT);
  }

  private static List<String> words(String name) {
    return List.of(name.toLowerCase(Locale.ROOT).split("_", -1));
  }

  /** Such as {@code course_title}: text that describes a thing, and that two things may share. */
  public static boolean isDescriptive(String name) {
    return DESCRIPTIVE.contains(last(name));
  }

  /** Such as {@code _loaded_at}: a loader's own column, which follows from the row. */
  public static boolean isBookkeeping(String name) {
    return name.startsWith("_");
  }

  /** Such as {@code customer_key} or {@code sk_customer}. */
  public static boolean isSurrogate(String name) {
    return Set.of("key", "sk", "pk", "fk").contains(last(name))
        || Set.of("k", "sk", "pk", "fk").contains(words(name).getFirst());
  }

  /** Such as {@code customer_id} or {@code tenant_code}. */
  public static boolean isIdentifier(String name) {
    return IDENTIFYING.contains(last(name))
        || isSurrogate(name)
        || Set.of("tenant", "tenant_code").contains(name.toLowerCase(Locale.ROOT));
  }

  /**
   * Whether one is a thing's id and the other its name, as {@code user_id} and {@code user_email}
   * are.
   */
  static boolean nameOneThing(String id, String name) {
    List<String> words = words(id);
    return words.size() > 1
        && isIdentifier(id)
        && isDescriptive(name)
        && name.contains(words.get(words.size() - 2));
  }

  /** Whether a code stands for the other column, as {@code gender_code} does for {@code gender}. */
  static boolean isCodeOf(String code, String value) {
    return code.equals(value + "_code") || code.equals(value + "_id");
  }

  /** Such as {@code valid_from} or {@code start_date}. */
  static boolean isStart(String name) {
    return !Collections.disjoint(Set.of("from", "start", "started", "begin"), words(name));
  }

  /** Such as {@code valid_to} or {@code end_date}. */
  static boolean isEnd(String name) {
    return !Collections.disjoint(Set.of("to", "until", "end", "ended"), words(name));
  }

  /** Such as {@code service_date} or {@code date_day}. */
  public static boolean isPeriod(String name) {
    return PERIODS.contains(last(name));
  }

  /** Such as {@code date} or {@code date_day}: the period that a row is about, and no attribute. */
  public static boolean isOwnPeriod(String name) {
    return PERIODS.containsAll(words(name));
  }

  /** A period or a moment. */
  public static boolean isTime(String name) {
    return isPeriod(name) || MOMENTS.contains(last(name));
  }

  /** Whether one is the other's period, as {@code sample_date} is of {@code sample_timestamp}. */
  public static boolean isPeriodOf(String period, String moment) {
    List<String> own = words(period);
    List<String> other = words(moment);
    return isPeriod(period)
        && Set.of("at", "ts", "timestamp", "datetime").contains(other.getLast())
        && own.subList(0, own.size() - 1).equals(other.subList(0, other.size() - 1));
  }

  /** Such as {@code feed_version}, {@code valid_from} or {@code is_current}. */
  public static boolean isVersion(String name) {
    return !Collections.disjoint(VERSIONS, words(name));
  }

  /** Whether it says when a row was last written. */
  public static boolean isUpdateTime(String name) {
    return name.matches("_*(last_?)?(updated|modified)(_(at|on|ts|time|timestamp))?");
  }

  /** Such as {@code rn_year} or {@code row_num}: it is filtered on to keep one row of several. */
  static boolean isRowNumber(String name) {
    return !Collections.disjoint(Set.of("rn", "rnk", "rownum", "rank"), words(name))
        || name.toLowerCase(Locale.ROOT).contains("row_num");
  }

  /** Such as {@code is_primary}: it may hold for just one row of several. */
  static boolean isChoice(String name) {
    return words(name).getFirst().equals("is")
        && Collections.disjoint(Set.of("deleted", "test"), words(name));
  }

  /** Whether both name the same length of time, as {@code yearid} and {@code school_year} do. */
  static boolean nameOnePeriod(String one, String other) {
    return Stream.of("year", "quarter", "month", "week")
        .anyMatch(unit -> one.contains(unit) && other.contains(unit));
  }

  /** An amount that holds at one time, such as {@code closing_balance} but not {@code new_mrr}. */
  public static boolean isBalance(String name) {
    return BALANCES.contains(last(name)) && Collections.disjoint(FLOWS, words(name));
  }

  /** Such as {@code list_price}: an amount for each use of a thing, which adds up over the uses. */
  static boolean isPerUse(String name) {
    return UNITS.contains(last(name)) && !words(name).contains("total");
  }

  /** Such as {@code user_id}: someone who comes back on other days. */
  static boolean isPerson(String name) {
    List<String> words = words(name);
    return words.size() > 1 && isIdentifier(name) && PEOPLE.contains(words.get(words.size() - 2));
  }

  /** Such as {@code daily_sales}: an amount for each period, which adds up over other things. */
  static boolean isPerPeriod(String name) {
    return isPeriod(name)
        || !Collections.disjoint(Set.of("daily", "weekly", "monthly", "days"), words(name));
  }
}

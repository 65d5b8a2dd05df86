package grainline.workspace.joins;

import grainline.graph.store.Stemmer;
import grainline.graph.store.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * What a column's name says that it refers to.
 *
 * @param subject its words in the singular, without a last one such as "id"
 * @param bare whether it is only such a word, so that its table's name gives the subject
 */
record KeyName(String column, List<String> subject, KeyName.Kind kind, boolean bare) {
  private static final Set<String> IDS =
      Set.of("id", "key", "pk", "fk", "sk", "uuid", "guid", "sfid");
  private static final Set<String> CODES =
      Set.of("code", "number", "num", "no", "email", "username", "url", "hash", "slug", "sku");
  private static final Set<String> FLAGS = Set.of("is", "has", "num", "count", "total", "n");
  private static final int MAX_ROLE_WORDS = 2;
  private static final Set<String> DAYS = Set.of("date", "day", "dt", "ds");
  private static final Set<String> PERIODS =
      Set.of("date", "day", "dt", "ds", "hour", "week", "month", "quarter", "year", "period");

  enum Kind {
    ID,
    /** Text that picks out a thing, such as an email address. */
    CODE,
    PERIOD,
    OTHER
  }

  /** How two names agree, the closest first. */
  enum Likeness {
    SAME,
    /** {@code customer_fk} and {@code customer_pk}, or the {@code id} of customers. */
    SUBJECT,
    /** {@code review_id} and the {@code id} of order_reviews. */
    TABLE,
    /** {@code parent_account_id} and {@code account_id}. */
    ROLE,
    /** {@code order_date} and {@code date_day}. */
    PERIOD,
    /** The {@code id} of one thing and the {@code id} of another. */
    BARE,
    NONE
  }

  /** {@code entity} is what the column's table is named after. */
  static KeyName of(String column, List<String> entity) {
    // Salesforce ends each custom field so.
    List<String> words = new ArrayList<>(Words.of(column.replaceFirst("__c$", "")));
    String last = words.isEmpty() ? "" : words.getLast();
    Kind kind =
        PERIODS.contains(last) ? Kind.PERIOD : CODES.contains(last) ? Kind.CODE : Kind.OTHER;
    if (IDS.contains(last)) {
      words.removeLast();
      kind = Kind.ID;
    } else if (last.length() > 5 && last.endsWith("id") && !last.matches(".*(valid|paid)")) {
      words.set(words.size() - 1, last.substring(0, last.length() - 2));
      kind = Kind.ID;
    }
    boolean bare = kind == Kind.ID && words.isEmpty();
    return new KeyName(
        column, (bare ? entity : words).stream().map(Stemmer::singular).toList(), kind, bare);
  }

  boolean identifies() {
    return kind == Kind.ID || kind == Kind.CODE;
  }

  /** Such as {@code date_day}: the period that a row is about, and no attribute of it. */
  boolean isOwnPeriod() {
    return kind == Kind.PERIOD && PERIODS.containsAll(subject);
  }

  /** The words that it has and the other lacks, as "parent" in {@code parent_account_id}. */
  List<String> beyond(KeyName other) {
    String theirs = String.join("", other.subject);
    String own = String.join("", subject);
    return subject.size() == 1 && !theirs.isEmpty() && own.endsWith(theirs) && !own.equals(theirs)
        ? List.of(own.substring(0, own.length() - theirs.length()))
        : subject.stream().filter(word -> !theirs.contains(word)).toList();
  }

  Likeness like(KeyName other) {
    String own = String.join("", subject);
    String theirs = String.join("", other.subject);
    if (column.equals(other.column)) {
      return !bare || own.equals(theirs) ? Likeness.SAME : Likeness.BARE;
    }
    if (bare && other.bare) {
      return Likeness.NONE;
    }
    if (own.equals(theirs) && (kind == other.kind || bare || other.bare)) {
      return Likeness.SUBJECT;
    }
    if (isRoleOf(other) || other.isRoleOf(this)) {
      return Likeness.ROLE;
    }
    if (kind != other.kind || kind == Kind.OTHER || own.isEmpty() || theirs.isEmpty()) {
      return Likeness.NONE;
    }
    boolean holds = subject.containsAll(other.subject);
    boolean isHeld = other.subject.containsAll(subject);
    if ((bare && (holds || own.endsWith(theirs)))
        || (other.bare && (isHeld || theirs.endsWith(own)))) {
      return Likeness.TABLE;
    }
    // The last word says what is meant: an offer_subcategory_id is no offer's id.
    if ((holds || isHeld) && subject.getLast().equals(other.subject.getLast())) {
      return Likeness.ROLE;
    }
    return kind == Kind.PERIOD && unit().equals(other.unit()) ? Likeness.PERIOD : Likeness.NONE;
  }

  /** As {@code owner_id} is of a user's id, or {@code renewal_opportunity} of an opportunity's. */
  private boolean isRoleOf(KeyName key) {
    if (subject.isEmpty() || key.subject.isEmpty()) {
      return false;
    }
    String last = subject.getLast();
    String thing = key.subject.getLast();
    // A plural, as in active_users, is a count.
    return switch (kind) {
      case ID ->
          key.kind == Kind.ID
              && Discovery.PEOPLE.contains(thing)
              && Discovery.ROLE.matcher(String.join("", subject) + "id").matches();
      case OTHER ->
          key.kind == Kind.ID
              && last.equals(thing)
              && subject.containsAll(key.subject)
              && subject.size() - key.subject.size() <= MAX_ROLE_WORDS
              && Collections.disjoint(FLAGS, subject)
              && Words.of(column).contains(last);
      case CODE -> last.equals("email") && thing.equals("email");
      case PERIOD -> false;
    };
  }

  private String unit() {
    return DAYS.contains(subject.getLast()) ? "day" : subject.getLast();
  }
}

package grainline.workspace.joins;

import grainline.core.Strength;
import grainline.graph.store.Words;
import grainline.workspace.index.Outline;
import grainline.workspace.joins.JoinPaths.Origin;
import grainline.workspace.joins.JoinPaths.Reason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Guesses joins from names. Small integers are found among any table's ids, so the data alone
 * cannot say which key a column refers to: a name proposes, and the data confirms or refutes. Names
 * are compared without their separators, since {@code AlbumId} arrives in lower case.
 */
final class Discovery {
  /**
   * Broken keys are what the tool is asked about, so a matching name needs only half its values.
   */
  private static final double NAMED = 0.5;

  private static final double HINTED = 0.98;
  private static final List<String> KEY_WORDS =
      List.of("id", "key", "code", "uuid", "guid", "number", "num", "no", "sk", "pk", "fk");
  private static final Set<String> PLAIN_WORDS =
      Set.of("name", "description", "title", "type", "status", "value", "label", "index", "rank");
  static final Set<String> PEOPLE =
      Set.of("employee", "staff", "user", "person", "agent", "worker", "member", "salesperson");
  static final Pattern ROLE =
      Pattern.compile(
          ".*(rep|representative|manager|owner|agent|assignee|author|creator|approver|supervisor"
              + "|requester|submitter|reviewer|clerk|salesperson)(id|key)|.*(edby|edto|reportsto)(id)?");
  private static final Pattern SELF =
      Pattern.compile("(parent|previous|prior|next).*|.*(edby|reportsto)(id)?");

  private final Tables tables;
  private final Links links;
  private final Map<String, List<Handle>> handles = new HashMap<>();
  private final Map<String, End> ownKeys = new HashMap<>();
  private final List<End> people = new ArrayList<>();

  /** How well a name stands for a key, best first. Only the best claim on a name counts. */
  private enum Claim {
    /** {@code order_id} for the table {@code orders}. */
    OWN,
    /** {@code review_id} for the table {@code order_reviews}. */
    ENDING,
    /** A column that is unique in a table that is not named after it. */
    UNIQUE,
    /** {@code country} for the key of {@code countries}. */
    BARE
  }

  private record Handle(End key, Claim claim) {}

  Discovery(Tables tables, Links links) {
    this.tables = tables;
    this.links = links;
  }

  void propose(String from, String to) {
    Entities entities = new Entities(tables.all().stream().map(Discovery::tableName).toList());
    tables.all().forEach(table -> offerKeys(table.relation().id(), entities.of(tableName(table))));
    for (Outline table : tables.all()) {
      String id = table.relation().id();
      spellings(id).forEach((column, words) -> match(new End(id, column), words));
    }
    matchCompositeKeys(from, to);
    matchCompositeKeys(to, from);
  }

  private static String tableName(Outline table) {
    return table.relation().name().table();
  }

  /** Each column's words, without a prefix that all share, as in {@code o_custkey}. */
  private Map<String, List<String>> spellings(String table) {
    Map<String, List<String>> words = new LinkedHashMap<>();
    tables.columns(table).forEach(column -> words.put(column, Words.of(column)));
    words.values().removeIf(List::isEmpty);
    Set<String> firsts = words.values().stream().map(List::getFirst).collect(Collectors.toSet());
    if (words.size() > 1
        && firsts.size() == 1
        && firsts.iterator().next().length() <= 3
        && words.values().stream().allMatch(name -> name.size() > 1)) {
      words.replaceAll((column, name) -> name.subList(1, name.size()));
    }
    return words;
  }

  private void offerKeys(String table, List<String> entityWords) {
    if (entityWords.isEmpty()) {
      return;
    }
    String entity = String.join("", entityWords);
    boolean first = true;
    for (Map.Entry<String, List<String>> column : spellings(table).entrySet()) {
      End key = new End(table, column.getKey());
      String name = String.join("", column.getValue());
      String stem = stem(name);
      boolean unique = tables.keys(table).contains(key.columns());
      if (stem.isEmpty() && (unique || name.equals("id"))) {
        offerOwn(entity.endsWith(name) ? entity : entity + name, key, entityWords);
        offer(entityWords.getLast() + name, key, Claim.ENDING);
      } else if (stem.equals(entity) && !stem.equals(name) && (unique || name.endsWith("id"))) {
        offerOwn(name, key, entityWords);
      } else if (unique && !PLAIN_WORDS.contains(name) && (first || !stem.equals(name))) {
        offer(name, key, entity.endsWith(stem) ? Claim.ENDING : Claim.UNIQUE);
      }
      first = false;
    }
  }

  private void offerOwn(String name, End key, List<String> entity) {
    offer(name, key, Claim.OWN);
    if (ownKeys.putIfAbsent(key.table(), key) == null) {
      String whole = String.join("", entity);
      List.of(whole + "id", whole + "key", whole + "fk", "id" + whole, "fk" + whole)
          .forEach(other -> offer(other, key, Claim.ENDING));
      offer(whole, key, Claim.BARE);
      if (PEOPLE.contains(entity.getLast())) {
        people.add(key);
      }
    }
  }

  private void offer(String name, End key, Claim claim) {
    List<Handle> rivals = handles.computeIfAbsent(name, unused -> new ArrayList<>());
    rivals.removeIf(rival -> rival.claim().compareTo(claim) > 0);
    if (rivals.isEmpty() || rivals.getFirst().claim() == claim) {
      rivals.add(new Handle(key, claim));
    }
  }

  /** The name without a last word such as "id". */
  private static String stem(String name) {
    return KEY_WORDS.stream()
        .filter(name::endsWith)
        .map(word -> name.substring(0, name.length() - word.length()))
        .min(Comparator.comparingInt(String::length))
        .orElse(name);
  }

  /** Takes the longest ending of the name that stands for a key, as in manager_staff_id. */
  private void match(End column, List<String> words) {
    String name = String.join("", words);
    for (String ending : endings(words)) {
      boolean whole = ending.equals(name);
      List<Handle> found =
          handles.getOrDefault(ending, List.of()).stream()
              .filter(handle -> whole || handle.claim().compareTo(Claim.ENDING) <= 0)
              .toList();
      for (Handle handle : found) {
        boolean rivals = found.stream().anyMatch(other -> other.key().equals(column));
        // Two tables with an equal claim to a key are versions of one another.
        if (!handle.key().table().equals(column.table()) || !(whole || rivals)) {
          // A postal code may be unique by chance in a table that has a key of its own.
          boolean weak =
              handle.claim() == Claim.BARE
                  || (handle.claim() == Claim.UNIQUE && ownKeys.containsKey(handle.key().table()));
          guess(
              new Link.Guess(column, weak ? HINTED : NAMED, weak), handle.key(), "the names match");
        }
      }
      if (!found.isEmpty()) {
        return;
      }
    }
    End own = ownKeys.get(column.table());
    if (own != null && SELF.matcher(name).matches()) {
      guess(
          new Link.Guess(column, HINTED, true),
          own,
          "the name suggests another row of the same table");
    }
    if (ROLE.matcher(name).matches()) {
      people.forEach(
          key -> guess(new Link.Guess(column, HINTED, true), key, "the name suggests a person"));
    }
  }

  private static List<String> endings(List<String> words) {
    String name = String.join("", words);
    if (words.size() > 1) {
      return IntStream.range(0, words.size())
          .mapToObj(start -> String.join("", words.subList(start, words.size())))
          .toList();
    }
    return IntStream.rangeClosed(0, Math.max(0, name.length() - 6))
        .mapToObj(name::substring)
        .toList();
  }

  private void matchCompositeKeys(String child, String parent) {
    for (List<String> key : tables.keys(parent)) {
      if (key.size() > 1 && !child.equals(parent) && tables.columns(child).containsAll(key)) {
        guess(
            new Link.Guess(new End(child, key), NAMED, false),
            new End(parent, key),
            "the names match");
      }
    }
  }

  private void guess(Link.Guess guess, End parent, String detail) {
    End child = guess.child();
    if (!child.equals(parent) && !links.has(child, parent)) {
      Reason reason = new Reason(Origin.DISCOVERY, Strength.ASSUMED, detail, null);
      links.add(child, parent, reason).link().guess = guess;
    }
  }
}

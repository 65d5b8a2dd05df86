package grainline.graph.store;

import grainline.io.store.Database;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The names and descriptions whose meaning one refresh changes. Whoever has looked up many names
 * need not do so again if none of theirs is among these.
 */
final class Renaming {
  static final String META = "renamed";

  /** A larger change is likely to touch a name that matters anyway. */
  private static final int MAX_FRAGMENTS = 200;

  private static final String TERMS =
      """
      WITH named AS (
        SELECT folded, description, json_array(fragment, col, type, name, installed, attributes) AS bearer, col
        FROM nodes WHERE fragment = ?1)
      SELECT folded, bearer FROM named
      UNION ALL SELECT description, bearer FROM named WHERE description <> ''
      UNION ALL SELECT alias, bearer FROM aliases, named WHERE fragment = ?1 AND col = ''
      """;

  private record Term(String text, String bearer) {}

  private final Database database;
  private final String naming;
  private final Set<Long> fragments = new HashSet<>();
  private final Set<Term> before = new HashSet<>();

  Renaming(Database database) {
    this.database = database;
    naming = Graph.naming(database);
  }

  /** To be called before a fragment is removed or added. */
  void willChange(long fragment) {
    if (fragments.size() <= MAX_FRAGMENTS && fragments.add(fragment)) {
      before.addAll(terms(fragment));
    }
  }

  private List<Term> terms(long fragment) {
    return database.list(TERMS, row -> new Term(row.getString(1), row.getString(2)), fragment);
  }

  /** Once all is written: the naming that there was, and then the texts. Empty if too many. */
  Optional<byte[]> log() {
    if (fragments.size() > MAX_FRAGMENTS) {
      return Optional.empty();
    }
    Set<Term> after = new HashSet<>();
    fragments.forEach(fragment -> after.addAll(terms(fragment)));
    Stream<String> texts =
        Stream.concat(before.stream(), after.stream())
            .filter(term -> before.contains(term) != after.contains(term))
            .map(term -> Words.fold(term.text().strip()))
            .distinct()
            .sorted();
    return Optional.of(
        Packed.pack(Stream.concat(Stream.of(naming), texts).toList())
            .getBytes(StandardCharsets.UTF_8));
  }

  /** The texts of a log, if it starts from this naming. */
  static Optional<Set<String>> since(String naming, byte[] log) {
    List<String> pieces = Packed.unpack(new String(log, StandardCharsets.UTF_8));
    return pieces.getFirst().equals(naming)
        ? Optional.of(Set.copyOf(pieces.subList(1, pieces.size())))
        : Optional.empty();
  }
}

package grainline.sql.edit;

import grainline.sql.bind.NameUses;
import grainline.sql.diff.Fingerprint;
import grainline.sql.diff.Inputs;
import grainline.sql.plan.BoundQuery;
import grainline.sql.schema.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Proves that a query which was edited for a rename gives the rows and values that it gave. */
public final class RenameProof {
  /** What became of the result. */
  public enum Outcome {
    SAME,
    /** It is the same, but that its column of the old name has the new one. */
    RENAMED,
    /** It may differ, or it no longer binds. */
    OTHER
  }

  private RenameProof() {}

  /** {@code tables} are those in which the edited query finds the column under its new name. */
  public static Outcome of(NameUses before, NameUses after, NameChange change, Set<String> tables) {
    if (after.plan().gaps().size() > before.plan().gaps().size()
        || repeats(after, change) > repeats(before, change)) {
      return Outcome.OTHER;
    }
    Fingerprint old = fingerprint(before, Inputs.BY_NAME);
    Fingerprint now = fingerprint(after, new FormerNames(change, tables));
    if (!old.rows().equals(now.rows())) {
      return Outcome.OTHER;
    }
    Map<String, String> was = columns(before, old);
    Map<String, String> is = columns(after, now);
    if (was.equals(is)) {
      return Outcome.SAME;
    }
    String value = was.remove(change.from().toLowerCase(Locale.ROOT));
    return value != null
            && was.put(change.to().toLowerCase(Locale.ROOT), value) == null
            && was.equals(is)
        ? Outcome.RENAMED
        : Outcome.OTHER;
  }

  private static Fingerprint fingerprint(NameUses query, Inputs inputs) {
    return Fingerprint.of(query.plan(), inputs, Fingerprint.Reliance.NONE, Fingerprint.Typing.NONE);
  }

  private static Map<String, String> columns(NameUses query, Fingerprint hashes) {
    Map<String, String> columns = new HashMap<>();
    hashes.columns().forEach((name, hash) -> columns.put(name.toLowerCase(Locale.ROOT), hash));
    columns.put("", String.valueOf(query.outputs().size()));
    return columns;
  }

  /** How many select lists have either name twice. The binder takes the first, and engines fail. */
  private static long repeats(NameUses query, NameChange change) {
    return query.selects().stream()
        .filter(
            columns ->
                columns.stream().filter(column -> change.isNew(column.name())).count() > 1
                    || columns.stream().filter(column -> change.isOld(column.name())).count() > 1)
        .count();
  }

  /** The renamed column stands for what it was, and its old name for nothing. */
  private record FormerNames(NameChange change, Set<String> tables) implements Inputs {
    @Override
    public String rows(Table table) {
      return table.id();
    }

    @Override
    public String column(Table table, String name) {
      if (!tables.contains(table.id())) {
        return name;
      }
      return change.isNew(name) ? change.from() : change.isOld(name) ? name + " gone" : name;
    }

    @Override
    public @Nullable BoundQuery inlined(Table table, List<String> read) {
      return null;
    }
  }
}

package grainline.diff;

import grainline.compiler.Compiled;
import grainline.compiler.view.ChangedFiles;
import grainline.compiler.view.RevisionView;
import grainline.core.Code;
import grainline.core.Digest;
import grainline.core.Phrases;
import grainline.sources.dbt.project.SeedFile;
import grainline.sql.diff.Difference;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares two versions of a CSV file. The order of rows and columns, and quoting, mean nothing.
 */
public final class Seeds {
  private Seeds() {}

  static Difference difference(
      RevisionView base, Compiled old, RevisionView head, Compiled now, ChangedFiles files) {
    Map<String, String> oldTypes = types(old);
    Map<String, String> types = types(now);
    Set<String> removed = new LinkedHashSet<>(oldTypes.keySet());
    removed.removeAll(types.keySet());
    List<String> kept = oldTypes.keySet().stream().filter(types::containsKey).toList();
    Set<String> retyped = retyped(old, now);
    if (removed.isEmpty()
        && retyped.isEmpty()
        && old.definitionHash().equals(now.definitionHash())
        && !files.contains(now.definition().node().location().file())) {
      return Difference.NONE;
    }
    List<String> before = rows(base, old, kept);
    List<String> after = rows(head, now, kept);
    Set<String> changed = new LinkedHashSet<>(retyped);
    String key = before.equals(after) ? null : key(base, old, head, now, kept);
    for (String name : key == null ? List.<String>of() : kept) {
      List<String> pair = List.of(Objects.requireNonNull(key), name);
      if (!rows(base, old, pair).equals(rows(head, now, pair))) {
        changed.add(name);
      }
    }
    return new Difference(
        key == null && !before.equals(after),
        changed,
        removed,
        before.equals(after) ? renamed(base, old, head, now, kept) : Map.of(),
        Digest.of(
            before.toString(),
            after.toString(),
            removed.toString(),
            retyped.stream().map(types::get).toList().toString()));
  }

  /** The new columns that hold what a lost one held, row by row. */
  private static Map<String, String> renamed(
      RevisionView base, Compiled old, RevisionView head, Compiled now, List<String> kept) {
    Map<String, String> renamed = new LinkedHashMap<>();
    List<String> was = new ArrayList<>(kept);
    List<String> is = new ArrayList<>(kept);
    types(old)
        .forEach(
            (lost, oldType) ->
                types(now)
                    .forEach(
                        (gained, type) -> {
                          if (!was.contains(lost)
                              && !is.contains(gained)
                              && type.equals(oldType)
                              && rows(base, old, with(was, lost))
                                  .equals(rows(head, now, with(is, gained)))) {
                            renamed.put(gained, lost);
                            was.add(lost);
                            is.add(gained);
                          }
                        }));
    return renamed;
  }

  private static List<String> with(List<String> columns, String more) {
    return Stream.concat(columns.stream(), Stream.of(more)).toList();
  }

  /** The columns of both to which column_types gives another type. */
  static Set<String> retyped(Compiled old, Compiled now) {
    Map<String, String> before = types(old);
    Set<String> retyped = new LinkedHashSet<>(before.keySet());
    Map<String, String> after = types(now);
    retyped.removeIf(
        name -> !after.containsKey(name) || Objects.equals(before.get(name), after.get(name)));
    return retyped;
  }

  /** A seed's file no longer keeps a key that a test promises. */
  static MaterializationChange repeating(Constraint.Unique key) {
    return MaterializationChange.of(
        Code.GRAIN_CHANGE,
        "now has several rows for one "
            + Phrases.and(key.columns())
            + ", against the "
            + key.reason(),
        "remove the repeated rows");
  }

  /** Such as " (2 new, 1 gone)". A row that was edited counts as both. */
  public static String counts(RevisionView base, Compiled old, RevisionView head, Compiled now) {
    List<String> kept = types(old).keySet().stream().filter(types(now)::containsKey).toList();
    Map<String, Integer> gained = new HashMap<>();
    rows(base, old, kept).forEach(row -> gained.merge(row, -1, Integer::sum));
    rows(head, now, kept).forEach(row -> gained.merge(row, 1, Integer::sum));
    return " (%s new, %s gone)"
        .formatted(
            gained.values().stream().mapToInt(count -> Math.max(count, 0)).sum(),
            gained.values().stream().mapToInt(count -> Math.max(-count, 0)).sum());
  }

  /** The first column, if it names the same rows in both files, each once. */
  private static @Nullable String key(
      RevisionView base, Compiled old, RevisionView head, Compiled now, List<String> kept) {
    List<String> first = kept.subList(0, Math.min(1, kept.size()));
    List<String> values = rows(base, old, first);
    return !first.isEmpty()
            && new HashSet<>(values).size() == values.size()
            && values.equals(rows(head, now, first))
        ? first.getFirst()
        : null;
  }

  /** The tested keys that two rows of the file share. */
  static List<Constraint.Unique> brokenKeys(RevisionView side, Compiled seed) {
    return GrainChange.keys(seed.table()).stream()
        .filter(key -> !key.columns().isEmpty() && types(seed).keySet().containsAll(key.columns()))
        .filter(
            key -> {
              List<String> values =
                  rows(side, seed, key.columns()).stream()
                      .filter(value -> !value.isEmpty())
                      .toList();
              return new HashSet<>(values).size() < values.size();
            })
        .toList();
  }

  /** The type that column_types gives each column, or "". */
  private static Map<String, String> types(Compiled seed) {
    List<String> given = SeedFile.typedColumns(seed.definition());
    Map<String, String> types = new LinkedHashMap<>();
    for (Table.Column column : seed.table().columns()) {
      types.put(
          column.name(),
          given.contains(column.name().toLowerCase(Locale.ROOT))
              ? column.type().name().toLowerCase(Locale.ROOT)
              : "");
    }
    return types;
  }

  /** The chosen fields of each row, sorted. A row that does not fit the header is kept whole. */
  private static List<String> rows(RevisionView side, Compiled seed, List<String> chosen) {
    List<String> header = List.copyOf(types(seed).keySet());
    return side.contents().cells(seed).stream()
        .map(
            fields ->
                String.join(
                    "\0",
                    fields.size() == header.size()
                        ? chosen.stream().map(name -> fields.get(header.indexOf(name))).toList()
                        : fields))
        .sorted()
        .toList();
  }
}

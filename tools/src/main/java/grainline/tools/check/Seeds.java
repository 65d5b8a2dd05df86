package grainline.tools.check;

import grainline.compiler.Compiled;
import grainline.sources.dbt.project.SeedFile;
import grainline.sources.snapshot.Digest;
import grainline.sql.diff.Difference;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Table;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Compares two versions of a CSV file. The order of rows and columns, and quoting, mean nothing.
 */
final class Seeds {
  private Seeds() {}

  static Difference difference(Side base, Compiled old, Side head, Compiled now) {
    Map<String, String> oldTypes = types(old);
    Map<String, String> types = types(now);
    Set<String> removed = new LinkedHashSet<>(oldTypes.keySet());
    removed.removeAll(types.keySet());
    List<String> kept = oldTypes.keySet().stream().filter(types::containsKey).toList();
    Set<String> retyped = new LinkedHashSet<>(kept);
    retyped.removeIf(name -> Objects.equals(oldTypes.get(name), types.get(name)));
    if (removed.isEmpty()
        && retyped.isEmpty()
        && (old.definitionHash().equals(now.definitionHash())
            ? base.hasSameText(head, old.definition().node().location().file())
            : text(base, old).equals(text(head, now)))) {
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
        Map.of(),
        Digest.of(
            before.toString(),
            after.toString(),
            removed.toString(),
            retyped.stream().map(types::get).toList().toString()));
  }

  /** Such as " (2 new, 1 gone)". A row that was edited counts as both. */
  static String counts(Side base, Compiled old, Side head, Compiled now) {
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
      Side base, Compiled old, Side head, Compiled now, List<String> kept) {
    List<String> first = kept.subList(0, Math.min(1, kept.size()));
    List<String> values = rows(base, old, first);
    return !first.isEmpty()
            && new HashSet<>(values).size() == values.size()
            && values.equals(rows(head, now, first))
        ? first.getFirst()
        : null;
  }

  /** The tested keys that two rows of the file share. */
  static List<Constraint.Unique> brokenKeys(Side side, Compiled seed) {
    return Regraining.keys(seed.table()).stream()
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
    String given = seed.definition().node().attribute("column_types");
    Map<String, String> types = new LinkedHashMap<>();
    for (Table.Column column : seed.table().columns()) {
      types.put(
          column.name(),
          List.of(given.split(", ", -1)).contains(column.name().toLowerCase(Locale.ROOT))
              ? column.type().toLowerCase(Locale.ROOT)
              : "");
    }
    return types;
  }

  private static String text(Side side, Compiled seed) {
    return side.text(seed.definition().node().location().file());
  }

  /** The chosen fields of each row, sorted. A row that does not fit the header is kept whole. */
  private static List<String> rows(Side side, Compiled seed, List<String> chosen) {
    List<String> header = List.copyOf(types(seed).keySet());
    return cells(side, seed).stream()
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

  /** The fields of each row after the header. A file that is no CSV is one field. */
  static List<List<String>> cells(Side side, Compiled seed) {
    try {
      return SeedFile.rows(
              text(side, seed), seed.definition().node().attribute("delimiter"), Integer.MAX_VALUE)
          .stream()
          .skip(1)
          .toList();
    } catch (IOException e) {
      return List.of(List.of(text(side, seed)));
    }
  }
}

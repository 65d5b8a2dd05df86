package grainline.workspace.joins;

import grainline.core.Address;
import grainline.graph.store.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One of the two tables that are to be joined, and which of its columns stand for other tables'.
 */
final class Side {
  final String table;
  final List<List<String>> keys;

  private final Tables tables;
  private final Kinship kinship;
  private final Map<String, KeyName> names = new LinkedHashMap<>();
  private final Map<String, List<String>> byOrigin = new HashMap<>();
  private final Map<String, Optional<Counterpart>> counterparts = new HashMap<>();

  /** Why a column stands for another, the weakest reason first. */
  enum Bond {
    NAME,
    ORIGIN,
    ITSELF
  }

  record Counterpart(String column, Bond bond) {}

  Side(String table, Tables tables, Kinship kinship) {
    this.table = table;
    this.tables = tables;
    this.kinship = kinship;
    this.keys = tables.keys(table).stream().filter(key -> !key.isEmpty()).toList();
    List<String> columns = new ArrayList<>(tables.columns(table));
    if (tables.outline(table).table().open()) {
      columns.addAll(kinship.columnsInUse(table));
    }
    List<String> entity = tables.entity(table);
    columns.forEach(column -> names.put(column, KeyName.of(column, entity)));
    for (String column : names.keySet()) {
      origins(column)
          .forEach(
              origin -> byOrigin.computeIfAbsent(origin, key -> new ArrayList<>()).add(column));
    }
  }

  Set<String> columns() {
    return names.keySet();
  }

  KeyName name(String column) {
    KeyName known = names.get(column);
    return known != null ? known : KeyName.of(column, tables.entity(table));
  }

  Set<String> origins(String column) {
    return kinship.origins(new Address(table, column).id());
  }

  /** Whether the table starts with it, as most start with their key. */
  boolean startsWith(String column) {
    return !tables.outline(table).table().open() && tables.columns(table).indexOf(column) == 0;
  }

  boolean isNamedWith(List<String> words) {
    return !Collections.disjoint(words, Words.of(tables.name(table)));
  }

  boolean hasKeyIn(Set<String> columns) {
    return keys.stream().anyMatch(columns::containsAll);
  }

  boolean hasSmallerKeyIn(Set<String> columns) {
    return keys.stream().anyMatch(key -> key.size() < columns.size() && columns.containsAll(key));
  }

  /** Its column that stands for one of any table. */
  Optional<Counterpart> counterpart(String other, String column) {
    return other.equals(table)
        ? Optional.of(new Counterpart(column, Bond.ITSELF))
        : counterparts.computeIfAbsent(new Address(other, column).id(), id -> find(other, column));
  }

  private Optional<Counterpart> find(String other, String column) {
    List<String> related =
        kinship.origins(new Address(other, column).id()).stream()
            .flatMap(origin -> byOrigin.getOrDefault(origin, List.of()).stream())
            .toList();
    if (related.contains(column)) {
      return Optional.of(new Counterpart(column, Bond.ORIGIN));
    }
    // The id of one table says nothing of the id of another, unless both hold the same things.
    KeyName own = names.get(column);
    if (own != null
        && (!own.bare() || lastOf(tables.entity(other)).equals(lastOf(tables.entity(table))))) {
      return Optional.of(new Counterpart(column, Bond.NAME));
    }
    List<String> words = Words.of(column);
    return related.stream()
        .min(
            Comparator.comparingLong(
                    (String each) -> -Words.of(each).stream().filter(words::contains).count())
                .thenComparingInt(each -> Words.of(each).size()))
        .map(closest -> new Counterpart(closest, Bond.ORIGIN));
  }

  private static String lastOf(List<String> words) {
    return words.isEmpty() ? "" : words.getLast();
  }
}

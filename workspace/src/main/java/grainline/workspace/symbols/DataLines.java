package grainline.workspace.symbols;

import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.sources.warehouse.Observations;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.connect.WarehouseException;
import grainline.warehouse.history.History;
import grainline.warehouse.profile.Personal;
import grainline.warehouse.sheet.Hints;
import grainline.warehouse.sheet.Row;
import grainline.warehouse.sheet.Sheet;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.index.PersonalColumns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Shows the lines of seeds and other data files without their personal values. For one thread. */
final class DataLines {
  private static final Pattern DATA =
      Pattern.compile("(?i)(?:.*/)?([^/]+)\\.(?:([ctp]sv)|json|jsonl|ndjson)");

  private final Context context;
  private final Index index;
  private @Nullable PersonalColumns personal;

  DataLines(Context context, Index index) {
    this.context = context;
    this.index = index;
  }

  static boolean isData(String path) {
    return DATA.matcher(path).matches();
  }

  /** These lines of a file that {@link #isData holds data}, masked. */
  List<CodeSearch.Line> masked(String path, String text, List<CodeSearch.Line> lines) {
    Matcher name = DATA.matcher(path);
    if (!name.matches()) {
      return lines;
    }
    List<Node> tables = tables(path, name.group(1));
    NavigableMap<Long, String> rows = new TreeMap<>();
    if (name.group(2) != null) {
      readRows(text, name.group(1), tables, rows);
    } else if (tables.stream().anyMatch(this::hasPersonalColumn)) {
      rows.put(1L, Personal.MASK);
    }
    List<CodeSearch.Line> masked = new ArrayList<>();
    for (CodeSearch.Line line : lines) {
      Map.Entry<Long, String> row = rows.floorEntry((long) line.number());
      masked.add(
          new CodeSearch.Line(
              path, line.number(), Personal.masked(row == null ? line.text() : row.getValue())));
    }
    return masked;
  }

  private boolean hasPersonalColumn(Node table) {
    return index.table(table.id()).columns().stream()
        .anyMatch(column -> personal().has(table, column.name()));
  }

  /** The seed of this file, and the tables of a data folder that are named after it. */
  private List<Node> tables(String path, String stem) {
    List<Node> tables = new ArrayList<>(index.graph().inFile(path));
    tables.removeIf(node -> node.type() != NodeType.SEED);
    index.graph().aliased(stem).stream()
        .filter(node -> !node.get(Property.STORED_AS).isEmpty())
        .forEach(tables::add);
    return tables;
  }

  /** Puts each row under its first line, if the file has a personal column. */
  private void readRows(String text, String stem, List<Node> tables, Map<Long, String> rows) {
    long last = 1;
    try (Sheet sheet = Sheet.of(text, Hints.NONE)) {
      List<String> header = sheet.header();
      List<String> names = sheet.names();
      List<Integer> hidden =
          IntStream.range(0, header.size())
              .filter(
                  i ->
                      personal().isNamed(stem, names.get(i))
                          || tables.stream()
                              .anyMatch(
                                  table ->
                                      personal().has(table, header.get(i).strip())
                                          || personal().has(table, names.get(i))))
              .boxed()
              .toList();
      for (Row row = hidden.isEmpty() ? null : sheet.next(); row != null; row = sheet.next()) {
        List<String> cells = row.cells();
        last = row.line();
        // In a row of the wrong length, a personal value may stand in any column.
        rows.put(
            last,
            row.flaw() != Row.Flaw.NONE
                ? Personal.MASK
                : IntStream.range(0, cells.size())
                    .mapToObj(
                        i -> hidden.contains(i) ? Personal.MASK : Personal.masked(cells.get(i)))
                    .collect(Collectors.joining(",")));
      }
    } catch (IOException e) {
      rows.put(last + 1, Personal.MASK);
    }
  }

  private PersonalColumns personal() {
    if (personal == null) {
      Observations observations = new Observations(context.indexed().stateFolder());
      List<StoredTable> catalog = List.of();
      Map<String, History.Kept> profiles = Map.of();
      if (observations.exist()) {
        try (History history = observations.open()) {
          catalog = history.current().map(known -> known.inventory().tables()).orElse(catalog);
          profiles = history.latest();
        } catch (WarehouseException e) {
          // The graph has nothing from a history that cannot be read, and names it as a problem.
          catalog = List.of();
        }
      }
      personal = new PersonalColumns(index, catalog, profiles);
    }
    return personal;
  }
}

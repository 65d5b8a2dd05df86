package grainline.tools.describe;

import grainline.core.Address;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.graph.store.Graph;
import grainline.sql.grain.ColumnWords;
import grainline.sql.schema.Table;
import grainline.workspace.meaning.Numbers;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Tells the columns that somebody would add up or average from keys, labels, flags and times. */
final class Measures {
  private static final Pattern LABEL =
      Pattern.compile(
          "_.*|(.*_)?(is|has|was)_.*|(date|day|week|month|year|quarter)_(of|actual|name).*"
              + "|.*id(__c)?|(.*_)?(ids|key|pk|fk|sk|code|name|title|type|status|email|url|flag|version"
              + "|date|day|week|month|mo|quarter|qtr|year|yr|at|on|from|to|time|timestamp|ts|dt|datetime"
              + "|number|no|index|rank|sequence|lat|lon|latitude|longitude|zip)(__c)?");
  private static final Pattern QUANTITY =
      Pattern.compile(
          "(.*_)?(count|cnt|ct|total|sum|avg|average|mean|median|amount|amt|qty|quantity|price|cost|fees?"
              + "|tax|rent|salary|revenue|sales|profit|margin|spend|paid|arr|mrr|acv|tcv|balance|cents|usd"
              + "|pct|percent|rate|ratio|score|duration|seconds|minutes|hours|days|users|seats|delta)(_.*)?");
  private static final Pattern COUNT =
      Pattern.compile("(count|cnt|num|n|total|sum|avg|pct)_.*|.*paid");

  private final Table table;
  private final Graph graph;
  private final Numbers numbers;
  private final Map<String, Boolean> known = new HashMap<>();

  Measures(Table table, Graph graph, Numbers numbers) {
    this.table = table;
    this.graph = graph;
    this.numbers = numbers;
  }

  /**
   * Where a column that is not known to be a measure stands in a list that is cut: identifiers
   * first, then what may be a measure, since it has no type and no label's name, then times.
   */
  static int importance(String name, boolean typed) {
    if (ColumnWords.isIdentifier(name)) {
      return 0;
    }
    return !typed && !LABEL.matcher(name).matches() ? 1 : ColumnWords.isTime(name) ? 2 : 3;
  }

  /** Whether a column is a number by its type, its formula, its name or its use, and no label. */
  boolean isMeasure(String name) {
    return known.computeIfAbsent(
        name,
        key ->
            table.columns().stream()
                .filter(column -> column.name().equals(name))
                .anyMatch(this::isMeasure));
  }

  private boolean isMeasure(Table.Column column) {
    String name = column.name();
    Address address = new Address(table.id(), name);
    return switch (column.type().family()) {
      case TEXT, DATE, TIMESTAMP, BOOLEAN, OTHER -> false;
      case INTEGER, DECIMAL, FLOAT, UNKNOWN ->
          (COUNT.matcher(name).matches() || !LABEL.matcher(name).matches())
              && (column.type().isKnown()
                  || COUNT.matcher(name).matches()
                  || QUANTITY.matcher(name).matches()
                  || numbers.isComputed(table.id(), name)
                  || graph.edgesFrom(address.id()).stream()
                      .anyMatch(
                          edge ->
                              edge.kind() == EdgeKind.AGGREGATE
                                  && graph
                                      .node(edge.to())
                                      .filter(to -> to.type() == NodeType.METRIC)
                                      .isPresent()));
    };
  }
}

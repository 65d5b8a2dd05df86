package grainline.workspace.change;

import static grainline.sql.write.SqlBuilder.NULL;
import static grainline.sql.write.SqlBuilder.cast;
import static grainline.sql.write.SqlBuilder.select;
import static grainline.sql.write.SqlBuilder.string;
import static grainline.sql.write.SqlBuilder.unionAll;

import grainline.compiler.AnalyzedQuery;
import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.core.Span;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.sql.parse.SqlParser;
import grainline.sql.schema.Table;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.Statement;
import grainline.sql.syntax.Trees;
import grainline.sql.syntax.Verbatim;
import grainline.sql.text.TableName;
import grainline.sql.write.SelectBuilder;
import grainline.sql.write.SqlBuilder;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.history.RunMessage;
import grainline.warehouse.query.Guard;
import grainline.workspace.warehouse.Trial;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Writes SQL as one revision would build it, without building anything: each changed model becomes
 * a CTE, and every other parent is read from its table in the warehouse.
 */
public final class Inliner {
  private static final int MAX_SEED_ROWS = 500;

  private final RevisionView side;
  private final Set<String> changed;
  private final Trial trial;
  private final Map<String, String> names = new HashMap<>();
  private final Ctes ctes;
  private final PrivateUses uses;

  /** The CTEs of one statement, and whether a private value was filled into any. */
  private static final class Ctes {
    final Map<String, Query> tables = new LinkedHashMap<>();
    boolean holdsValues;
  }

  /** One that fills in no private value. */
  public Inliner(RevisionView side, Set<String> changed, Trial trial) {
    this(side, changed, trial, PrivateUses.NONE);
  }

  /** Good for one statement. */
  public Inliner(RevisionView side, Set<String> changed, Trial trial, PrivateUses uses) {
    this(side, changed, trial, uses, new Ctes());
  }

  private Inliner(
      RevisionView side, Set<String> changed, Trial trial, PrivateUses uses, Ctes ctes) {
    this.ctes = ctes;
    this.uses = uses;
    this.side = side;
    this.changed = changed;
    this.trial = trial;
  }

  /** One for another revision, whose tables go into the same statement as this one's. */
  public Inliner beside(RevisionView other) {
    return new Inliner(other, changed, trial, uses, ctes);
  }

  public boolean holdsPrivateValues() {
    return ctes.holdsValues;
  }

  /** The statement, with the CTEs of all that was named so far. */
  String statement(SelectBuilder select) {
    ctes.tables.forEach(select::with);
    return trial.engine().unparser().query(select);
  }

  /** Runs the {@link #statement}. A failure does not quote the private values in it. */
  public <T> T run(SelectBuilder select, Function<String, T> query) {
    try {
      return query.apply(statement(select));
    } catch (Trial.Failure failure) {
      throw ctes.holdsValues
          ? new Trial.Failure(RunMessage.reduced(String.valueOf(failure.getMessage())))
          : failure;
    }
  }

  /** What to write in FROM for a relation. Throws {@link Trial.Failure} if it cannot be had. */
  public From table(String id) {
    return new Verbatim(name(id));
  }

  private String name(String written) {
    String id = side.revision().mirrors().getOrDefault(written, written);
    Compiled relation = Objects.requireNonNull(side.relation(id));
    Node node = relation.definition().node();
    Optional<StoredTable> stored = trial.table(node);
    // A snapshot's history cannot be computed again.
    boolean computable =
        node.type() == NodeType.SEED
            || (node.type() != NodeType.SNAPSHOT && !relation.queries().isEmpty());
    if (stored.isPresent() && (!changed.contains(id) || node.type() == NodeType.SOURCE)) {
      return stored.get().relation().sql(trial.engine());
    }
    String known = names.putIfAbsent(id, "");
    if (known != null && !known.isEmpty()) {
      return known;
    }
    if (known != null || !computable) {
      throw new Trial.Failure(
          node.name()
              + (known != null
                  ? " reads itself."
                  : stored.isPresent()
                      ? " is changed, and cannot be computed by one query."
                      : " is not in the warehouse."));
    }
    return define(
        id, node.type() == NodeType.SEED ? seed(relation, stored) : new Verbatim(model(relation)));
  }

  /** What to write in FROM for a query over this revision's relations, such as a metric's. */
  public From query(String sql) {
    Map<String, TableName> all = new HashMap<>();
    side.revision()
        .relations()
        .forEach((id, relation) -> all.put(id, relation.definition().relation()));
    return SqlBuilder.table(define("", new Verbatim(rewrite(sql, all))));
  }

  private String define(String id, Query query) {
    String name = "grainline_" + ctes.tables.size();
    ctes.tables.put(name, query);
    names.put(id, name);
    return name;
  }

  private String model(Compiled relation) {
    AnalyzedQuery query = relation.queries().getFirst();
    if (!relation.rendering().problems().isEmpty()) {
      throw new Trial.Failure(relation.definition().node().name() + " is only partly rendered.");
    }
    String sql = query.query().sql();
    String filled = uses.fill(relation, sql);
    ctes.holdsValues |= !filled.equals(sql);
    return rewrite(filled, query.tableNames());
  }

  private String rewrite(String sql, Map<String, TableName> reads) {
    List<Statement> statements = SqlParser.script(sql, trial.engine().dialect());
    if (statements.size() != 1 || !(statements.getFirst() instanceof Statement.Read read)) {
      throw new Trial.Failure("Its SQL, or a parent's, is not one query that parses.");
    }
    List<From.Named> named = new ArrayList<>();
    List<Query.With> withs = new ArrayList<>();
    Set<Span> aliased = new HashSet<>();
    Trees.walk(
        read,
        node -> {
          switch (node) {
            case From.Named table -> named.add(table);
            case From.Aliased alias -> aliased.add(alias.from().span());
            case Query.With with -> withs.add(with);
            default -> {}
          }
        });
    named.sort(Comparator.comparingInt(table -> table.span().start()));
    StringBuilder text = new StringBuilder();
    int done = read.span().start();
    for (From.Named table : named) {
      TableName written = Name.table(table.name());
      Optional<String> id =
          reads.entrySet().stream()
              .filter(
                  entry ->
                      entry.getValue().matches(written) && side.relation(entry.getKey()) != null)
              .max(Comparator.comparing(entry -> entry.getValue().equals(written)))
              .map(Map.Entry::getKey);
      if (id.isPresent()
          && withs.stream()
              .noneMatch(with -> Guard.defines(with, table, trial.engine().dialect()))) {
        Span span = Name.span(table.name());
        Name last = table.name().getLast();
        String alias =
            last.text().matches("\\w+") && !last.quoted()
                ? last.text()
                : trial.engine().quote(last.text());
        text.append(sql, done, span.start())
            .append(name(id.get()))
            .append(aliased.contains(table.span()) ? "" : " as " + alias);
        done = span.end();
      }
    }
    return text.append(sql, done, read.span().end()).toString();
  }

  /** The file's rows written out, each column in the type that the warehouse has for it. */
  private Query seed(Compiled seed, Optional<StoredTable> stored) {
    Node node = seed.definition().node();
    List<List<String>> rows = side.contents().cells(seed);
    List<String> header = seed.table().columns().stream().map(Table.Column::name).toList();
    if (rows.isEmpty()
        || rows.size() > MAX_SEED_ROWS
        || rows.stream().anyMatch(row -> row.size() != header.size())) {
      throw new Trial.Failure(
          "The seed "
              + node.name()
              + " is changed, and is not a plain CSV file of 1 to "
              + MAX_SEED_ROWS
              + " rows.");
    }
    List<SelectBuilder> arms = new ArrayList<>();
    for (List<String> row : rows) {
      SelectBuilder select = select();
      for (int i = 0; i < header.size(); i++) {
        String name = header.get(i);
        String cell = row.get(i);
        Expr value = cell.isEmpty() ? NULL : string(cell);
        stored
            .flatMap(table -> table.column(name))
            .ifPresentOrElse(
                known -> select.storedItem(cast(value, known.type()), known.name()),
                () ->
                    select.item(
                        cell.matches("-?(0|[1-9]\\d*)(\\.\\d+)?") ? new Verbatim(cell) : value,
                        name));
      }
      arms.add(select);
    }
    return unionAll(arms);
  }
}

package grainline.warehouse.query;

import grainline.core.Span;
import grainline.sql.parse.SqlParser;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.Statement;
import grainline.sql.syntax.Trees;
import grainline.sql.syntax.Verbatim;
import grainline.sql.text.Dialect;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.connect.Engine;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Passes exactly one fully parsed query that reads nothing but the warehouse's own tables. Each
 * table's name is then replaced by its full quoted name, so no search path can make the query read
 * something other than what was checked.
 */
public final class Guard {
  private static final Pattern PLAIN_SAMPLE =
      Pattern.compile(
          "(?i)(table|using\\s+)?sample[\\s\\d.,%()]*((system|bernoulli|block|reservoir|rows?|percent|repeatable|seed)[\\s\\d.,%()]*)*");

  /**
   * Finds the table that a name means. Throws {@link Refusal} if there is none that may be read.
   */
  @FunctionalInterface
  public interface Tables {
    StoredTable find(List<String> name);
  }

  /** A query that passed, as it is to be sent, and the tables that it reads. */
  public static final class Passed {
    private final String sql;
    private final List<StoredTable> tables;

    private Passed(String sql, List<StoredTable> tables) {
      this.sql = sql;
      this.tables = tables;
    }

    public String sql() {
      return sql;
    }

    public List<StoredTable> tables() {
      return tables;
    }
  }

  private final String text;
  private final Engine engine;
  private final Statement statement;

  private Guard(String text, Engine engine, Statement statement) {
    this.text = text;
    this.engine = engine;
    this.statement = statement;
  }

  /** Checks all that needs no connection. Throws {@link Refusal}. */
  public static Guard parse(String sql, Engine engine) {
    // Engines differ on which of these ends a comment, and what is hidden from one could run on
    // another.
    String text = sql.replaceAll("\r\n?", "\n");
    if (text.chars()
        .anyMatch(
            c ->
                (Character.isISOControl(c) && c != '\n' && c != '\t')
                    || c == 0x2028
                    || c == 0x2029)) {
      throw new Refusal("It holds a control character.");
    }
    List<Statement> statements = SqlParser.script(text, engine.dialect());
    if (statements.size() != 1) {
      throw new Refusal(
          statements.isEmpty()
              ? "It is empty."
              : "It holds " + statements.size() + " statements. Send one query at a time.");
    }
    Guard guard = new Guard(text, engine, statements.getFirst());
    if (guard.statement instanceof Statement.Invalid invalid) {
      long line =
          text.substring(0, Math.min(text.length(), invalid.at().start()))
                  .chars()
                  .filter(c -> c == '\n')
                  .count()
              + 1;
      throw new Refusal(
          "It is not understood, so it cannot be known to only read. Line "
              + line
              + ": "
              + invalid.reason()
              + ".");
    }
    if (!(guard.statement instanceof Statement.Read)) {
      throw new Refusal("Only a SELECT is run, and this statement may write or change settings.");
    }
    Trees.walk(guard.statement, guard::checkForm);
    return guard;
  }

  /**
   * The switches have no default, so a new kind of node does not compile until it is judged here.
   */
  private void checkForm(Record node) {
    String reason =
        switch (node) {
          case Query query ->
              switch (query) {
                case Query.Write write -> "It writes, inside a WITH clause or a subquery.";
                case Query.Select select ->
                    select.into().isEmpty() ? "" : "SELECT INTO writes a table.";
                case Query.Ordered ordered -> ordered.locks() ? "It locks rows." : "";
                case Query.Combine combine -> "";
                case Query.Values values -> "";
                case Verbatim text -> throw text.unparsed();
                case Query.With with -> "";
              };
          case From from ->
              switch (from) {
                case From.Path path ->
                    "It reads "
                        + path.path()
                        + ", which is a file and not a table of the warehouse.";
                case Verbatim text -> throw text.unparsed();
                case From.Opaque opaque ->
                    opaque.construct() + " is not understood, so it cannot be known to only read.";
                case From.Sampled sampled ->
                    PLAIN_SAMPLE.matcher(sampled.clause()).matches()
                        ? ""
                        : "'"
                            + sampled.clause()
                            + "' is not understood. Only a sample of a fixed size is.";
                case From.Named named -> "";
                case From.Function function -> "";
                case From.Derived derived -> "";
                case From.Aliased aliased -> "";
                case From.Join join -> "";
                case From.Pivot pivot -> "";
                case From.Unpivot unpivot -> "";
              };
          case Expr.Literal literal ->
              literal.kind() == Expr.Literal.Kind.PARAMETER
                      && !literal.span().of(text).matches("(?i)(current_|local|sys)\\w+.*")
                  ? "It has a parameter or variable, "
                      + literal.span().of(text)
                      + ". Write the value out."
                  : "";
          case Expr.Ref ref ->
              ref.parts().size() > 1 && ref.parts().getLast().lower().equals("nextval")
                  ? "It advances a sequence."
                  : "";
          case Expr.Operator operator -> checkOperator(operator);
          default -> "";
        };
    if (!reason.isEmpty()) {
      throw new Refusal(reason);
    }
  }

  /** SQLite reads {@code x in name} as a look-up in a table, where the tree shows a column. */
  private String checkOperator(Expr.Operator operator) {
    boolean bare =
        engine == Engine.SQLITE
            && operator.name().equals("in")
            && !operator.span().of(text).endsWith(")");
    return bare ? "Write IN with parentheses." : "";
  }

  /** Checks the functions and tables, and gives the text to send. Throws {@link Refusal}. */
  public Passed pass(AllowedFunctions functions, Tables tables) {
    List<Query.With> withs = new ArrayList<>();
    List<From.Named> named = new ArrayList<>();
    List<Name> fields = new ArrayList<>();
    Trees.walk(
        statement,
        node -> {
          switch (node) {
            case Query.With with -> withs.add(with);
            case From.Named table -> named.add(table);
            case Expr.Call call -> checkCall(call, functions);
            case Expr.Field field -> fields.add(field.name());
            case Expr.Ref ref ->
                fields.addAll(ref.parts().size() > 1 ? List.of(ref.parts().getLast()) : List.of());
            default -> {}
          }
        });
    Map<Span, StoredTable> read = new TreeMap<>(Comparator.comparingInt(Span::start));
    for (From.Named table : named) {
      if (withs.stream().noneMatch(with -> defines(with, table, engine.dialect()))) {
        read.put(
            Name.span(table.name()), tables.find(table.name().stream().map(Name::text).toList()));
      }
    }
    if (engine == Engine.POSTGRES) {
      fields.forEach(field -> checkField(field, functions, read.values()));
    }
    StringBuilder sql = new StringBuilder();
    int done = statement.span().start();
    for (Map.Entry<Span, StoredTable> table : read.entrySet()) {
      sql.append(text, done, table.getKey().start())
          .append(table.getValue().relation().sql(engine));
      done = table.getKey().end();
    }
    return new Passed(
        sql.append(text, done, statement.span().end()).toString(),
        read.values().stream().distinct().toList());
  }

  private void checkCall(Expr.Call call, AllowedFunctions functions) {
    String name =
        engine == Engine.BIGQUERY ? call.name().replaceFirst("^safe\\.", "") : call.name();
    if (!functions.allowed().contains(name)) {
      throw new Refusal(
          name
              + "() is not known to be free of side effects and outside reads. If it is, list it under warehouse.query.functions in grainline.yml.");
    }
  }

  /** PostgreSQL reads {@code x.f} as {@code f(x)} when {@code x} has no such column. */
  private static void checkField(
      Name field, AllowedFunctions functions, Collection<StoredTable> read) {
    if (functions.forbidden().contains(field.lower())
        && read.stream().allMatch(table -> table.column(field.text()).isEmpty())) {
      throw new Refusal(
          "."
              + field.text()
              + " may call the function "
              + field.lower()
              + "(). If it is an alias, choose another.");
    }
  }

  /**
   * Whether the name is one of the clause's own tables, at a place where that table can be seen.
   */
  public static boolean defines(Query.With with, From.Named table, Dialect dialect) {
    if (table.name().size() > 1) {
      return false;
    }
    String name = table.name().getFirst().in(dialect);
    for (int i = 0; i < with.tables().size(); i++) {
      Query.Cte cte = with.tables().get(i);
      int from =
          with.recursive() && cte.query() instanceof Query.Combine combine
              ? combine.left().span().end()
              : cte.query().span().end();
      if (cte.name().in(dialect).equals(name)
          && table.span().start() >= from
          && table.span().end() <= with.span().end()) {
        return true;
      }
    }
    return false;
  }
}

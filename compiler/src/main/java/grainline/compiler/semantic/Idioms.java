package grainline.compiler.semantic;

import grainline.core.Span;
import grainline.sources.semantic.Calculation;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Verbatim;
import grainline.sql.text.Dialect;
import grainline.sql.text.TimeUnit;
import grainline.sql.write.DialectFunctions;
import grainline.sql.write.Quoting;
import grainline.sql.write.Unparser;
import java.math.BigDecimal;
import java.util.Locale;

/** Puts {@link DialectFunctions} around the SQL of a metric's formulas, which is text. */
public record Idioms(Dialect dialect) {

  /**
   * The start of the period that a time lies in, comparable with any other. Weeks start on Monday.
   */
  public String cut(TimeUnit unit, String time) {
    return sql(functions().truncate(unit, functions().comparable(new Verbatim(time))));
  }

  /** The same in the time's own type, which the conditions that users write rely on. */
  public String cutInOwnType(TimeUnit unit, String time) {
    return sql(functions().truncate(unit, new Verbatim(time)));
  }

  /** The time that lies a window earlier. */
  public String before(String time, Calculation.Window window) {
    return sql(functions().shift(new Verbatim(time), -window.count(), window.unit()));
  }

  /** The time that lies a window later. */
  public String after(String time, Calculation.Window window) {
    return sql(functions().shift(new Verbatim(time), window.count(), window.unit()));
  }

  /** The time that lies as many days after {@code time} as {@code to} does after {@code from}. */
  public String plusDaysBetween(String time, String from, String to) {
    return sql(
        functions().plusDaysBetween(new Verbatim(time), new Verbatim(from), new Verbatim(to)));
  }

  /** A division that neither rounds nor fails on zero. */
  public String divide(String numerator, String denominator) {
    return sql(DialectFunctions.divide(new Verbatim(numerator), new Verbatim(denominator)));
  }

  /** An aggregate of {@link Calculation.Simple}, with {@code $} for its value. */
  public String aggregate(String function) {
    String[] words = function.split(" ", 2);
    return switch (words[0]) {
      case "" -> "$";
      case "sum", "count", "avg", "min", "max" -> function + "($)";
      case "count_distinct" -> "count(distinct $)";
      case "sum_boolean" -> "sum(case when $ then 1 else 0 end)";
      case "median" -> percentile("percentile_cont", "0.5");
      case "percentile_cont", "percentile_disc", "approx_percentile" ->
          percentile(words[0], words.length > 1 ? words[1] : "");
      default -> throw new Refused("the aggregation '" + function + "' is not known");
    };
  }

  private String percentile(String function, String fraction) {
    if (!fraction.matches("[01]|[01]?\\.\\d+")) {
      throw new Refused("a percentile needs a fraction from 0 to 1");
    }
    Expr value = new Verbatim("$");
    return sql(
        function.equals("approx_percentile")
            ? functions().approximatePercentile(value, new BigDecimal(fraction))
            : functions()
                .percentile(function, value, new BigDecimal(fraction))
                .orElseThrow(
                    () ->
                        new Refused(
                            dialect.label()
                                + " has no exact percentile as an aggregate; set use_approximate_percentile")));
  }

  private DialectFunctions functions() {
    return new DialectFunctions(dialect);
  }

  public String sql(Expr expression) {
    return Unparser.of(dialect).expression(expression);
  }

  /** A name as an alias, quoted if it has to be. */
  public Name name(String written) {
    String name = written.replace('.', '_');
    // A word that needs no quotes stands as it is written, and the engine folds its case.
    boolean bare = Quoting.isPlain(name.toLowerCase(Locale.ROOT));
    return new Name(name, !name.matches("\\w+"), bare ? new Span(0, name.length()) : Span.NONE);
  }
}

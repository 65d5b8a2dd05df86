package grainline.sources.dbt.render;

import grainline.core.Code;
import grainline.core.SourceMap;
import grainline.core.Span;
import grainline.jinja.library.Operations;
import grainline.jinja.syntax.Evaluation;
import grainline.jinja.syntax.Rendered;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Symbols;
import grainline.sources.dbt.project.Variables;
import grainline.sql.SqlAnalyzer;
import grainline.sql.parse.Places;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import grainline.sql.text.Placeholder;
import grainline.sql.text.SqlException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Settles the symbols in rendered SQL. One in a table's name becomes its value, one that stands for
 * a constant stays, and one that stands for other SQL is a gap.
 */
final class PrivateSql {
  private static final Pattern CONSTANT =
      Pattern.compile("(?i)\\s*([-+]?\\d+(\\.\\d*)?(e[-+]?\\d+)?|true|false)\\s*");
  private static final Pattern QUOTED = Pattern.compile("\\s*'[^'\\\\]*'\\s*");

  private final Pass pass;
  private final Variables variables;
  private final Symbols symbols;
  private final Dialect dialect;

  private PrivateSql(Pass pass) {
    this.pass = pass;
    variables = pass.project().variables();
    symbols = variables.symbols();
    dialect = pass.project().target().dialect();
  }

  /** The evaluation of a pass, in which private values steer and do not show. */
  static Evaluation evaluation(Pass pass) {
    PrivateSql sql = new PrivateSql(pass);
    Operations operations =
        new Operations(
            sql.symbols,
            symbol ->
                pass.unknown(
                    Code.PRIVATE_VALUE, Variables.whyWithheld(symbol), Variables.howToDeclare()));
    pass.lookups().watch(operations);
    return new Evaluation(pass, operations, sql::settle);
  }

  private Rendered settle(Rendered rendered) {
    String sql = rendered.text();
    List<MatchResult> found = symbols.in(sql);
    if (found.isEmpty() || pass.isParsing()) {
      return rendered;
    }
    pass.evaluation().operations().expectSymbols();
    Places places = new Places(sql, dialect);
    Set<String> naming = inTableNames(sql, found, places);
    StringBuilder out = new StringBuilder();
    SourceMap map = rendered.map();
    int done = 0;
    for (MatchResult symbol : found) {
      Places.Place place = places.of(new Span(symbol.start(), symbol.end()));
      out.append(sql, done, symbol.start());
      String text = written(symbol.group(), place, naming.contains(symbol.group()));
      // After a bracket or a colon, a parameter's own colon would read as a slice or a cast.
      boolean crowded = symbol.start() > 0 && "[:".indexOf(sql.charAt(symbol.start() - 1)) >= 0;
      text = crowded && text.startsWith(":") ? "(" + text + ")" : text;
      map = map.replaced(new Span(0, symbol.group().length()).moved(out.length()), text.length());
      out.append(text);
      done = symbol.end();
    }
    return new Rendered(out.append(sql, done, sql.length()).toString(), map);
  }

  private String written(String symbol, Places.Place place, boolean namesTable) {
    Object known = symbols.peek(symbol);
    String value = known == null ? "" : Printer.text(known);
    return switch (place) {
      case COMMENT -> symbol;
      // With a quote in it, it may close the string and go on as SQL.
      case STRING -> value.contains("'") ? gap(symbol) : symbol;
      case QUALIFIER -> namesTable ? variables.name(symbol) : symbol;
      case VALUE, POSITION, NAME -> {
        String name = namesTable ? variables.name(symbol) : symbol;
        if (!name.equals(symbol) || (namesTable && place == Places.Place.NAME)) {
          yield name;
        }
        if (place == Places.Place.VALUE && CONSTANT.matcher(value).matches()) {
          yield ":" + symbol;
        }
        yield place != Places.Place.NAME && QUOTED.matcher(value).matches()
            ? "'" + symbol + "'"
            : gap(symbol) + (place == Places.Place.NAME ? "" : " /* " + symbol + " */");
      }
    };
  }

  private String gap(String symbol) {
    pass.unknown(
            Code.PRIVATE_VALUE,
            "a part of the SQL is the private value " + symbol,
            Variables.howToDeclare())
        .use();
    return Placeholder.UNKNOWN;
  }

  /** The symbols that the SQL makes a part of the name of a table that it reads. */
  private Set<String> inTableNames(String sql, List<MatchResult> found, Places places) {
    List<String> unquoted =
        found.stream()
            .filter(
                symbol ->
                    switch (places.of(new Span(symbol.start(), symbol.end()))) {
                      case COMMENT, STRING -> false;
                      case VALUE, POSITION, QUALIFIER, NAME -> true;
                    })
            .map(MatchResult::group)
            .toList();
    Set<String> naming = new HashSet<>();
    if (unquoted.isEmpty()) {
      return naming;
    }
    try {
      SqlAnalyzer.analyze(
          sql,
          dialect,
          table -> {
            String name = table.toString().toLowerCase(Locale.ROOT);
            unquoted.stream()
                .filter(symbol -> name.contains(symbol.toLowerCase(Locale.ROOT)))
                .forEach(naming::add);
            return Table.unknown(name);
          });
    } catch (SqlException e) {
      // No name is known to be a table's, and the analysis reports the error.
      return Set.of();
    }
    return naming;
  }
}

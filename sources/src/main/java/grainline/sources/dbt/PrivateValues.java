package grainline.sources.dbt;

import grainline.core.Span;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Symbols;
import grainline.sources.Definition;
import grainline.sql.parse.Places;
import grainline.sql.text.Placeholder;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;

/**
 * The values behind the symbols in a definition's SQL, which must not be shown or stored. A symbol
 * in a comment has none, and neither has a secret or a value that this reading was not given.
 */
public final class PrivateValues {
  private final Definition definition;
  private final Symbols symbols;

  public PrivateValues(Definition definition) {
    this.definition = definition;
    symbols =
        definition.body() instanceof ModelBody body
            ? body.loaded().project().variables().symbols()
            : new Symbols(question -> false);
  }

  /** The value of each symbol in a text, or "" for one that has none. */
  public List<String> in(String sql) {
    return inCode(sql).stream()
        .map(symbol -> Printer.text(Objects.requireNonNullElse(symbols.peek(symbol.group()), "")))
        .toList();
  }

  /** The SQL as dbt would run it, or empty if one of its symbols has no value. */
  public Optional<String> fill(String sql) {
    if (!sql.contains(Placeholder.PRIVATE)) {
      return Optional.of(sql);
    }
    if (!(definition.body() instanceof ModelBody)) {
      return Optional.empty();
    }
    Places places = new Places(sql, definition.dialect());
    StringBuilder out = new StringBuilder();
    int done = 0;
    for (MatchResult symbol : inCode(sql)) {
      Object known = symbols.peek(symbol.group());
      if (known == null) {
        return Optional.empty();
      }
      String value = Printer.text(known);
      boolean quoted = places.of(span(symbol)) == Places.Place.STRING;
      // A number was written as a parameter, and a value with quotes of its own as a string.
      boolean parameter = !quoted && sql.startsWith(":", symbol.start() - 1);
      int quotes = quoted && value.contains("'") ? 1 : 0;
      out.append(sql, done, symbol.start() - (parameter ? 1 : quotes)).append(value);
      done = symbol.end() + quotes;
    }
    return Optional.of(out.append(sql, done, sql.length()).toString());
  }

  private List<MatchResult> inCode(String sql) {
    List<MatchResult> found = symbols.in(sql);
    if (found.isEmpty()) {
      return found;
    }
    Places places = new Places(sql, definition.dialect());
    return found.stream()
        .filter(symbol -> places.of(span(symbol)) != Places.Place.COMMENT)
        .toList();
  }

  private static Span span(MatchResult symbol) {
    return new Span(symbol.start(), symbol.end());
  }
}

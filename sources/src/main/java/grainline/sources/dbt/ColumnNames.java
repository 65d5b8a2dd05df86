package grainline.sources.dbt;

import grainline.sql.SqlAnalyzer;
import grainline.sql.lineage.ColumnUse;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import grainline.sql.text.Placeholder;
import grainline.sql.text.SqlException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the column names that tests and configuration give. */
final class ColumnNames {
  private static final Pattern JOINED =
      Pattern.compile("(?is)\\(?\\s*(?:concat(?:_ws)?\\s*\\((.*)\\)|(.*\\|\\|.*?))\\s*\\)?");

  /** Thousands of models may share one predicate. */
  private static final Map<List<Object>, List<String>> PARSED = new ConcurrentHashMap<>();

  private static final int MAX_PARSED = 10_000;

  private ColumnNames() {}

  /** The normalized name, or null if the text is an expression or a private value. */
  static @Nullable String of(String written, Dialect dialect) {
    String text = written.strip();
    if (isPrivate(text)) {
      return null;
    }
    if (text.length() > 2
        && "\"`".indexOf(text.charAt(0)) >= 0
        && text.indexOf(text.charAt(0), 1) == text.length() - 1) {
      return dialect.normalize(text.substring(1, text.length() - 1), true);
    }
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c != '_' && c != '$' && !Character.isLetterOrDigit(c)) {
        return null;
      }
    }
    return text.isEmpty() ? null : dialect.normalize(text, false);
  }

  /** Whether the symbol of a private value stands for the name or a part of it. */
  static boolean isPrivate(String name) {
    return name.toLowerCase(Locale.ROOT).contains(Placeholder.PRIVATE);
  }

  /** The columns that an expression or a list of them names, or none if it does not parse. */
  static List<String> in(String expressions, Dialect dialect) {
    String name = of(expressions, dialect);
    if (name != null || expressions.isBlank()) {
      return name == null ? List.of() : List.of(name);
    }
    if (PARSED.size() > MAX_PARSED) {
      PARSED.clear();
    }
    return PARSED.computeIfAbsent(
        List.of(expressions, dialect), key -> parsed(expressions, dialect));
  }

  private static List<String> parsed(String expressions, Dialect dialect) {
    try {
      String sql =
          expressions
              .replaceAll("(?i)\\bdbt_internal_(dest|source)\\.|(?s)\\{\\{.*?}}\\.", "")
              .replaceAll("(?s)\\{\\{.*?}}", "null");
      return SqlAnalyzer.analyze(
              "select 1 from t order by " + sql, dialect, table -> Table.unknown(table.table()))
          .lineage()
          .mentions()
          .stream()
          .filter(use -> use.table().equals("t"))
          .map(ColumnUse::column)
          .filter(column -> !isPrivate(column))
          .distinct()
          .toList();
    } catch (SqlException e) {
      return List.of();
    }
  }

  /** All of the names, or none if any is an expression. */
  static List<String> all(List<String> written, Dialect dialect) {
    List<String> names = new ArrayList<>();
    for (String text : written) {
      String name = of(text, dialect);
      if (name == null) {
        return List.of();
      }
      names.add(name);
    }
    return names;
  }

  /**
   * The column, or the columns of a concatenation such as {@code a || '-' || b}. Where that is
   * unique, so are they together.
   */
  static List<String> ofKey(String written, Dialect dialect) {
    String name = of(written, dialect);
    if (name != null) {
      return List.of(name);
    }
    Matcher joined = JOINED.matcher(written.strip());
    if (!joined.matches()) {
      return List.of();
    }
    String parts =
        Objects.requireNonNullElse(joined.group(1), joined.group(2))
            .replaceAll("'[^']*'|::\\s*\\w+", "");
    return all(
        Arrays.stream(parts.split(",|\\|\\|", -1)).filter(part -> !part.isBlank()).toList(),
        dialect);
  }
}

package grainline.sql.edit;

import grainline.core.Replacement;
import grainline.core.Span;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Name;
import grainline.sql.text.Dialect;
import grainline.sql.write.Feature;
import grainline.sql.write.Quoting;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A query's text, and the way in which it writes things, for edits to follow. */
record SqlText(String text, Dialect dialect) {
  private static final Pattern SELECT = Pattern.compile("(?im)^\\s*(select|from)\\b");

  String of(Span span) {
    return span.of(text);
  }

  /** Keywords in the letter case that the query has its own in. */
  String keyword(String words) {
    Matcher first = SELECT.matcher(text);
    return first.find() && Character.isUpperCase(first.group(1).charAt(1))
        ? words.toUpperCase(Locale.ROOT)
        : words;
  }

  /** Whether its dialect is known to have some syntax. */
  boolean has(Feature feature) {
    return dialect != Dialect.ANSI && feature.isIn(dialect);
  }

  /** What follows a star to leave a list of columns out. */
  String exclusion(String list) {
    boolean except = Set.of(Dialect.BIGQUERY, Dialect.DATABRICKS, Dialect.SPARK).contains(dialect);
    return keyword(except ? " except (" : " exclude (") + list + ")";
  }

  /** Edits that make a condition ask for more. */
  List<Replacement> and(Expr condition, String more) {
    Span span = condition.span();
    String added = keyword(" and ") + more;
    return condition instanceof Expr.Operator operator && operator.name().equals("or")
        ? List.of(
            Replacement.insert(span.start(), "("), Replacement.insert(span.end(), ")" + added))
        : List.of(Replacement.insert(span.end(), added));
  }

  /** A name without its quotes. */
  static Span inside(Name name) {
    return name.quoted() ? new Span(name.span().start() + 1, name.span().end() - 1) : name.span();
  }

  /** The quote that a name is written in, or "". */
  String quote(Name name) {
    return name.quoted() ? text.substring(name.span().start(), name.span().start() + 1) : "";
  }

  /** A column under the last part of its qualifier, if it has one. */
  String column(List<String> qualifier, String written) {
    return qualifier.isEmpty() ? written : name(qualifier.getLast()) + "." + written;
  }

  /** A name that the binder has folded, in quotes only if this dialect needs them. */
  String name(String folded) {
    return folded.matches("[a-z_][a-z0-9_]*") && !Reserved.isReserved(folded, dialect)
        ? folded
        : Quoting.column(folded, dialect);
  }

  /**
   * A line break and the indent of the line that an offset is in, or a space if text precedes it.
   */
  String breakBefore(int offset) {
    String lead = text.substring(text.lastIndexOf('\n', offset - 1) + 1, offset);
    return lead.isBlank() ? "\n" + lead : " ";
  }

  /** The offset of the last character before another that is not white space. */
  int previous(int offset) {
    return text.substring(0, offset).stripTrailing().length() - 1;
  }

  /** The offset of the first character from an offset on that is not white space. */
  int next(int offset) {
    return text.length() - text.substring(offset).stripLeading().length();
  }

  boolean is(int offset, char wanted) {
    return offset >= 0 && offset < text.length() && text.charAt(offset) == wanted;
  }
}

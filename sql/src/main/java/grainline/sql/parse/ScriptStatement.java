package grainline.sql.parse;

import grainline.sql.text.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What one statement of a script does to the data.
 *
 * @param target the table or routine that it acts on, if it names one
 * @param names whatever in it could be the name of a table that it reads
 * @param words its identifiers and keywords, in lower case
 * @param positional whether it inserts rows without naming the columns
 * @param text the statement without comments, and with uniform spacing and case
 */
public record ScriptStatement(
    ScriptStatement.Action action,
    @Nullable TableName target,
    List<TableName> names,
    List<String> words,
    boolean positional,
    String text) {
  private static final Pattern STAR =
      Pattern.compile("(select|distinct|,) \\*|\\.\\*|(\\(| as |^insert \\S+ \\S+ )from ");

  private static final Pattern CONFIGURES =
      Pattern.compile(
          "(set|unset|reset|use|alter session|(create|drop)( or replace| all)? row access)\\b");

  /** The kinds of effect. */
  public enum Action {
    /** It changes no row and no value, as with a grant, a comment or an index. */
    NONE,
    /** It is a query. */
    READ,
    /** It only removes rows of the target. */
    DELETE,
    /** It may add rows to the target, or change their values. */
    WRITE,
    /** It creates or drops the target, a function or procedure. */
    DEFINE,
    /** It may do anything, as with a procedure call or a session setting. */
    UNKNOWN
  }

  public boolean writes() {
    return action == Action.DELETE || action == Action.WRITE;
  }

  /** The same, taken to do anything. */
  public ScriptStatement unknown() {
    return new ScriptStatement(Action.UNKNOWN, null, names, words, positional, text);
  }

  /** Whether it may use one of these columns, by name or through a star. */
  public boolean mayUse(Set<String> columns) {
    return !columns.isEmpty()
        && (columns.contains("*")
            || STAR.matcher(text).find()
            || columns.stream()
                .anyMatch(column -> words.contains(column.toLowerCase(Locale.ROOT))));
  }

  public boolean addsColumn() {
    return action == Action.WRITE && words.getFirst().equals("alter") && words.contains("add");
  }

  /** Whether it changes the rows of this table. */
  public boolean writes(TableName table) {
    return writes() && target != null && target.matches(table);
  }

  /** Whether it may leave the table with rows that the table's own query did not give. */
  public boolean mayRewrite(TableName table) {
    return action == Action.UNKNOWN
        ? mayWriteAnywhere() && names.stream().anyMatch(table::matches)
        : action == Action.WRITE && writes(table);
  }

  /** Whether it is not understood, and is no setting of the session or policy that hides rows. */
  public boolean mayWriteAnywhere() {
    return action == Action.UNKNOWN && !CONFIGURES.matcher(text).lookingAt();
  }
}

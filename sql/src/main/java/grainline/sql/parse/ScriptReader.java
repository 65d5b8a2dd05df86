package grainline.sql.parse;

import grainline.sql.parse.ScriptStatement.Action;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Statement;
import grainline.sql.text.Dialect;
import grainline.sql.text.Placeholder;
import grainline.sql.text.TableName;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Classifies the statements of a script, such as a dbt hook, by their effect on data. Only what is
 * listed here as harmless is taken to be.
 */
public final class ScriptReader {
  private static final Pattern HARMLESS =
      Pattern.compile(
          "(grant|revoke|deny|comment|analy[sz]e|vacuum|optimize|reindex|cluster|checkpoint|begin"
              + "|start|commit|end|show|describe|desc|explain|cache|uncache|lock|install|unload"
              + "|export|refresh table|use (warehouse|role)|alter (warehouse|index|default)"
              + "|(create|drop) (unique |clustered |search )?index"
              + "|create (or replace )?(schema|database|role|statistics|tag)"
              + "|call (\\S+ \\. )*alter_(table|view)_properties"
              + "|copy (into ''|into @|.* to ''))"
              + "( .*)?");

  private static final Pattern SETS =
      Pattern.compile("(alter session )?(set|unset|reset|pragma) (session |local )?");

  /** Session settings that only label a query, or limit or plan its work. */
  private static final Pattern HARMLESS_SETTING =
      Pattern.compile(
          "query_(tag|group|max_\\w+)|threads|\\w*timeout\\w*|\\w*_mem|memory_limit|wlm_\\w+|use_cached_result|enable_(\\w*(join|scan|agg|sort)|nestloop|result_cache\\w*)");

  /** Statements that act on more tables than the first that they name. */
  private static final Pattern SEVERAL_TARGETS =
      Pattern.compile(
          ".*(\\( (delete|update|insert|merge) | append from | swap with | exchange partition ).*|insert (overwrite )?(all|first) .*|alter .* rename to .*");

  /** What may follow the table's name in an ALTER that leaves its rows and values alone. */
  private static final Pattern HARMLESS_ALTER =
      Pattern.compile(
          "(owner to|cluster by|replica identity|set (\\(|tablespace|(un)?logged|change_tracking|\\w*_in_days)|(suspend|resume) recluster|add search optimization"
              + "|(add|drop) (constraint|primary|foreign|unique)"
              + "|alter (compound )?(sortkey|distkey|diststyle)"
              + "|execute (optimize|expire_snapshots|remove_orphan_files)"
              + "|((alter|modify) (column )?\\S+ )?(comment|encode|set statistics|(set|drop) not null"
              + "|(set|unset) (tblproperties|properties|tags?|comment|authorization)"
              + "|set options(?!.*expiration)))( .*)?");

  private static final String EXISTS = "( if( not)? exists)?";
  private static final String TABLE = "(table|(materialized )?view)" + EXISTS;
  private static final Pattern ALTER = Pattern.compile("alter " + TABLE + " ");
  private static final Pattern REMOVES =
      Pattern.compile("(truncate( table)?" + EXISTS + "( only)?|drop " + TABLE + ") ");
  private static final Pattern LOADS =
      Pattern.compile(
          "(copy( into)?|refresh materialized view|(insert|merge)( overwrite)?( into| table)?"
              + "|update|delete( from)?|create( or replace)?( \\w+)? "
              + TABLE
              + ") ");
  private static final Pattern DEFINES =
      Pattern.compile(
          "(create|drop)( or replace)?( (temp|temporary|secure|table|aggregate|external))*"
              + " (function|macro|procedure)"
              + EXISTS
              + " ");
  private static final Set<String> TIGHT_AFTER = Set.of("(", ".");
  private static final Set<String> TIGHT_BEFORE = Set.of(")", ".", ",");
  private static final Set<String> BEFORE_TABLE = Set.of("from", "join", "using");
  private static final Pattern DOTTED =
      Pattern.compile("(?<![\\w\"`-])[\\w\"`-]++(\\.[\\w\"`-]++)+");

  private final List<Token> tokens;
  private final String source;

  /** One word for each token, so that a match's length in words is a position among the tokens. */
  private final String shape;

  private ScriptReader(List<Token> tokens, String source) {
    this.tokens = tokens;
    this.source = source;
    shape =
        String.join(
            " ", tokens.stream().map(token -> token.key().isEmpty() ? "''" : token.key()).toList());
  }

  public static List<ScriptStatement> read(String script, Dialect dialect) {
    List<Token> all = Lexer.read(script, dialect);
    List<ScriptStatement> statements = new ArrayList<>();
    int at = 0;
    for (Statement parsed : SqlParser.script(script, dialect)) {
      while (at < all.size() - 1 && all.get(at).key().equals(";")) {
        at++;
      }
      int first = at;
      while (at < all.size() - 1 && all.get(at).start() < parsed.span().end()) {
        at++;
      }
      if (at > first) {
        statements.add(new ScriptReader(all.subList(first, at), script).classify(parsed));
      }
    }
    return statements;
  }

  /** The definition of a routine that has this body. */
  public static ScriptStatement routine(TableName name, String body, Dialect dialect) {
    return of(body, dialect).as(Action.DEFINE, name);
  }

  private static ScriptReader of(String sql, Dialect dialect) {
    List<Token> all = Lexer.read(sql, dialect);
    return new ScriptReader(all.subList(0, all.size() - 1), sql);
  }

  /** The tokens of any SQL, even if it does not parse, with words in lower case. */
  public static List<String> tokens(String sql, Dialect dialect) {
    return of(sql, dialect).texts();
  }

  private List<String> texts() {
    return tokens.stream()
        .map(token -> token.key().isEmpty() ? token.span().of(source) : token.key())
        .toList();
  }

  private String text() {
    List<String> texts = texts();
    StringBuilder text = new StringBuilder();
    for (int at = 0; at < texts.size(); at++) {
      boolean tight =
          at == 0
              || TIGHT_AFTER.contains(texts.get(at - 1))
              || TIGHT_BEFORE.contains(texts.get(at));
      text.append(tight ? "" : " ").append(texts.get(at));
    }
    return text.toString();
  }

  private ScriptStatement classify(Statement parsed) {
    if (SEVERAL_TARGETS.matcher(shape).matches() && !shape.startsWith("create ")) {
      return as(Action.UNKNOWN, null);
    }
    return switch (parsed) {
      // With no table to read, a query can only be there for what its functions do.
      case Statement.Read read ->
          as(
              (!shape.contains("from ") && shape.contains("("))
                      || shape.startsWith(Placeholder.UNKNOWN)
                  ? Action.UNKNOWN
                  : Action.READ,
              null);
      case Statement.Create create -> as(Action.WRITE, Name.table(create.name()));
      case Statement.Insert insert ->
          as(
              Action.WRITE,
              Name.table(insert.table()),
              insert.columns().isEmpty() && !insert.byName());
      case Statement.Change change ->
          as(
              change.actions().stream().allMatch(ScriptReader::deletes)
                  ? Action.DELETE
                  : Action.WRITE,
              Name.table(change.table()));
      default -> byFirstWords();
    };
  }

  private static boolean deletes(Statement.Action action) {
    return !action.inserts() && action.copied() == null && action.assignments().isEmpty();
  }

  private ScriptStatement byFirstWords() {
    if (HARMLESS.matcher(shape).matches()) {
      int on = tokens.stream().map(Token::key).toList().indexOf("on");
      return as(Action.NONE, on >= 0 && shape.contains(" index ") ? nameAt(on + 1) : null);
    }
    if (after(SETS) > 0) {
      return as(setsOnlyHarmless(after(SETS)) ? Action.NONE : Action.UNKNOWN, null);
    }
    int altered = after(ALTER);
    if (altered > 0) {

      return as(
          clauses(nameEnd(altered)).stream().allMatch(HARMLESS_ALTER.asMatchPredicate())
              ? Action.NONE
              : Action.WRITE,
          nameAt(altered));
    }
    if (after(DEFINES) > 0) {
      return as(Action.DEFINE, nameAt(after(DEFINES)));
    }
    if (after(REMOVES) > 0) {
      return as(Action.DELETE, shape.contains(",") ? null : nameAt(after(REMOVES)));
    }
    return after(LOADS) > 0 ? as(Action.WRITE, nameAt(after(LOADS))) : as(Action.UNKNOWN, null);
  }

  /** One statement may set several. */
  private boolean setsOnlyHarmless(int first) {
    return IntStream.range(first, tokens.size())
        .filter(
            at ->
                at == first
                    || tokens.get(at - 1).key().equals(",")
                    || (at + 1 < tokens.size() && tokens.get(at + 1).key().equals("=")))
        .allMatch(at -> HARMLESS_SETTING.matcher(tokens.get(at).key()).matches());
  }

  /** The actions of an ALTER. Commas part them, but not in brackets or in a list of pairs. */
  private List<String> clauses(int start) {
    List<String> clauses = new ArrayList<>();
    int from = start;
    int depth = 0;
    for (int at = start; at <= tokens.size(); at++) {
      String key = at < tokens.size() ? tokens.get(at).key() : "";
      depth += key.equals("(") || key.equals("[") ? 1 : key.equals(")") || key.equals("]") ? -1 : 0;
      boolean pair =
          key.equals(",")
              && nameEnd(at + 1) < tokens.size()
              && tokens.get(nameEnd(at + 1)).key().equals("=");
      if (at == tokens.size() || (key.equals(",") && depth == 0 && !pair)) {
        clauses.add(new ScriptReader(tokens.subList(from, at), source).shape);
        from = at + 1;
      }
    }
    return clauses;
  }

  /** The position of the token after these first words, or 0 if it starts otherwise. */
  private int after(Pattern start) {
    Matcher words = start.matcher(shape);
    return words.lookingAt() ? (int) words.group().chars().filter(c -> c == ' ').count() : 0;
  }

  private ScriptStatement as(Action action, @Nullable TableName target) {
    return as(action, target, false);
  }

  private ScriptStatement as(Action action, @Nullable TableName target, boolean positional) {
    boolean needsTarget = action != Action.NONE && action != Action.READ;
    boolean known = target != null && !target.toString().contains(Placeholder.UNKNOWN);
    return new ScriptStatement(
        needsTarget && !known ? Action.UNKNOWN : action,
        known ? target : null,
        names(),
        tokens.stream()
            .filter(Token::isName)
            .map(token -> token.text().toLowerCase(Locale.ROOT))
            .distinct()
            .toList(),
        positional,
        text());
  }

  private List<TableName> names() {
    Set<TableName> names = new LinkedHashSet<>();
    for (int at = 0; at < tokens.size(); at = Math.max(at + 1, nameEnd(at))) {
      Token token = tokens.get(at);
      TableName name = nameAt(at);
      if (name != null
          && (name.parts().size() > 1
              || (at > 0 && BEFORE_TABLE.contains(tokens.get(at - 1).key())))) {
        names.add(name);
      } else if (token.kind() == Token.Kind.STRING) {
        // Procedures take tables by name, and a routine's body is a string.
        DOTTED
            .matcher(token.text())
            .results()
            .forEach(match -> names.add(dotted(match.group().replaceAll("[\"`]", ""))));
      }
    }
    return List.copyOf(names);
  }

  private int nameEnd(int start) {
    int end = start;
    while (end < tokens.size() && tokens.get(end).isName()) {
      if (++end == tokens.size() || !tokens.get(end).key().equals(".")) {
        break;
      }
      end++;
    }
    return end;
  }

  private @Nullable TableName nameAt(int start) {
    List<Token> parts = tokens.subList(start, nameEnd(start));
    return parts.isEmpty()
        ? null
        : dotted(String.join(".", parts.stream().filter(Token::isName).map(Token::text).toList()));
  }

  private static TableName dotted(String name) {
    return TableName.of(name.split("\\.", -1));
  }
}

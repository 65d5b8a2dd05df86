package grainline.sql.parse;

import grainline.core.Span;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.SemanticView;
import grainline.sql.text.Dialect;
import grainline.sql.text.SqlException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Parses Snowflake's semantic views, and the queries of them. */
public final class SemanticViewParser {
  private static final Set<String> MEMBERS = Set.of("facts", "dimensions", "metrics");

  private final Grammar grammar;
  private final Cursor in;

  private SemanticViewParser(String text) {
    grammar = new Grammar(text, Dialect.SNOWFLAKE);
    in = grammar.in;
  }

  /** The statement, or only its clauses from TABLES on. Throws {@link SqlException}. */
  public static SemanticView definition(String text) {
    return new SemanticViewParser(text).view();
  }

  /** Each {@code SEMANTIC_VIEW(...)} in some SQL that parses. */
  public static List<SemanticView.Query> queries(String text) {
    SemanticViewParser parser = new SemanticViewParser(text);
    List<SemanticView.Query> found = new ArrayList<>();
    try {
      while (parser.in.peek().kind() != Token.Kind.END) {
        if (parser.in.is("semantic_view", "(")) {
          found.add(parser.query());
        } else {
          parser.in.next();
        }
      }
    } catch (SqlException e) {
      // The rest stays as it is written, and is reported when the statement is analyzed.
      return found;
    }
    return found;
  }

  private SemanticView.Query query() {
    int start = in.start();
    in.next();
    in.expect("(");
    List<Name> view = grammar.words.tableName();
    Map<String, List<String>> parts = new HashMap<>();
    boolean plain = true;
    while (!in.take(")")) {
      if (!MEMBERS.contains(in.key()) && !in.is("where")) {
        throw in.expected("METRICS, DIMENSIONS, FACTS or WHERE");
      }
      List<String> items = parts.computeIfAbsent(in.next().key(), key -> new ArrayList<>());
      do {
        int item = in.start();
        grammar.expression();
        items.add(in.textFrom(item));
        if (in.take("as")
            || (in.peek().isName() && !MEMBERS.contains(in.key()) && !in.is("where"))) {
          plain = false;
          in.next();
        }
      } while (in.take(","));
    }
    return new SemanticView.Query(
        view,
        parts.getOrDefault("metrics", List.of()),
        parts.getOrDefault("dimensions", List.of()),
        parts.getOrDefault("where", List.of()),
        plain && !parts.containsKey("facts"),
        in.from(start));
  }

  private SemanticView view() {
    List<Name> name = List.of();
    if (in.take("create")) {
      while (!in.take("semantic", "view")) {
        in.name();
      }
      in.take("if", "not", "exists");
      name = grammar.words.tableName();
    }
    in.expect("tables");
    List<SemanticView.Table> tables = list(this::table);
    List<SemanticView.Relationship> relationships = new ArrayList<>();
    List<SemanticView.Member> members = new ArrayList<>();
    String comment = "";
    String instructions = "";
    while (!in.atStatementEnd()) {
      String clause = in.key();
      if (in.take("relationships")) {
        relationships.addAll(list(this::relationship));
      } else if (MEMBERS.contains(clause) && in.take(clause)) {
        members.addAll(list(() -> member(clause)));
      } else if (in.take("comment")) {
        comment = string();
      } else if (in.take("ai_sql_generation")) {
        instructions = string();
      } else {
        in.skip();
      }
    }
    return new SemanticView(name, tables, relationships, members, comment, instructions);
  }

  private <T> List<T> list(Supplier<T> item) {
    in.expect("(");
    List<T> items = new ArrayList<>();
    while (!in.take(")")) {
      items.add(item.get());
      if (!in.is(")")) {
        in.expect(",");
      }
    }
    return items;
  }

  private String string() {
    in.take("=");
    if (in.peek().kind() != Token.Kind.STRING) {
      throw in.expected("a string");
    }
    return in.next().text();
  }

  private boolean atItemEnd() {
    return in.is(",") || in.is(")") || in.atStatementEnd();
  }

  /** Reads to the end of an item. Settings that change no number are passed over. */
  private SemanticView.Remarks remarks(List<Name> primaryKey) {
    List<String> synonyms = new ArrayList<>();
    String comment = "";
    while (!atItemEnd()) {
      if (in.take("primary", "key")) {
        primaryKey.addAll(list(in::name));
      } else if (in.take("synonyms")) {
        in.take("=");
        synonyms.addAll(list(this::string));
      } else if (in.take("comment")) {
        comment = string();
      } else {
        in.skip();
      }
    }
    return new SemanticView.Remarks(synonyms, comment);
  }

  private @Nullable Name alias() {
    if (!in.key(1).equals("as")) {
      return null;
    }
    Name alias = in.name();
    in.next();
    return alias;
  }

  private SemanticView.Table table() {
    Name alias = alias();
    int start = in.start();
    if (alias != null && in.is("(")) {
      in.skip();
    } else {
      Name last = grammar.words.tableName().getLast();
      alias = alias == null ? last : alias;
    }
    Span source = in.from(start);
    List<Name> key = new ArrayList<>();
    SemanticView.Remarks remarks = remarks(key);
    return new SemanticView.Table(alias, source, key, remarks);
  }

  private SemanticView.Relationship relationship() {
    alias();
    Name from = in.name();
    List<Name> columns = list(in::name);
    in.expect("references");
    Name to = in.name();
    List<Integer> lengths = new ArrayList<>();
    List<Name> toColumns =
        !in.is("(")
            ? List.of()
            : list(
                () -> {
                  List<Name> words = new ArrayList<>();
                  do {
                    words.add(in.next().name());
                  } while (!atItemEnd());
                  lengths.add(words.size());
                  return words.get(Math.min(1, words.size() - 1));
                });
    return new SemanticView.Relationship(
        from, columns, to, toColumns, lengths.stream().allMatch(length -> length == 1));
  }

  private SemanticView.Member member(String clause) {
    if (in.peek(1).isName() && !in.key(1).equals("as")) {
      in.takeAny("public", "private");
    }
    Name first = in.name();
    Name second = in.take(".") ? in.name() : null;
    int start = in.start();
    boolean qualified = false;
    while (!in.is("as") && !atItemEnd()) {
      qualified |= in.is("using") || in.is("non", "additive");
      in.skip();
    }
    Span qualifiers = qualified ? in.from(start) : Span.NONE;
    in.expect("as");
    start = in.start();
    while (!atItemEnd()
        && !in.is("with")
        && !in.is("comment", "=")
        && !in.is("synonyms", "=")
        && !in.is("sample_values")
        && !in.is("is_enum")
        && !in.is("labels", "=")) {
      in.skip();
    }
    Span value = in.from(start);
    return new SemanticView.Member(
        clause,
        second == null ? null : first,
        second == null ? first : second,
        value,
        qualifiers,
        remarks(new ArrayList<>()));
  }
}

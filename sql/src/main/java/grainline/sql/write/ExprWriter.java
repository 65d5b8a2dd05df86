package grainline.sql.write;

import grainline.core.Span;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.SubqueryForm;
import grainline.sql.syntax.Verbatim;
import grainline.sql.text.Dialect;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes expressions, with the parentheses that their {@link Precedence} needs. */
final class ExprWriter {
  private static final Set<String> NEGATABLE = Set.of("in", "between", "like", "ilike", "<=>");

  final CallWriter calls;
  private final Target target;
  private final QueryWriter queries;

  ExprWriter(Target target, QueryWriter queries) {
    this.target = target;
    this.queries = queries;
    calls = new CallWriter(target, this);
  }

  static <T> String list(List<T> elements, Function<T, String> write) {
    StringJoiner text = new StringJoiner(", ");
    for (T element : elements) {
      text.add(write.apply(element));
    }
    return text.toString();
  }

  String list(List<Expr> expressions) {
    return list(expressions, this::write);
  }

  /** A line break ends any comment that the user's text ends with. */
  static String verbatim(Verbatim verbatim) {
    return verbatim.sql()
        + (Stream.of("--", "//", "#").anyMatch(verbatim.sql()::contains) ? "\n" : "");
  }

  String items(List<Expr.Item> items) {
    return list(
        items,
        item ->
            write(item.value()) + (item.alias() == null ? "" : " as " + target.name(item.alias())));
  }

  /** An ORDER BY clause, or "". */
  String order(List<Expr.Order> keys) {
    return keys.isEmpty()
        ? ""
        : "order by "
            + list(keys, key -> write(key.value()) + (" " + key.direction().sql()).stripTrailing());
  }

  /** An expression where nothing that binds less tightly than {@code least} may stand. */
  String operand(Expr expression, Precedence least) {
    String text = write(expression);
    return Precedence.of(expression).compareTo(least) < 0 ? "(" + text + ")" : text;
  }

  String compared(Expr expression) {
    return operand(expression, Precedence.CONCATENATION);
  }

  private String atom(Expr expression) {
    return operand(expression, Precedence.ATOM);
  }

  String write(Expr expression) {
    return switch (expression) {
      case Expr.Ref ref -> target.names(ref.parts(), ".");
      case Expr.Literal literal ->
          switch (literal.kind()) {
            case STRING -> target.string(literal.value());
            case PARAMETER -> literal.value().startsWith("?") ? "?" : literal.value();
            case NUMBER, BOOLEAN, NULL, KEYWORD -> literal.value();
          };
      case Expr.Star star -> star(star);
      case Expr.Operator operator -> operator(operator);
      case Expr.Call call -> calls.write(call);
      case Expr.Case choice -> choice(choice);
      case Expr.Cast cast -> cast(cast, "");
      case Expr.Field field -> field(field);
      case Expr.Struct struct -> struct(struct);
      case Expr.Named named ->
          target.name(named.name()) + target.namedArgument() + write(named.value());
      case Expr.Lambda lambda -> {
        String names = target.names(lambda.parameters(), ", ");
        yield (lambda.parameters().size() == 1 ? names : "(" + names + ")")
            + " -> "
            + write(lambda.body());
      }
      case Expr.Subquery subquery -> subquery(subquery, "");
      case Verbatim verbatim -> verbatim(verbatim);
    };
  }

  private String operator(Expr.Operator operator) {
    String name = operator.name();
    List<Expr> operands = operator.operands();
    return switch (name) {
      case "and", "or" ->
          operands.stream()
              .map(each -> operand(each, Precedence.NOT))
              .collect(Collectors.joining(" " + name + " "));
      case "not" -> not(operands.getFirst());
      case "row" -> "(" + list(operands) + ")";
      case "array" -> target.array(list(operands));
      case "rollup", "cube", "grouping sets" -> name + " (" + list(operands) + ")";
      case "interval" -> interval(operands);
      case "(+)" -> atom(operands.getFirst()) + name;
      case "approximate", "prior", "connect_by_root" -> name + " " + atom(operands.getFirst());
      case "with" -> throw target.refusal("a WITH expression", operator.span());
      case "escape" -> write(operands.getFirst()) + " escape " + atom(operands.getLast());
      default -> {
        if (name.startsWith("unary ")) {
          yield name.substring("unary ".length()) + atom(operands.getFirst());
        }
        if (name.startsWith("[")) {
          yield subscript(operator);
        }
        yield Precedence.of(name) == Precedence.COMPARISON
            ? comparison(operator, "")
            : infix(operator);
      }
    };
  }

  private String infix(Expr.Operator operator) {
    if (operator.operands().size() != 2) {
      throw target.refusal("the operator `" + operator.name() + "`", operator.span());
    }
    Expr left = operator.operands().getFirst();
    Precedence own = Precedence.of(operator.name());
    Precedence least =
        switch (own) {
          case SUM -> Precedence.PRODUCT;
          case LOOSE -> Precedence.ATOM;
          default -> Precedence.SIGNED;
        };
    boolean chain = own != Precedence.LOOSE && Precedence.of(left) == own;
    return (chain ? write(left) : operand(left, least))
        + " "
        + operator.name()
        + " "
        + operand(operator.operands().getLast(), least);
  }

  private String not(Expr test) {
    if (test instanceof Expr.Subquery subquery
        && (subquery.form() == SubqueryForm.IN || subquery.form() == SubqueryForm.EXISTS)) {
      return subquery(subquery, "not ");
    }
    // A row that is partly NULL is neither null nor not null.
    if (test instanceof Expr.Operator operator
        && (NEGATABLE.contains(operator.name())
            || (operator.name().equals("is null")
                && !(operator.operands().getFirst() instanceof Expr.Operator row
                    && row.name().equals("row"))))) {
      return comparison(operator, "not ");
    }
    return "not " + atom(test);
  }

  /** A comparison, which is negated if {@code not} is that word and a space. */
  private String comparison(Expr.Operator operator, String not) {
    String name = operator.name().replace("similar", "similar to");
    String left = compared(operator.operands().getFirst()) + " ";
    List<Expr> rest = operator.operands().subList(1, operator.operands().size());
    if (name.startsWith("is ")) {
      return left + "is " + not + name.substring("is ".length());
    }
    if (name.equals("<=>")) {
      return left
          + (not.isEmpty() ? "is not" : "is")
          + " distinct from "
          + compared(rest.getFirst());
    }
    if (name.startsWith("between")) {
      return left
          + not
          + name
          + " "
          + compared(rest.getFirst())
          + " and "
          + compared(rest.getLast());
    }
    if (!name.equals("in") && !Precedence.isQuantified(name)) {
      return left + not + name + " " + compared(rest.getFirst());
    }
    if (!name.equals("in")
        && rest.size() == 1
        && rest.getFirst() instanceof Expr.Call call
        && call.name().equals("unnest")
        && target.is(Dialect.BIGQUERY)) {
      return left + (name.equals("= any") ? "in" : name) + " " + write(call);
    }
    if (rest.isEmpty() || (rest.size() == 1 && rest.getFirst() instanceof Expr.Subquery)) {
      throw target.refusal(
          rest.isEmpty() ? "an empty list" : "a list of one subquery", operator.span());
    }
    return left + not + name + " (" + list(rest) + ")";
  }

  private String subquery(Expr.Subquery subquery, String not) {
    Expr subject = subquery.subject();
    String words =
        switch (subquery.form()) {
          case SCALAR -> "";
          case EXISTS -> "exists ";
          case ARRAY -> "array";
          case IN -> "in ";
          case ANY -> subquery.comparison() + " any ";
          case ALL -> subquery.comparison() + " all ";
        };
    return (subject == null ? "" : compared(subject) + " ")
        + not
        + words
        + queries.parenthesized(subquery.query());
  }

  /** The operator's name has an underscore for each bound of a slice, as in {@code [_:_]}. */
  private String subscript(Expr.Operator operator) {
    Iterator<Expr> operands = operator.operands().iterator();
    Expr owner = operands.next();
    boolean apart = target.is(Dialect.POSTGRES) && !(owner instanceof Expr.Ref) && !isPath(owner);
    StringBuilder text = new StringBuilder(apart ? "(" + write(owner) + ")" : atom(owner));
    String form = operator.name().equals("[]") && operands.hasNext() ? "[_]" : operator.name();
    for (int i = 0; i < form.length(); i++) {
      text.append(form.charAt(i) == '_' ? write(operands.next()) : form.substring(i, i + 1));
    }
    return text.toString();
  }

  private static boolean isPath(Expr value) {
    return value instanceof Expr.Field
        || (value instanceof Expr.Operator operator && operator.name().startsWith("["));
  }

  private String field(Expr.Field field) {
    Expr owner = field.owner();
    String name = target.name(field.name());
    if (!isPath(owner)
        && (target.is(Dialect.SNOWFLAKE) || (target.isSpark() && owner instanceof Expr.Ref))) {
      return atom(owner) + ":" + name;
    }
    return (isPath(owner) ? write(owner) : "(" + write(owner) + ")") + "." + name;
  }

  private String interval(List<Expr> parts) {
    StringJoiner text = new StringJoiner(" ").add("interval");
    for (Expr part : parts) {
      boolean plain =
          part instanceof Expr.Literal
              && (Precedence.of(part) == Precedence.ATOM || !target.is(Dialect.DUCKDB));
      text.add(plain ? write(part) : "(" + write(part) + ")");
    }
    return text.toString().strip();
  }

  private String choice(Expr.Case choice) {
    Expr subject = choice.subject();
    Expr otherwise = choice.otherwise();
    StringBuilder text = new StringBuilder(subject == null ? "case" : "case " + write(subject));
    for (Expr.When branch : choice.branches()) {
      text.append(" when ")
          .append(write(branch.condition()))
          .append(" then ")
          .append(write(branch.result()));
    }
    return text + (otherwise == null ? "" : " else " + write(otherwise)) + " end";
  }

  /** A cast, with {@code format} after its type. */
  String cast(Expr.Cast cast, String format) {
    // The parser keeps an enum's values without their quotes.
    if (cast.type().matches("(?s).*\\benum\\([^'].*")) {
      throw target.refusal("an ENUM with its values", cast.span());
    }
    if (cast.safe()) {
      target.require(Feature.SAFE_CAST, cast.span());
    } else if (format.isEmpty()
        && cast.value() instanceof Expr.Literal text
        && text.kind() == Expr.Literal.Kind.STRING) {
      boolean time = cast.type().matches("(?i)date|timestamp");
      if (time && target.sqlite()) {
        // SQLite keeps times as text, and a cast would leave only the year.
        return write(text);
      }
      // A typed literal ends with its string, and may mean something other than the cast does.
      if (cast.span().equals(Span.NONE) ? time : text.span().end() == cast.span().end()) {
        return cast.type() + " " + write(text);
      }
    }
    return (cast.safe() ? target.safeCast() : "cast")
        + "("
        + write(cast.value())
        + " as "
        + target.type(cast.type())
        + format
        + ")";
  }

  private String struct(Expr.Struct struct) {
    target.require(Feature.STRUCT, struct.span());
    if (!target.writesStructsInBraces()) {
      return "struct(" + items(struct.fields()) + ")";
    }
    return "{"
        + list(
            struct.fields(),
            field -> {
              Name name = field.alias();
              if (name == null) {
                throw target.refusal("a field with no name", field.span());
              }
              return target.string(name.text()) + ": " + write(field.value());
            })
        + "}";
  }

  private String star(Expr.Star star) {
    Expr owner = star.owner();
    if (owner instanceof Expr.Struct && target.isSpark()) {
      throw target.refusal("a list of aliases for one item", star.span());
    }
    String text =
        owner == null
            ? "*"
            : owner instanceof Expr.Ref || isPath(owner)
                ? write(owner) + ".*"
                : "(" + write(owner) + ").*";
    String pattern = star.pattern();
    if (pattern != null) {
      target.require(Feature.STAR_PATTERN, star.span());
      text += " ilike " + target.string(pattern);
    }
    return text
        + modifier(star, Feature.STAR_EXCLUDE, target.exclude(), list(star.exclude(), this::write))
        + modifier(star, Feature.STAR_REPLACE, "replace", items(star.replace()))
        + modifier(star, Feature.STAR_RENAME, "rename", items(star.rename()));
  }

  private String modifier(Expr.Star star, Feature feature, String keyword, String list) {
    if (list.isEmpty()) {
      return "";
    }
    target.require(feature, star.span());
    return " " + keyword + " (" + list + ")";
  }
}

package grainline.sql.write;

import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Frame;
import grainline.sql.syntax.Name;
import grainline.sql.text.Dialect;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes function calls, with their keyword arguments, aggregate clauses and windows. */
record CallWriter(Target target, ExprWriter values) {
  /** Aggregates that skip NULLs, so that a CASE in the argument does what FILTER does. */
  private static final Set<String> SKIP_NULLS = Set.of("count", "sum", "avg", "min", "max");

  String write(Expr.Call call) {
    if (call.arguments().isEmpty() && target.isKeyword(call.name())) {
      return call.name();
    }
    if (call.name().equals("format_cast")
        && call.arguments().size() == 2
        && call.arguments().getFirst() instanceof Expr.Cast cast) {
      return values.cast(cast, " format " + values.write(call.arguments().getLast()));
    }
    Expr filter = call.filter();
    if (filter != null
        && !target.has(Feature.FILTER)
        && SKIP_NULLS.contains(call.name())
        && call.arguments().size() == 1) {
      Expr value = call.arguments().getFirst();
      Expr kept =
          SqlBuilder.when(
              filter,
              value instanceof Expr.Star star && star.owner() == null
                  ? SqlBuilder.number(1)
                  : value);
      return write(
          new Expr.Call(
              call.name(),
              List.of(kept),
              call.distinct(),
              call.order(),
              null,
              call.options(),
              call.window(),
              call.span()));
    }
    String special = keywordArguments(call);
    String text = name(call.name()) + (special == null ? arguments(call) : "(" + special + ")");
    if (filter != null) {
      target.require(Feature.FILTER, call.span());
      text += " filter (where " + values.write(filter) + ")";
    }
    Expr.Window window = call.window();
    if (window == null) {
      return text;
    }
    boolean named =
        window.base() != null
            && window.partition().isEmpty()
            && window.order().isEmpty()
            && window.frame() == null;
    return text + " over " + (named ? window(window) : "(" + window(window) + ")");
  }

  private String name(String dotted) {
    return Stream.of(dotted.split("\\.", -1))
        .map(
            part ->
                part.matches("[a-z_][\\w$]*") ? part : Quoting.identifier(part, target.dialect()))
        .collect(Collectors.joining("."));
  }

  /** The arguments of the functions that separate them by keywords, or null for any other. */
  private @Nullable String keywordArguments(Expr.Call call) {
    List<Expr> arguments = call.arguments();
    String options = call.options();
    if (call.name().equals("extract")
        && arguments.size() == 2
        && arguments.getFirst() instanceof Expr.Literal unit) {
      return (unit.value().matches("\\w+(\\(\\w+\\))?") ? unit.value() : values.write(unit))
          + " from "
          + values.write(arguments.getLast());
    }
    if (call.name().equals("trim") && options.matches("(both|leading|trailing)( from)?|from")) {
      return options.endsWith("from")
          ? (options.replace("from", "") + separated(arguments, " from "))
          : arguments.size() == 1 ? options + " from " + values.list(arguments) : null;
    }
    if (call.name().matches("substr(ing)?") && options.equals("for")) {
      return separated(arguments, " for ");
    }
    if (call.name().equals("position") && arguments.size() == 2) {
      return separated(arguments, " in ");
    }
    if (call.name().equals("overlay") && arguments.size() <= 4) {
      return separated(arguments, " placing ", " from ", " for ");
    }
    if (call.name().startsWith("json_object")
        && (target.isTrino() || target.is(Dialect.POSTGRES))
        && !call.name().startsWith("json_object_")) {
      throw target.refusal(call.name(), call.span());
    }
    return null;
  }

  private String separated(List<Expr> arguments, String... keywords) {
    if (arguments.size() > keywords.length + 1) {
      throw target.refusal("this mix of keywords and commas", arguments.getLast().span());
    }
    return IntStream.range(0, arguments.size())
        .mapToObj(i -> (i == 0 ? "" : keywords[i - 1]) + values.compared(arguments.get(i)))
        .collect(Collectors.joining());
  }

  private String arguments(Expr.Call call) {
    String options = call.options();
    List<Expr> arguments = call.arguments();
    String limit = "";
    if (options.endsWith("limit")) {
      limit = " limit " + values.write(arguments.getLast());
      arguments = arguments.subList(0, arguments.size() - 1);
      options = options.substring(0, options.length() - "limit".length()).strip();
    }
    String text = (call.distinct() ? "(distinct " : "(") + values.list(arguments);
    if (options.matches("having (max|min)") && call.order().size() == 1) {
      return text
          + " "
          + options
          + " "
          + values.write(call.order().getFirst().value())
          + limit
          + ")";
    }
    if (!options.matches("(from (first|last) ?)?((ignore|respect) nulls)?")) {
      throw target.refusal("`" + options + "` in " + call.name(), call.span());
    }
    String after = "";
    if (!options.isEmpty()) {
      target.require(Feature.NULL_TREATMENT, call.span());
      boolean inside = target.treatsNullsInside(call.name());
      text += inside ? " " + options : "";
      after = inside ? "" : " " + options;
    }
    String order = values.order(call.order());
    if (order.isEmpty()) {
      return text + limit + ")" + after;
    }
    return target.sortsWithinGroup(call)
        ? text + limit + ") within group (" + order + ")" + after
        : text + " " + order + limit + ")" + after;
  }

  /** What stands between a window's parentheses. */
  String window(Expr.Window window) {
    Name base = window.base();
    Frame<Expr> frame = window.frame();
    return Stream.of(
            base == null ? "" : target.name(base),
            window.partition().isEmpty() ? "" : "partition by " + values.list(window.partition()),
            values.order(window.order()),
            frame == null ? "" : frame.sql(values::compared))
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining(" "));
  }
}

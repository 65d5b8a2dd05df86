package grainline.sql.write;

import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Verbatim;
import grainline.sql.text.Dialect;
import java.util.List;
import java.util.Locale;

/** Writes the items of a FROM clause. */
record FromWriter(Target target, QueryWriter queries, ExprWriter values) {
  String write(From from) {
    return switch (from) {
      case From.Named table -> target.names(table.name(), ".");
      case From.Derived derived ->
          (derived.lateral() ? "lateral " : "") + queries.parenthesized(derived.query());
      case From.Function function -> function(function, "");
      case From.Aliased aliased -> aliased(aliased);
      case From.Join join -> join(join);
      case From.Pivot pivot -> pivot(pivot);
      case From.Unpivot unpivot -> unpivot(unpivot);
      case From.Sampled sampled -> {
        if (sampled.from() instanceof From.Join || sampled.clause().matches("(?is)(using|@).*")) {
          throw target.refusal("`" + sampled.clause() + "`", sampled.span());
        }
        yield write(sampled.from()) + " " + sampled.clause();
      }
      case From.Path path -> {
        target.require(Feature.FILE_AS_TABLE, path.span());
        yield target.string(path.path());
      }
      case Verbatim verbatim -> ExprWriter.verbatim(verbatim);
      case From.Opaque opaque -> throw target.refusal(opaque.construct(), opaque.span());
    };
  }

  private String single(From from) {
    return from instanceof From.Join ? "(" + write(from) + ")" : write(from);
  }

  String columns(List<Name> names) {
    return names.isEmpty() ? "" : " (" + target.names(names, ", ") + ")";
  }

  private String aliased(From.Aliased aliased) {
    if (aliased.alias().text().isEmpty()) {
      throw target.refusal("a list of columns with no alias", aliased.span());
    }
    String alias = " as " + target.name(aliased.alias()) + columns(aliased.columns());
    return aliased.from() instanceof From.Function function
        ? function(function, alias)
        : single(aliased.from()) + alias;
  }

  private String function(From.Function function, String alias) {
    String text = values.write(function.call());
    text = target.wrapsTableFunction(function.call().name()) ? "table(" + text + ")" : text;
    if (function.ordinality()) {
      target.require(Feature.WITH_ORDINALITY, function.span());
      text += " with ordinality";
    }
    Name offset = function.offset();
    if (offset == null) {
      return text + alias;
    }
    target.require(Feature.WITH_OFFSET, function.span());
    return text + alias + " with offset as " + target.name(offset);
  }

  private String join(From.Join join) {
    Expr on = join.on();
    Expr match = join.match();
    boolean bare = on == null && match == null && join.using().isEmpty() && !join.natural();
    boolean outer = join.kind() == From.Join.Kind.LEFT;
    if (bare
        && target.isSpark()
        && (outer || join.kind() == From.Join.Kind.INNER)
        && join.right() instanceof From.Aliased view
        && view.from() instanceof From.Function function
        && function.call().name().matches("((pos)?explode|inline)(_outer)?|stack|json_tuple")) {
      return queries.then(
          write(join.left()),
          "lateral view "
              + (outer ? "outer " : "")
              + values.write(function.call())
              + (view.alias().text().isEmpty() ? "" : " " + target.name(view.alias()))
              + (view.columns().isEmpty() ? "" : " as " + target.names(view.columns(), ", ")));
    }
    String text =
        (join.natural() ? "natural " : "") + keyword(join, bare) + "join " + single(join.right());
    text += match == null ? "" : " match_condition (" + values.write(match) + ")";
    text += on == null ? "" : " on " + values.write(on);
    text += join.using().isEmpty() ? "" : " using" + columns(join.using());
    // These two take no condition after a left join to an array.
    text += bare && outer && !target.is(Dialect.BIGQUERY, Dialect.SNOWFLAKE) ? " on true" : "";
    return queries.then(write(join.left()), text);
  }

  private String keyword(From.Join join, boolean bare) {
    String word = join.kind().name().toLowerCase(Locale.ROOT) + " ";
    return switch (join.kind()) {
      case INNER -> bare ? "cross " : "";
      case LEFT, RIGHT, FULL -> word;
      case SEMI, ANTI -> {
        target.require(Feature.SEMI_JOIN, join.span());
        yield (target.isSpark() ? "left " : "") + word;
      }
      case ASOF_INNER, ASOF_LEFT -> {
        target.require(
            join.match() == null ? Feature.ASOF_JOIN : Feature.MATCH_CONDITION, join.span());
        yield join.match() == null && join.kind() == From.Join.Kind.ASOF_LEFT
            ? "asof left "
            : "asof ";
      }
      case POSITIONAL -> {
        target.require(Feature.POSITIONAL_JOIN, join.span());
        yield word;
      }
    };
  }

  private String pivot(From.Pivot pivot) {
    target.require(Feature.PIVOT, pivot.span());
    List<Expr.Item> listed = pivot.values();
    List<Expr> keep = pivot.keep();
    if (listed == null || pivot.on().size() != 1) {
      throw target.refusal("a PIVOT that does not list the values of one column", pivot.span());
    }
    return write(pivot.from())
        + " pivot ("
        + values.items(pivot.aggregates())
        + " for "
        + values.list(pivot.on())
        + " in ("
        + values.items(listed)
        + ")"
        + (keep == null ? "" : " group by " + values.list(keep))
        + ")";
  }

  private String unpivot(From.Unpivot unpivot) {
    target.require(Feature.PIVOT, unpivot.span());
    String names = target.names(unpivot.values(), ", ");
    return write(unpivot.from())
        + (unpivot.keepNulls() ? " unpivot include nulls (" : " unpivot (")
        + (unpivot.values().size() == 1 ? names : "(" + names + ")")
        + " for "
        + target.name(unpivot.label())
        + " in ("
        + ExprWriter.list(unpivot.folded(), this::folded)
        + "))";
  }

  /** BigQuery's labels are literals, and the others' are names. */
  private String folded(Expr.Item item) {
    Name label = item.alias();
    return label != null
            && target.is(Dialect.BIGQUERY)
            && (label.quoted() || !label.text().matches("\\d+"))
        ? values.write(item.value()) + " as " + target.string(label.text())
        : values.items(List.of(item));
  }
}

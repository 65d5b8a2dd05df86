package grainline.sql.bind;

import grainline.core.Span;
import grainline.sql.schema.Catalog;
import grainline.sql.schema.Table;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Expr.Item;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.Query.Select;
import grainline.sql.syntax.Statement;
import grainline.sql.text.SqlException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Restates a statement that writes as the query of what it writes, under the target's names. */
public final class Writes {
  private Writes() {}

  /** The query behind a statement, or null if it has none. */
  public static @Nullable Query query(Statement statement, Catalog catalog) {
    return switch (statement) {
      case Statement.Read read -> read.query();
      case Statement.Create create -> created(create);
      case Statement.Insert insert -> inserted(insert, catalog);
      case Statement.Change change -> changed(change, catalog);
      default -> null;
    };
  }

  private static @Nullable Query created(Statement.Create create) {
    if (create.query() == null) {
      return create.like().isEmpty()
          ? null
          : Select.all(new From.Named(create.like(), Name.span(create.like())), create.span());
    }
    return renamed(create.query(), create.columns().stream().map(Statement.Column::name).toList());
  }

  private static Query renamed(Query query, List<Name> names) {
    Span span = query.span();
    return names.isEmpty()
        ? query
        : Select.all(
            new From.Aliased(
                new From.Derived(query, false, span), new Name("", false, span), names, span),
            span);
  }

  private static List<Name> columns(List<Name> target, Catalog catalog) {
    Table table = catalog.find(Name.table(target));
    return table.open()
        ? List.of()
        : table.columns().stream()
            .map(column -> new Name(column.name(), true, Name.span(target)))
            .toList();
  }

  private static Query inserted(Statement.Insert insert, Catalog catalog) {
    if (!insert.columns().isEmpty() || insert.byName()) {
      return renamed(insert.query(), insert.columns());
    }
    List<Name> names = columns(insert.table(), catalog);
    Query first = insert.query() instanceof Query.With with ? with.body() : insert.query();
    if (first instanceof Select select
        && select.items().stream().noneMatch(item -> item.value() instanceof Expr.Star)) {
      names = names.subList(0, Math.min(names.size(), select.items().size()));
    }
    return renamed(insert.query(), names);
  }

  private static Query changed(Statement.Change change, Catalog catalog) {
    Span span = change.span();
    From target = new From.Named(change.table(), Name.span(change.table()));
    target =
        change.alias() == null
            ? target
            : new From.Aliased(target, change.alias(), List.of(), target.span());
    From source = change.source();
    Query all = null;
    for (Statement.Action action : change.actions()) {
      From rows = target;
      if (source != null) {
        boolean sourceOnly = action.inserts() || action.copied() != null;
        From.Join.Kind kind =
            action.inserts()
                ? From.Join.Kind.ANTI
                : sourceOnly ? From.Join.Kind.SEMI : From.Join.Kind.INNER;
        rows =
            new From.Join(
                kind,
                sourceOnly ? source : target,
                sourceOnly ? target : source,
                both(change.condition(), action.condition()),
                List.of(),
                false,
                null,
                source.span());
      }
      Query arm =
          Select.of(
              items(action, columns(change.table(), catalog), span),
              rows,
              source == null ? change.condition() : null,
              null,
              span);
      all =
          all == null
              ? arm
              : new Query.Combine(Query.Combine.Kind.UNION, true, true, all, arm, span);
    }
    if (all == null) {
      throw new SqlException("MERGE needs a WHEN clause", span);
    }
    return change.with().isEmpty() ? all : new Query.With(false, change.with(), all, span);
  }

  private static @Nullable Expr both(@Nullable Expr first, @Nullable Expr second) {
    return first == null
        ? second
        : second == null ? first : new Expr.Operator("and", List.of(first, second), first.span());
  }

  private static List<Item> items(Statement.Action action, List<Name> columns, Span span) {
    List<Item> items = new ArrayList<>();
    if (action.copied() != null) {
      items.add(new Item(action.copied(), null, span));
    }
    for (Statement.Assignment assignment : action.assignments()) {
      Name name =
          assignment.column() == null && items.size() < columns.size()
              ? columns.get(items.size())
              : assignment.column();
      items.add(new Item(assignment.value(), name, assignment.value().span()));
    }
    return items;
  }
}

package grainline.sql.edit;

import grainline.core.Replacement;
import grainline.core.Span;
import grainline.sql.bind.NameOrigin;
import grainline.sql.bind.NameUses;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The edits that a column's new name needs in one query. They are a proposal: {@link RenameProof}
 * says whether the edited query means what this one does.
 */
public final class ColumnRename {
  /**
   * What is wanted of the query.
   *
   * @param tables the ids of the tables whose column has the new name
   * @param defines its own result is to have the new name
   * @param through a plain copy of the column takes the new name, and gets no alias
   * @param inOrder the result's columns must keep their places
   * @param unchangeable the names that cannot be edited apart from the references beside them, as
   *     where a loop prints both. Those take the new name too.
   */
  public record Goal(
      NameChange change,
      Set<String> tables,
      boolean defines,
      boolean through,
      boolean inOrder,
      Predicate<Span> unchangeable) {}

  private final NameUses names;
  private final NameChange change;
  private final SqlText sql;
  private final RenamedNames renamed;
  private final UsingJoins joins;
  private final Map<Span, Expr.Ref> references = new HashMap<>();

  /** For each reference that is edited, its edit. */
  private final Map<Span, Replacement> edited = new LinkedHashMap<>();

  private final List<Replacement> others = new ArrayList<>();
  private final boolean renamesOutput;

  public ColumnRename(NameUses names, Goal goal) {
    this.names = names;
    change = goal.change();
    sql = new SqlText(names.text(), names.dialect());
    renamed = new RenamedNames(names, goal);
    joins = new UsingJoins(names, renamed, change, sql);
    names.nodes(Expr.Ref.class).forEach(ref -> references.put(ref.span(), ref));
    // In "from orders o, o.items", what looks like a table is a column.
    names
        .nodes(From.Named.class)
        .forEach(from -> references.put(from.span(), new Expr.Ref(from.name(), from.span())));
    names.uses().forEach(this::reference);
    StarEdits stars = new StarEdits(names, sql, change);
    renamed.items.forEach(item -> item(item, stars));
    names.nodes(Expr.Item.class).forEach(item -> dropNeedlessAlias(item, stars));
    for (Name listed : columnLists()) {
      if (renamed.isRenamed(listed.span())) {
        others.add(change.at(SqlText.inside(listed), sql.text()));
      }
    }
    others.addAll(joins.edits(stars));
    renamesOutput = goal.defines() || renamed.isRenamed(renamed.output());
    if (goal.defines() && !renamed.isRenamed(renamed.output())) {
      others.addAll(stars.renameOutput(goal.inOrder()));
    }
  }

  public List<Replacement> edits() {
    return Replacement.ordered(Stream.concat(edited.values().stream(), others.stream()).toList());
  }

  /** Whether the result is to have the new name in place of the old. */
  public boolean renamesOutput() {
    return renamesOutput;
  }

  private List<Name> columnLists() {
    return Stream.concat(
            names.nodes(Query.Cte.class).stream().flatMap(cte -> cte.columns().stream()),
            names.nodes(From.Aliased.class).stream().flatMap(from -> from.columns().stream()))
        .toList();
  }

  private void reference(NameUses.Use use) {
    Name name = nameOf(use);
    if (name == null) {
      return;
    }
    String spelled = joins.spelledOut(use.origin(), name);
    if (spelled != null) {
      edited.put(use.span(), new Replacement(name.span(), spelled));
    } else if (renamed.isRenamed(use.origin())) {
      edited.put(use.span(), change.at(SqlText.inside(name), sql.text()));
    }
  }

  /** The part of a dotted name that is the column's, between its table and its fields. */
  private @Nullable Name nameOf(NameUses.Use use) {
    Expr.Ref ref = references.get(use.span());
    List<Name> parts =
        ref != null
            ? ref.parts()
            : names.nodes(Name.class).stream().filter(n -> n.span().equals(use.span())).toList();
    for (int i = 1; i < parts.size() && !use.qualifier().isEmpty(); i++) {
      if (parts.get(i).text().equalsIgnoreCase(use.name())
          && parts.get(i - 1).lower().equals(use.qualifier().getLast())) {
        return parts.get(i);
      }
    }
    return parts.stream()
        .filter(part -> part.text().equalsIgnoreCase(use.name()))
        .findFirst()
        .orElse(null);
  }

  private void item(Expr.Item item, StarEdits stars) {
    Name name = Objects.requireNonNull(RenamedNames.name(item));
    Replacement read =
        edited.values().stream()
            .filter(edit -> item.alias() == null && name.span().contains(edit.span()))
            .findFirst()
            .orElse(null);
    boolean followed = read != null && change.isNew(read.text());
    if (!renamed.isRenamed(item.span())) {
      if (read != null && needsName(item)) {
        alias(item, name, name.text(), read);
      }
    } else if (item.alias() == null) {
      if (!followed) {
        alias(item, name, change.like(name.text()), read);
      }
    } else if (!renamed.replaces(item) && !becomesNeedless(item)) {
      others.add(change.at(SqlText.inside(name), sql.text()));
    } else if (!renamed.replaces(item)) {
      others.add(stars.withoutAlias(item));
    }
  }

  /** Whether {@code new as old} would be {@code new as new}. */
  private boolean becomesNeedless(Expr.Item item) {
    return item.value() instanceof Expr.Ref ref
        && change.isNew(ref.parts().getLast().text())
        && ref.parts().getLast().quoted() == Objects.requireNonNull(item.alias()).quoted();
  }

  /** {@code old as new} becomes {@code new}. */
  private void dropNeedlessAlias(Expr.Item item, StarEdits stars) {
    if (item.alias() != null
        && change.isNew(item.alias().text())
        && item.value() instanceof Expr.Ref ref
        && ref.parts().getLast().quoted() == item.alias().quoted()
        && edited.containsKey(ref.span())
        && !renamed.replaces(item)) {
      Replacement edit = edited.get(ref.span());
      if (!change.isNew(edit.text()) || !ref.parts().getLast().span().contains(edit.span())) {
        return;
      }
      Replacement removal = stars.withoutAlias(item);
      others.add(removal);
      if (removal.span().contains(edit.span())) {
        edited.remove(ref.span());
      }
    }
  }

  /** The one column of a subquery that is used as a value has no need of a name. */
  private boolean needsName(Expr.Item item) {
    return names.uses().stream()
            .anyMatch(use -> use.origin().equals(new NameOrigin.Written(item.span())))
        || names.nodes(Expr.Subquery.class).stream()
            .noneMatch(
                subquery ->
                    subquery.query() instanceof Query.Select select
                        && !select.asStruct()
                        && select.items().contains(item));
  }

  /** Gives an item an alias, in the quotes that its name has. {@code read} edits that name. */
  private void alias(Expr.Item item, Name name, String alias, @Nullable Replacement read) {
    String quote = sql.quote(name);
    String as = " " + sql.keyword("as") + " " + quote + alias;
    if (item.span().end() != name.span().end()
        || (read != null && !read.span().equals(SqlText.inside(name)))) {
      others.add(Replacement.insert(item.span().end(), as + quote));
      return;
    }
    // As one edit of the name, it can also be made where a macro's argument gives only that.
    edited.values().remove(read);
    others.add(
        new Replacement(
            SqlText.inside(name), (read == null ? name.text() : read.text()) + quote + as));
  }
}

package grainline.sql.edit;

import grainline.core.Replacement;
import grainline.core.Span;
import grainline.sql.bind.NameOrigin;
import grainline.sql.bind.NameUses;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import grainline.sql.text.Dialect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns USING into ON where a rename leaves the two sides of a join with different names. */
final class UsingJoins {
  private static final Pattern KEYWORD = Pattern.compile("(?is).*\\b(using)\\s*\\(\\s*");

  private final NameUses names;
  private final RenamedNames renamed;
  private final NameChange change;
  private final SqlText sql;

  /** The spans of the joins that get an ON. */
  private final Set<Span> split = new HashSet<>();

  UsingJoins(NameUses names, RenamedNames renamed, NameChange change, SqlText sql) {
    this.names = names;
    this.renamed = renamed;
    this.change = change;
    this.sql = sql;
    for (int known = -1; known != split.size(); ) {
      known = split.size();
      for (NameOrigin.Merged merged : names.merges()) {
        if (differs(merged) || isAmbiguous(merged.left().origin())) {
          split.add(merged.join());
        }
        // Trino has no qualified name for a column that USING has merged.
        if (split.contains(merged.join())
            && (sql.dialect() == Dialect.TRINO || sql.dialect() == Dialect.ATHENA)
            && merged.left().origin() instanceof NameOrigin.Merged earlier) {
          split.add(earlier.join());
        }
      }
    }
  }

  private boolean differs(NameOrigin.Merged merged) {
    return renamed.isRenamed(merged.left().origin()) != renamed.isRenamed(merged.right().origin());
  }

  /** Whether a bare name no longer gives the merged value. */
  private boolean isAmbiguous(NameOrigin origin) {
    return origin instanceof NameOrigin.Merged merged
        && (split.contains(merged.join())
            ? !differs(merged)
                || merged.kind() == From.Join.Kind.FULL
                || isAmbiguous(merged.kept().origin())
            : false);
  }

  /** What a bare reference to a merged column has to become, or null if it may stay bare. */
  @Nullable String spelledOut(NameOrigin origin, Name written) {
    return origin instanceof NameOrigin.Merged merged && isAmbiguous(merged)
        ? value(merged, written)
        : null;
  }

  private String value(NameOrigin.Merged merged, Name written) {
    return merged.kind() == From.Join.Kind.FULL
        ? "%s(%s, %s)"
            .formatted(
                sql.keyword("coalesce"),
                side(merged.left(), written),
                side(merged.right(), written))
        : side(merged.kept(), written);
  }

  private String side(NameUses.Use side, Name written) {
    return side.origin() instanceof NameOrigin.Merged earlier && side.qualifier().isEmpty()
        ? value(earlier, written)
        : sql.column(side.qualifier(), name(side, written));
  }

  private String name(NameUses.Use side, Name written) {
    String quote = sql.quote(written);
    return quote
        + (renamed.isRenamed(side.origin()) ? change.like(written.text()) : written.text())
        + quote;
  }

  List<Replacement> edits(StarEdits stars) {
    List<Replacement> edits = new ArrayList<>();
    Map<NameOrigin, Name> written = new HashMap<>();
    for (From.Join join : names.nodes(From.Join.class)) {
      List<String> conditions = new ArrayList<>();
      for (Name name : join.using()) {
        for (NameOrigin.Merged merged : names.merges()) {
          if (!merged.left().span().equals(name.span())) {
            continue;
          }
          if (split.contains(join.span())) {
            written.put(merged, name);
            conditions.add(side(merged.left(), name) + " = " + side(merged.right(), name));
          } else if (renamed.isRenamed(merged)) {
            edits.add(change.at(SqlText.inside(name), sql.text()));
          }
        }
      }
      if (!conditions.isEmpty()) {
        edits.addAll(on(join, conditions.stream().distinct().toList()));
      }
    }
    for (NameUses.Star star : names.stars()) {
      List<String> extra = new ArrayList<>();
      star.columns().forEach(column -> leftOver(column.origin(), written, star, extra));
      edits.addAll(extra.isEmpty() ? List.of() : stars.without(star.syntax(), extra));
    }
    return edits;
  }

  /** Adds the columns that a star over the join gives once they are no longer merged. */
  private void leftOver(
      NameOrigin origin, Map<NameOrigin, Name> written, NameUses.Star star, List<String> extra) {
    Span within = star.syntax().span();
    if (origin instanceof NameOrigin.Merged merged && isOver(within, merged)) {
      Name name = written.get(merged);
      if (name != null) {
        NameUses.Use other = merged.kind() == From.Join.Kind.RIGHT ? merged.left() : merged.right();
        extra.add(differs(merged) ? name(other, name) : side(other, name));
      }
      leftOver(merged.kept().origin(), written, star, extra);
    }
  }

  /** Whether a star is in the SELECT that has the join, and not in one that reads its result. */
  private boolean isOver(Span star, NameOrigin.Merged merged) {
    return names.nodes(Query.Select.class).stream()
        .filter(select -> select.from() != null && select.span().contains(merged.join()))
        .reduce((outer, inner) -> inner)
        .filter(select -> select.items().stream().anyMatch(item -> item.span().contains(star)))
        .isPresent();
  }

  private List<Replacement> on(From.Join join, List<String> conditions) {
    int start = join.right().span().end();
    Matcher using =
        KEYWORD.matcher(sql.text()).region(start, join.using().getFirst().span().start());
    int close = sql.next(join.using().getLast().span().end());
    return using.matches() && sql.is(close, ')')
        ? List.of(
            new Replacement(
                new Span(using.start(1), close + 1),
                sql.keyword("on ") + String.join(sql.keyword(" and "), conditions)))
        : List.of();
  }
}

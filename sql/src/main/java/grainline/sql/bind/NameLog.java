package grainline.sql.bind;

import grainline.core.Span;
import grainline.sql.plan.BoundQuery;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Query;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Notes what the names of one binding pass were found to mean. */
final class NameLog {
  private final List<NameUses.Use> uses = new ArrayList<>();
  private final List<NameOrigin.Merged> merges = new ArrayList<>();
  private final List<Map.Entry<Expr.Star, List<Field>>> stars = new ArrayList<>();
  private final Map<Span, List<List<Field>>> joins = new LinkedHashMap<>();
  private final List<List<Selected>> selects = new ArrayList<>();
  private final List<List<Relation>> combined = new ArrayList<>();

  void use(Span span, String name, List<String> qualifier, NameOrigin origin) {
    uses.add(new NameUses.Use(span, name, qualifier, origin));
  }

  /** Takes back what a name in USING was just found to mean on one side of its join. */
  NameUses.Use takeUse(Span span, String name) {
    NameUses.Use found = new NameUses.Use(span, name, List.of(), new NameOrigin.Written(Span.NONE));
    while (!uses.isEmpty() && uses.getLast().span().equals(span)) {
      found = uses.removeLast();
    }
    return found;
  }

  void join(Span join, List<Field> left, List<Field> right) {
    joins.put(join, List.of(left, right));
  }

  void merge(NameOrigin.Merged merged) {
    merges.add(merged);
  }

  void star(Expr.Star star, List<Field> passed) {
    stars.add(Map.entry(star, passed));
  }

  void select(List<Selected> items) {
    selects.add(items);
  }

  void combine(List<Relation> arms) {
    combined.add(arms);
  }

  NameUses finish(Query query, String text, BoundQuery plan, Relation result) {
    // A clause may be bound in one way and then in another, and the last is the one that holds.
    Map<Span, NameUses.Use> last = new LinkedHashMap<>();
    uses.forEach(use -> last.put(use.span(), use));
    last.remove(Span.NONE);
    return new NameUses(
        query,
        text,
        plan,
        List.copyOf(last.values()),
        merges,
        joins.entrySet().stream()
            .map(
                join ->
                    new NameUses.Sides(
                        join.getKey(),
                        reachable(join.getValue().getFirst()),
                        reachable(join.getValue().getLast())))
            .toList(),
        stars.stream()
            .map(
                star ->
                    new NameUses.Star(
                        star.getKey(),
                        named(star.getValue()),
                        !star.getValue().stream().allMatch(Field::isNamed)))
            .toList(),
        selects.stream().map(NameLog::selected).toList(),
        combined.stream()
            .map(arms -> arms.stream().map(arm -> named(arm.fields())).toList())
            .toList(),
        named(result.fields()));
  }

  private static List<NameUses.Use> reachable(List<Field> fields) {
    return fields.stream()
        .filter(field -> field.isNamed() && !field.qualifier().isEmpty())
        .map(field -> new NameUses.Use(Span.NONE, field.name(), field.qualifier(), field.origin()))
        .toList();
  }

  private static List<NameUses.Named> selected(List<Selected> items) {
    return items.stream()
        .filter(item -> !item.isRest() && !item.maybe())
        .map(item -> new NameUses.Named(item.name(), item.origin()))
        .toList();
  }

  private static List<NameUses.Named> named(List<Field> fields) {
    return fields.stream()
        .filter(Field::isNamed)
        .map(field -> new NameUses.Named(field.name(), field.origin()))
        .toList();
  }
}

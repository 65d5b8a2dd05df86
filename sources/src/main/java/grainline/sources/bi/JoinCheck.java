package grainline.sources.bi;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.core.Location;
import grainline.core.Strength;
import grainline.sources.LinkContext;
import grainline.sql.Analysis;
import grainline.sql.SqlAnalyzer;
import grainline.sql.grain.JoinFact;
import grainline.sql.lineage.ColumnUse;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Risk;
import grainline.sql.schema.Table;
import grainline.sql.text.SqlException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Holds what a BI tool declares about joins and keys against the grain of the tables, and offers
 * its joins to {@code joins}.
 */
public final class JoinCheck {

  /** A GROUP BY with more columns than this mostly carries attributes along. */
  private static final int WIDEST_KEY = 4;

  private final LinkContext linking;
  private final Map<String, String> digests = new HashMap<>();
  private final Set<List<Object>> told = new HashSet<>();

  /**
   * One side of a join: a relation's id, and whether the tool says that its rows never repeat the
   * other's.
   */
  public record Side(String table, boolean one) {}

  /** What a join does, and the columns of each side that its condition names. */
  record Verdict(List<JoinFact> facts, List<String> left, List<String> right) {
    static final Verdict NONE = new Verdict(List.of(), List.of(), List.of());
  }

  public JoinCheck(LinkContext linking) {
    this.linking = linking;
  }

  /**
   * Checks one join, and offers it to {@code joins}.
   *
   * @param on the condition in SQL, over {@code l} and {@code r}
   * @param declared what the tool calls the relationship
   */
  public void join(String reader, Side left, Side right, String on, String declared, Location at) {
    String key =
        "join:"
            + Digest.of(on, linking.dialect().name(), digest(left.table()), digest(right.table()));
    Verdict verdict = linking.cached(key, Verdict.class, () -> analyze(left, right, on));
    for (JoinFact fact : verdict.facts()) {
      List<String> near = new ArrayList<>();
      List<String> far = new ArrayList<>();
      for (JoinFact.Pair pair : fact.on()) {
        near.add(pair.leftTable().equals("l") ? pair.leftColumn() : pair.rightColumn());
        far.add(pair.leftTable().equals("l") ? pair.rightColumn() : pair.leftColumn());
      }
      // An explore that extends another repeats its joins.
      if (!told.add(List.of(key, at))) {
        continue;
      }
      if (!near.isEmpty()) {
        linking.add(new LinkContext.Join(reader, left.table(), near, right.table(), far, at));
      }
      if (right.one()
          && fact.left().repeated() == Risk.BY_DESIGN
          && lacksKey(right.table(), verdict.right())) {
        contradict(reader, declared, left, right, at, "one_to_many");
      } else if (left.one()
          && fact.right().repeated() == Risk.BY_DESIGN
          && lacksKey(left.table(), verdict.left())) {
        contradict(reader, declared, right, left, at, "many_to_one");
      }
    }
  }

  private Verdict analyze(Side left, Side right, String on) {
    try {
      Analysis analysis =
          SqlAnalyzer.analyze(
              "select 1 from l join r on " + on,
              linking.dialect(),
              name ->
                  switch (name.toString()) {
                    case "l" -> linking.table(left.table()).named("l");
                    case "r" -> linking.table(right.table()).named("r");
                    default -> Table.unknown(name.toString());
                  });
      return analysis.gaps().isEmpty() && analysis.joins().size() == 1
          ? new Verdict(analysis.joins(), named(analysis, "l"), named(analysis, "r"))
          : Verdict.NONE;
    } catch (SqlException e) {
      return Verdict.NONE;
    }
  }

  private static List<String> named(Analysis analysis, String table) {
    return analysis.lineage().mentions().stream()
        .filter(use -> use.table().equals(table))
        .map(ColumnUse::column)
        .distinct()
        .toList();
  }

  /** A condition that names a whole key, even inside a cast, is given the benefit of the doubt. */
  private boolean lacksKey(String table, List<String> columns) {
    List<Constraint.Unique> keys = keys(table);
    return keys.stream().noneMatch(key -> columns.containsAll(key.columns()))
        && (keys.isEmpty() || keys.stream().anyMatch(JoinCheck::isMeant));
  }

  private static boolean isMeant(Constraint.Unique key) {
    return key.strength() != Strength.ASSUMED
        && (key.strength() != Strength.PROVED || key.columns().size() <= WIDEST_KEY);
  }

  private String digest(String table) {
    return digests.computeIfAbsent(table, id -> Digest.of(linking.table(id).toString()));
  }

  private void contradict(
      String reader, String declared, Side repeated, Side many, Location at, String instead) {
    String grain =
        keys(many.table()).stream()
            .min(Comparator.comparingInt(key -> key.columns().size()))
            .map(key -> ", whose key is " + String.join(", ", key.columns()))
            .orElse("");
    linking.add(
        Diagnostic.problem(
            reader,
            Code.CONTRADICTED_GRAIN,
            at,
            "is declared "
                + declared
                + ", but a row of "
                + name(repeated.table())
                + " can match several of "
                + name(many.table())
                + grain
                + ", so sums over "
                + name(repeated.table())
                + " may be too large",
            "Join on the whole key, or declare it " + instead + " or many_to_many."));
  }

  /** Checks that a primary key, which is made from these columns, can be unique. */
  public void key(String reader, String table, Set<String> columns, Location at) {
    List<Constraint.Unique> keys = keys(table);
    if (columns.isEmpty() || keys.stream().anyMatch(key -> columns.containsAll(key.columns()))) {
      return;
    }
    keys.stream()
        .filter(key -> isMeant(key) && key.columns().containsAll(columns))
        .findFirst()
        .ifPresent(
            key ->
                linking.add(
                    Diagnostic.problem(
                        reader,
                        Code.CONTRADICTED_GRAIN,
                        at,
                        "its primary key is made from "
                            + String.join(", ", columns)
                            + ", but "
                            + name(table)
                            + " is only known to have one row per "
                            + String.join(", ", key.columns())
                            + " ("
                            + key.strength().label()
                            + ")",
                        "Make the key from all of those columns: counts and sums across a join rely on it.")));
  }

  private List<Constraint.Unique> keys(String table) {
    return linking.table(table).constraints().stream()
        .filter(Constraint.Unique.class::isInstance)
        .map(Constraint.Unique.class::cast)
        .toList();
  }

  private String name(String id) {
    return linking.node(id).map(found -> found.name()).orElse(id);
  }
}

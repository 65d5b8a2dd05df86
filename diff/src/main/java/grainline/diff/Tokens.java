package grainline.diff;

import grainline.compiler.Compiled;
import grainline.compiler.Understanding;
import grainline.compiler.view.RevisionView;
import grainline.graph.NodeType;
import grainline.sql.Analysis;
import grainline.sql.diff.Difference;
import grainline.sql.diff.Inputs;
import grainline.sql.lineage.Lineage;
import grainline.sql.plan.BoundQuery;
import grainline.sql.schema.Table;
import grainline.sql.text.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What tables stand for in fingerprints. A table that a change has altered gets a new token. A
 * model that only one revision has is read through, so extracting or renaming one changes nothing.
 *
 * @param changes gives a table's change, or is null for the base, where nothing has changed
 * @param spread whether changes upstream count, or are taken as given
 * @param through further models to read through
 */
public record Tokens(
    Comparison comparison,
    RevisionView side,
    RevisionView other,
    @Nullable Function<String, Change> changes,
    boolean spread,
    Set<String> through)
    implements Inputs {
  public static Tokens ofBase(Comparison comparison, Set<String> through) {
    return new Tokens(comparison, comparison.base, comparison.head, null, false, through);
  }

  public static Tokens ofHead(Comparison comparison, boolean spread, Set<String> through) {
    return new Tokens(
        comparison, comparison.head, comparison.base, comparison::change, spread, through);
  }

  @Override
  public String rows(Table table) {
    Compiled relation = side.relation(table.id());
    boolean outside = relation != null && relation.definition().node().type() == NodeType.SOURCE;
    // A source that has moved is reported once, at the source.
    String name =
        outside && relation != null && other.relation(table.id()) == null
            ? sameTable(relation)
            : formerId(table.id());
    return spread && changes != null && changes.apply(table.id()).total.rows()
        ? name + " changed"
        : name;
  }

  /** A source that only one revision has is known by the table that it names. */
  private String sameTable(Compiled source) {
    TableName name = source.definition().relation();
    return other.revision().relations().values().stream()
        .filter(
            known ->
                known.definition().body() == null && known.definition().relation().matches(name))
        .map(Compiled::id)
        .findFirst()
        .map(id -> changes == null && side.relation(id) == null ? source.id() : id)
        .orElse(source.id());
  }

  @Override
  public String column(Table table, String name) {
    if (changes == null) {
      return name;
    }
    Change change = changes.apply(table.id());
    Difference total = change.total;
    boolean listed =
        side.table(table.id()).columns().stream().anyMatch(column -> column.name().equals(name));
    boolean changed = total.changed().contains(name) || (!listed && total.changed().contains("*"));
    String old =
        total
            .renamed()
            .getOrDefault(name, spread ? name : change.own.renamed().getOrDefault(name, name));
    return spread && changed ? name + " changed" : old;
  }

  @Override
  public @Nullable BoundQuery inlined(Table table, List<String> read) {
    Compiled relation = side.relation(table.id());
    if (relation == null
        || (other.relation(table.id()) != null && !through.contains(table.id()))
        || relation.understanding() != Understanding.ANALYZED
        || relation.definition().node().type() != NodeType.MODEL
        || !isItsQuery(relation)) {
      return null;
    }
    List<BoundQuery> plans = side.bind(relation, id -> withRead(relation, table(id), read));
    return plans.isEmpty()
            || plans.getFirst().scans().stream()
                .anyMatch(scan -> scan.table().id().equals(table.id()))
        ? null
        : plans.getFirst();
  }

  /** Whether a model holds just what its first query gives, on every run and for every target. */
  private boolean isItsQuery(Compiled model) {
    return comparison.isItsQuery(side, model.id()) && !BranchChanges.hidesBranch(side, model);
  }

  /** A model that cannot be read through is known by its old name, if nothing else is new. */
  private String formerId(String id) {
    Compiled model = changes == null || other.relation(id) != null ? null : side.relation(id);
    if (model != null && model.definition().node().type() == NodeType.SEED) {
      return other.revision().relations().values().stream()
          .filter(
              twin ->
                  twin.definition().node().type() == NodeType.SEED
                      && side.relation(twin.id()) == null)
          .filter(
              twin ->
                  twin.table().columns().equals(model.table().columns())
                      && other.contents().cells(twin).equals(side.contents().cells(model)))
          .map(Compiled::id)
          .findFirst()
          .orElse(id);
    }
    if (model == null || model.queries().isEmpty()) {
      return id;
    }
    return other.revision().relations().values().stream()
        .filter(
            twin ->
                side.relation(twin.id()) == null
                    && twin.definition()
                        .build()
                        .settings()
                        .equals(model.definition().build().settings())
                    && twin.definition()
                        .build()
                        .hookTemplates()
                        .equals(model.definition().build().hookTemplates())
                    && (!model.definition().build().storage().keepsRows()
                        || twin.definition().relation().equals(model.definition().relation()))
                    && nameless(twin).equals(nameless(model))
                    && Unrendered.written(other, twin, true)
                        .equals(Unrendered.written(side, model, true)))
        .map(Compiled::id)
        .findFirst()
        .orElse(id);
  }

  private static List<String> nameless(Compiled model) {
    String name = "\\b" + Pattern.quote(model.definition().node().name()) + "\\b";
    return Unrendered.sql(model).stream().map(sql -> sql.replaceAll(name, "this")).toList();
  }

  /** A table without the keys that a change upstream may have broken. */
  private Table table(String id) {
    return spread && changes != null ? comparison.table(id) : side.table(id);
  }

  /** An open table has the columns that are read through a model's star over it. */
  private static Table withRead(Compiled model, Table table, List<String> read) {
    Set<String> known = new HashSet<>(Set.of("*"));
    table.columns().forEach(column -> known.add(column.name()));

    List<Lineage> lineages =
        model.queries().stream()
            .limit(1)
            .flatMap(query -> query.analysis().stream())
            .map(Analysis::lineage)
            .toList();
    lineages.forEach(lineage -> lineage.outputs().forEach(output -> known.add(output.name())));
    return Guesses.with(
        table,
        lineages.stream()
            .flatMap(lineage -> lineage.openStars().stream())
            .filter(star -> star.table().equals(table.id()))
            .flatMap(star -> read.stream().filter(name -> !star.except().contains(name)))
            .filter(known::add)
            .toList());
  }
}

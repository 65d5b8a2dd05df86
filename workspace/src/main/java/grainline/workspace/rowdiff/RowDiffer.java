package grainline.workspace.rowdiff;

import grainline.core.Phrases;
import grainline.diff.Comparison;
import grainline.graph.Node;
import grainline.sql.text.Dialect;
import grainline.workspace.Context;
import grainline.workspace.change.Inliner;
import grainline.workspace.change.PrivateUses;
import grainline.workspace.index.PersonalColumns;
import grainline.workspace.warehouse.Trial;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares the rows of the models that a change affects, within the limits on cost. */
public final class RowDiffer {
  /** Later models mostly show the same rows again, and each sample costs a query. */
  private static final int MAX_SAMPLED_MODELS = 3;

  private final Comparison comparison;
  private final Set<String> changed;
  private final Trial trial;
  private final PrivateUses uses;
  private final Context context;
  private final DiffOptions options;
  private int sampled;

  /** {@code changed} has the ids of what is affected or rewritten. */
  public RowDiffer(
      Comparison comparison,
      Set<String> changed,
      Trial trial,
      PrivateUses uses,
      Context context,
      DiffOptions options) {
    this.comparison = comparison;
    this.changed = changed;
    this.trial = trial;
    this.uses = uses;
    this.context = context;
    this.options = options;
  }

  /** The diff of a model that can be measured, given its rows in the larger revision or else 0. */
  public RowDiff diff(Node model, long rows) {
    boolean named = options.models().stream().anyMatch(model.name()::equalsIgnoreCase);
    if (!named && !options.models().isEmpty()) {
      return RowDiff.untaken(model, "It is not named with --diff.");
    }
    if (!named && trial.engine().isMetered() && !options.dryRun()) {
      return RowDiff.untaken(
          model,
          "Queries on "
              + trial.engine().label()
              + " cost money, so name the models to compare with --diff. --dry-run estimates the cost.");
    }
    try {
      Inliner base = new Inliner(comparison.base(), changed, trial, uses);
      Versions versions = new Versions(model.id(), base, comparison.head(), trial);
      List<RowDiff.Read> reads =
          versions.reads().stream()
              .map(
                  table ->
                      new RowDiff.Read(
                          table.relation().toString(), known(table.rows()), known(table.bytes())))
              .toList();
      long most = reads.stream().flatMap(read -> read.rows().stream()).reduce(rows, Math::max);
      if (options.maxRows() > 0 && most > options.maxRows()) {
        return RowDiff.untaken(
            model,
            "It has or reads " + Phrases.count(most, "row") + ", which is more than --max-rows.");
      }
      ModelDiff diff = new ModelDiff(model, comparison, versions, options.tolerance());
      if (options.dryRun()) {
        return diff.plan(reads);
      }
      // A server's callers choose the SQL, and may not have the right to read rows.
      boolean shows =
          options.samples()
              && !context.indexed().isPublished()
              && (named || sampled < MAX_SAMPLED_MODELS);
      RowDiff found = diff.run(shows ? columns -> mask(model, versions, columns) : null);
      sampled += found.samples() == null ? 0 : 1;
      return found;
    } catch (Trial.Failure failure) {
      return RowDiff.untaken(model, String.valueOf(failure.getMessage()));
    }
  }

  private static Optional<Long> known(long estimate) {
    return estimate < 0 ? Optional.empty() : Optional.of(estimate);
  }

  private SampleMask mask(Node model, Versions versions, List<ColumnPair> columns) {
    Dialect dialect = trial.engine().dialect();
    List<String> names = ModelDiff.names(columns);
    return context.ask(
        index -> {
          PersonalColumns indexed = trial.personal(index);
          PersonalInEither personal = new PersonalInEither(comparison, changed, index, indexed);
          return new SampleMask(
              names,
              names.stream()
                  .filter(name -> personal.has(model.id(), dialect.normalize(name, true)))
                  .collect(Collectors.toSet()),
              Stream.of(Side.values())
                  .map(side -> versions.masking(side, columns, indexed))
                  .toList());
        });
  }
}

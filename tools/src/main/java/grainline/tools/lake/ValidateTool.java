package grainline.tools.lake;

import grainline.compiler.config.Configuration;
import grainline.core.Diagnostic;
import grainline.core.UsageException;
import grainline.graph.Labels;
import grainline.graph.Node;
import grainline.io.snapshot.Snapshot;
import grainline.sources.lake.LakeSource;
import grainline.sources.lake.PlacedCheck;
import grainline.tools.answer.Print;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.connect.Engine;
import grainline.warehouse.pipeline.Check;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.Selection;
import grainline.workspace.warehouse.Trial;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** {@code validate}: runs the declared checks inside the warehouse. */
public final class ValidateTool implements Tool<ValidateTool.Request, ValidateTool.Result> {
  /** Which tables' checks to run. */
  public record Request(
      @Parameter(help = "A dbt selection or a table's name. Needed on a metered warehouse.")
          List<String> select) {}

  /** One check of one table, and where it is declared. */
  public record Checked(String table, String file, int line, Check.Result result) {}

  /** Every check that was run. */
  public record Result(List<Checked> checks) {}

  @Override
  public Offer offer() {
    return new Offer(
        "validate",
        null,
        "Run the declared data checks in the warehouse.",
        "Runs the checks of pipeline.yml and checks.yml files as read-only queries, without Spark. Failures become caveats of the table and of all that is made from it. Exits with 1 if a check that is no mere warning fails or cannot be run.",
        "grainline validate --select silver.orders");
  }

  @Override
  public Result run(Request request, Context context) {
    List<Diagnostic> problems = new ArrayList<>();
    Snapshot files = context.indexed().workingTree();
    if (LakeSource.pipelines(Configuration.read(files).visible(files), problems).isEmpty()
        || !problems.isEmpty()) {
      throw new UsageException(
          problems.isEmpty()
              ? "No checks are declared. Write a checks.yml, as in: tables: {orders: {checks: [unique: order_id]}}"
              : problems.getFirst().location() + ": " + problems.getFirst().message() + ".");
    }
    Outcomes outcomes = new Outcomes();
    Result result =
        Trial.onFreshCatalog(
            context,
            trial -> {
              if (trial.engine().isMetered() && request.select().isEmpty()) {
                throw new UsageException(
                    "Queries on "
                        + trial.engine().label()
                        + " cost money, so say which tables to check with --select.");
              }
              return context.ask(
                  index -> check(chosen(request, index), index, trial, context, outcomes));
            });
    outcomes.keep(context);
    return result;
  }

  private static List<PlacedCheck> chosen(Request request, Index index) {
    Set<String> tables = new HashSet<>();
    for (String word : request.select()) {
      List<Node> named = word.matches("[\\w.:]+") ? index.names().resolve(word) : List.of();
      (named.isEmpty() ? Selection.of(index, word) : named).forEach(node -> tables.add(node.id()));
    }
    List<PlacedCheck> checks =
        index.attached(PlacedCheck.ATTACHMENT, PlacedCheck.class).stream()
            .filter(check -> request.select().isEmpty() || tables.contains(check.table()))
            .sorted(
                Comparator.comparing((PlacedCheck check) -> check.location().file())
                    .thenComparingInt(check -> check.location().line()))
            .toList();
    if (checks.isEmpty()) {
      throw new UsageException(
          "No checks are declared on "
              + (request.select().isEmpty() ? "any table." : "that selection."));
    }
    return checks;
  }

  private static Result check(
      List<PlacedCheck> checks, Index index, Trial trial, Context context, Outcomes outcomes) {
    List<Checked> done = new ArrayList<>();
    for (PlacedCheck placed : checks) {
      Node table = index.names().node(placed.table());
      context.progress().report("Checking " + table.name(), done.size(), checks.size());
      Check.Result result;
      try {
        StoredTable own = stored(table, trial);
        StoredTable target =
            placed.target().isEmpty() ? own : stored(index.names().node(placed.target()), trial);
        result =
            placed
                .check()
                .judge(trial.row(sql(placed.check(), own, target, trial.engine())), Instant.now());
      } catch (Trial.Failure failure) {
        result = placed.check().unrun(String.valueOf(failure.getMessage()));
      }
      outcomes.check(table.id(), result, "", placed.location().file());
      done.add(
          new Checked(
              Labels.label(table), placed.location().file(), placed.location().line(), result));
    }
    return new Result(done);
  }

  private static StoredTable stored(Node node, Trial trial) {
    return trial
        .table(node)
        .orElseThrow(() -> new Trial.Failure("the warehouse has no table for " + node.name()));
  }

  /** A column is named in any letter case, and quoted as the warehouse has it. */
  private static String sql(Check check, StoredTable own, StoredTable target, Engine engine) {
    Check spelled =
        new Check(
            check.kind(),
            spell(own, check.columns()),
            check.values(),
            check.quoted(),
            check.to(),
            spell(target, check.toColumns()),
            check.where(),
            check.warning(),
            check.line());
    return engine.unparser().query(spelled.query(own.relation().from(), target.relation().from()));
  }

  private static List<String> spell(StoredTable table, List<String> columns) {
    return table
        .spell(columns)
        .orElseThrow(
            () ->
                new Trial.Failure(
                    table.relation().name() + " has no column " + String.join(" or ", columns)));
  }

  @Override
  public void print(Result result, Text out) {
    for (Checked checked : result.checks()) {
      if (!checked.result().passed()) {
        Outcomes.print(
            checked.result(),
            Print.place(checked.file(), checked.line(), out)
                .add(Text.Style.NAME, checked.table())
                .add(": "));
      }
    }
    out.line(Outcomes.summary(result.checks().stream().map(Checked::result).toList()));
  }

  @Override
  public boolean isNegative(Result result) {
    return result.checks().stream().anyMatch(checked -> checked.result().fails());
  }

  @Override
  public boolean reachesWarehouse() {
    return true;
  }
}

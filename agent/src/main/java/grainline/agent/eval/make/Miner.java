package grainline.agent.eval.make;

import grainline.agent.eval.retrieval.Sources;
import grainline.agent.eval.site.Site;
import grainline.agent.eval.site.Sites;
import grainline.agent.eval.suite.Suite;
import grainline.agent.eval.suite.Task;
import grainline.core.UsageException;
import grainline.workspace.Context;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Drafts a suite from a project. The same project gives the same suite. */
public final class Miner {
  private Miner() {}

  /** Fills an empty suite with up to {@code count} tasks of each sort. */
  public static Suite draft(Suite empty, Context context, int count) {
    List<Task> tasks = new ArrayList<>();
    try (Sites sites = new Sites(empty, context)) {
      Site site = sites.of("", List.of());
      Sources sources = new Sources(site.folder());
      SourceCases text = new SourceCases(sources, new Random(1));
      number("readers", text.readers().limit(count).toList(), tasks);
      number("column", text.columns().limit(count).toList(), tasks);
      context.progress().report("Trying faults", 0, 0);
      number(
          "fault",
          site.hasWarehouse()
              ? new FaultCases(sources, site).draft(count, new Random(1))
              : List.of(),
          tasks);
      number(
          "history",
          empty.project().isEmpty() ? HistoryCases.draft(context.workspace(), count) : List.of(),
          tasks);
    } catch (SQLException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
    return new Suite(
        empty.file(), empty.project(), empty.warehouse(), empty.today(), List.of(), tasks);
  }

  private static void number(String sort, List<Task> drafts, List<Task> tasks) {
    for (int i = 0; i < drafts.size(); i++) {
      Task each = drafts.get(i);
      tasks.add(
          new Task(
              sort + "-" + (i + 1),
              each.kind(),
              each.prompt(),
              each.commit(),
              each.inject(),
              each.names(),
              each.allowed(),
              each.sql(),
              each.edit(),
              each.changes(),
              each.gone(),
              each.lookup()));
    }
  }
}

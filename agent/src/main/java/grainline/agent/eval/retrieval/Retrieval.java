package grainline.agent.eval.retrieval;

import grainline.agent.eval.score.NameMatch;
import grainline.agent.eval.site.Site;
import grainline.agent.eval.site.Sites;
import grainline.agent.eval.suite.Suite;
import grainline.agent.eval.suite.Task;
import grainline.agent.model.Tokens;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.io.json.Json;
import grainline.tools.frame.Outcome;
import grainline.tools.frame.Text;
import grainline.tools.impact.ImpactTool;
import grainline.tools.lineage.LineageTool;
import grainline.tools.search.SearchTool;
import grainline.workspace.Context;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compares the evidence found, and the tokens read, by one call of Grainline and by grep. */
public final class Retrieval {
  private Retrieval() {}

  /** The mean share of each case's evidence that was shown, and all the tokens that were. */
  public record Side(double recall, long tokens) {
    public static Side of(List<Side> cases) {
      return new Side(
          cases.stream().mapToDouble(Side::recall).average().orElse(0),
          cases.stream().mapToLong(Side::tokens).sum());
    }
  }

  /** One case. {@code missed} is what Grainline did not show. */
  public record Found(String id, String question, Side graph, Side grep, List<String> missed) {}

  public static List<Found> of(Suite suite, Context context) {
    List<Found> found = new ArrayList<>();
    try (Sites sites = new Sites(suite, context)) {
      Map<Site, Sources> texts = new HashMap<>();
      for (Task task : suite.tasks()) {
        Task.Lookup lookup = task.lookup();
        if (lookup != null) {
          context.progress().report("Looking up " + suite.file().getFileName(), found.size(), 0);
          Site site = sites.of(task);
          String graph = graph(site.context(), lookup);
          String question =
              lookup.way() == Task.Lookup.Way.DOWN
                  ? (lookup.subject().contains(".") ? "down a column" : "down a model")
                  : Json.label(lookup.way());
          found.add(
              new Found(
                  task.id(),
                  question,
                  side(task, graph),
                  side(
                      task,
                      GrepAndRead.shown(
                          texts.computeIfAbsent(site, key -> new Sources(key.folder())),
                          task,
                          lookup)),
                  missed(task, graph)));
        }
      }
    }
    return found;
  }

  /** What an MCP client is sent for one call with default arguments. An error is sent too. */
  private static String graph(Context context, Task.Lookup lookup) {
    String subject = lookup.subject();
    try {
      return switch (lookup.way()) {
        case DOWN, USERS -> Outcome.forAgent(new ImpactTool(), Map.of("name", subject), context);
        case UP -> Outcome.forAgent(new LineageTool(), Map.of("name", subject), context);
        case TEXT -> Outcome.forAgent(new SearchTool(), Map.of("query", subject), context);
      };
    } catch (UsageException e) {
      return String.valueOf(e.getMessage());
    }
  }

  private static List<String> missed(Task task, String shown) {
    return task.names().stream().filter(name -> !NameMatch.shows(shown, name)).toList();
  }

  private static Side side(Task task, String shown) {
    return new Side(
        1 - missed(task, shown).size() / (double) task.names().size(), Tokens.count(shown));
  }

  public static void print(List<Found> cases, Text out) {
    Map<String, List<Found>> groups =
        cases.stream()
            .collect(
                Collectors.groupingBy(Found::question, LinkedHashMap::new, Collectors.toList()));
    groups.put("all", cases);
    List<List<@Nullable Object>> rows = new ArrayList<>();
    groups.forEach(
        (name, group) -> {
          Side graph = Side.of(group.stream().map(Found::graph).toList());
          Side grep = Side.of(group.stream().map(Found::grep).toList());
          rows.add(
              Arrays.<@Nullable Object>asList(
                  name,
                  group.size(),
                  percent(graph.recall()),
                  percent(grep.recall()),
                  graph.tokens(),
                  grep.tokens(),
                  percent(graph.tokens() / (double) Math.max(1, grep.tokens()))));
        });
    grainline.tools.answer.Grid.print(
        List.of("question", "cases", "recall", "grep's", "tokens", "grep's", "share"), rows, out);
    cases.stream()
        .filter(each -> !each.missed().isEmpty())
        .forEach(
            each ->
                out.line(each.id() + ": Grainline did not show " + Phrases.some(each.missed(), 5)));
  }

  private static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }
}

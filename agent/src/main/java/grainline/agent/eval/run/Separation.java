package grainline.agent.eval.run;

import grainline.agent.context.Briefing;
import grainline.agent.context.Rung;
import grainline.agent.context.SchemaIndex;
import grainline.agent.eval.suite.Golden;
import grainline.core.Address;
import grainline.core.Phrases;
import grainline.sql.SqlAnalyzer;
import grainline.workspace.Context;
import grainline.workspace.lookup.Lookup;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/**
 * How much room a suite leaves for context to help, found without a model.
 *
 * @param facts how many questions name the fact that tells their right query from the tempting one
 * @param separated those whose fact is in the whole context, with every table of a right query, and
 *     not in the bare DDL
 * @param inDdl the ids of those whose fact is in the bare DDL
 * @param lacking the ids of those whose whole context lacks the fact or a table
 */
public record Separation(int facts, int separated, List<String> inDdl, List<String> lacking) {
  static Separation of(
      List<Golden> questions, Context context, BiFunction<Golden, Set<Rung>, Briefing> briefing) {
    List<Golden> stated = questions.stream().filter(golden -> golden.fact() != null).toList();
    List<String> inDdl =
        ids(stated, golden -> holds(briefing.apply(golden, Set.of(Rung.DDL)), golden, context));
    List<String> lacking =
        ids(
            stated,
            golden -> {
              Briefing whole = briefing.apply(golden, Rung.upTo(Rung.values().length));
              return !holds(whole, golden, context) || !showsTables(whole, golden, context);
            });
    int separated =
        ids(stated, golden -> !inDdl.contains(golden.id()) && !lacking.contains(golden.id()))
            .size();
    return new Separation(stated.size(), separated, inDdl, lacking);
  }

  private static List<String> ids(List<Golden> questions, Predicate<Golden> test) {
    return questions.stream().filter(test).map(Golden::id).toList();
  }

  /** A column that has a comment has a line of its own. */
  private static boolean holds(Briefing briefing, Golden golden, Context context) {
    Golden.Fact fact = Objects.requireNonNull(golden.fact());
    Address about = Address.of(context.ask(index -> Lookup.node(index, fact.about()).id()));
    return briefing
        .sheets()
        .getOrDefault(about.node(), "")
        .lines()
        .filter(
            line ->
                !about.isColumn()
                    || line.strip().replace("\"", "").startsWith(about.column() + " "))
        .anyMatch(
            line -> line.toLowerCase(Locale.ROOT).contains(fact.says().toLowerCase(Locale.ROOT)));
  }

  private static boolean showsTables(Briefing briefing, Golden golden, Context context) {
    return context.ask(
        index ->
            golden.sql().stream()
                .anyMatch(
                    sql ->
                        SqlAnalyzer.analyze(
                                sql, SchemaIndex.of(context, index).dialect(), index.catalog())
                            .lineage()
                            .reads()
                            .stream()
                            .allMatch(read -> briefing.sheets().containsKey(read.table()))));
  }

  public String text() {
    return "The context holds the separating fact, and the bare DDL does not, for "
        + separated
        + " of "
        + facts
        + "."
        + (inDdl.isEmpty() ? "" : " The DDL holds it for " + Phrases.some(inDdl, 10) + ".")
        + (lacking.isEmpty()
            ? ""
            : " The context lacks it, or a table, for " + Phrases.some(lacking, 10) + ".");
  }
}

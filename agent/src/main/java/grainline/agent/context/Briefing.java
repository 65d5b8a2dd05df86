package grainline.agent.context;

import grainline.agent.model.Replies;
import grainline.agent.model.Tokens;
import grainline.core.Phrases;
import grainline.sql.write.Quoting;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.joins.DirectJoin;
import grainline.workspace.lookup.UpstreamClosure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The context for one question.
 *
 * @param sheets what it says of each table that it shows, by the table's id, most relevant first
 */
public record Briefing(String text, Map<String, String> sheets) {
  private static final int MAX_TABLES = 24;
  private static final int LEADING = 2;

  /** What the tags around the sections take. */
  private static final int FRAMES = 40;

  /**
   * What to write about.
   *
   * @param examples verified examples as text, best first, each with the tables that it reads
   * @param budget the most tokens
   */
  public record Request(
      String question, Set<Rung> rungs, boolean dataValues, List<Passage> examples, int budget) {}

  /** A piece of context, and the ids of the tables that it relies on. */
  public record Passage(String text, List<String> tables) {}

  public static Briefing of(
      Request request, SchemaIndex schemaIndex, Context context, Index index) {
    Set<Rung> rungs = request.rungs();
    Set<String> asked = Stems.withCompounds(request.question());
    int budget = request.budget() - FRAMES;
    List<Passage> recipes =
        !rungs.contains(Rung.METRICS)
            ? List.of()
            : within(
                schemaIndex.recipes.best(asked, index).stream()
                    .map(recipe -> new Passage(recipe.text(), recipe.tables()))
                    .toList(),
                budget / 6);
    List<Passage> examples = within(request.examples(), budget / 6);
    List<String> read =
        Stream.concat(recipes.stream().limit(1), examples.stream().limit(1))
            .flatMap(passage -> passage.tables().stream())
            .toList();
    boolean showsTables = !Collections.disjoint(rungs, Rung.upTo(3));
    List<Sheet> ranked =
        showsTables ? schemaIndex.ranking.best(asked, read, MAX_TABLES) : List.of();
    List<Passage> caveats =
        rungs.contains(Rung.METRICS) && request.dataValues()
            ? within(caveats(Phrases.first(ranked, 8), context, index), budget / 15)
            : List.of();
    budget -= Tokens.count(text(recipes) + text(examples) + text(caveats));

    Map<String, String> tables =
        fit(
            ranked,
            new SheetText(
                rungs,
                request.dataValues(),
                asked,
                schemaIndex,
                new SheetFacts(index, schemaIndex.facts)),
            budget - (rungs.contains(Rung.DOCS) ? budget / 12 : 0));
    String ddl = String.join("", tables.values());
    List<Sheet> shown = tables.keySet().stream().map(schemaIndex::sheet).toList();
    List<Passage> joins =
        rungs.contains(Rung.DOCS)
            ? within(joins(shown, schemaIndex, index), budget - Tokens.count(ddl))
            : List.of();
    return new Briefing(
        section("tables", ddl)
            + section("joins", text(joins))
            + section("metrics", text(recipes))
            + section("caveats", text(caveats))
            + section("examples", text(examples)),
        tables);
  }

  /** The ids of the tables that it shows. */
  public List<String> tables() {
    return List.copyOf(sheets.keySet());
  }

  /**
   * Most of the budget goes to naming many tables briefly, and the rest to saying more of the best.
   */
  private static Map<String, String> fit(List<Sheet> ranked, SheetText writer, int budget) {
    String[] texts = new String[ranked.size()];
    int[] sizes = new int[ranked.size()];
    record Pass(SheetText.Detail detail, int tables, double share, boolean adds) {}
    List<Pass> passes =
        List.of(
            new Pass(SheetText.Detail.BRIEF, LEADING, 1, true),
            new Pass(SheetText.Detail.NAMES, LEADING, 0.4, false),
            new Pass(SheetText.Detail.BRIEF, MAX_TABLES / 2, 0.8, true),
            new Pass(SheetText.Detail.NAMES, 2 * LEADING, 0.9, false),
            new Pass(SheetText.Detail.FULL, LEADING, 0.9, false),
            new Pass(SheetText.Detail.BRIEF, MAX_TABLES, 0.9, true),
            new Pass(SheetText.Detail.NAMES, MAX_TABLES, 1, false),
            new Pass(SheetText.Detail.FULL, MAX_TABLES, 1, false));
    Map<String, Integer> counted = new HashMap<>();
    int used = 0;
    for (Pass pass : passes) {
      for (int i = 0; i < Math.min(ranked.size(), pass.tables()); i++) {
        if ((texts[i] == null) == pass.adds() && used < pass.share() * budget) {
          String text = writer.write(ranked.get(i), pass.detail());
          int size = counted.computeIfAbsent(text, Tokens::count);
          if (size > sizes[i] && used - sizes[i] + size <= pass.share() * budget) {
            used += size - sizes[i];
            texts[i] = text;
            sizes[i] = size;
          }
        }
      }
    }
    Map<String, String> fitted = new LinkedHashMap<>();
    IntStream.range(0, texts.length)
        .filter(i -> texts[i] != null)
        .forEach(i -> fitted.put(ranked.get(i).id(), texts[i]));
    return fitted;
  }

  private static List<Passage> joins(List<Sheet> shown, SchemaIndex schemaIndex, Index index) {
    List<String> ids = shown.stream().map(Sheet::id).toList();
    Map<Set<String>, DirectJoin> joins = new LinkedHashMap<>();
    ids.stream()
        .flatMap(id -> schemaIndex.joins.getOrDefault(id, List.of()).stream())
        .filter(
            join ->
                ids.contains(schemaIndex.sheet(join.left()).id())
                    && ids.contains(schemaIndex.sheet(join.right()).id()))
        .forEach(join -> joins.putIfAbsent(join.columns(), join));
    // A name fits each version of a table, from raw to mart. One guess for a column is enough.
    Set<String> joined =
        joins.values().stream()
            .map(join -> join.left() + join.leftColumns())
            .collect(Collectors.toCollection(HashSet::new));
    for (DirectJoin guess :
        DirectJoin.guessed(
                index, Phrases.first(shown, MAX_TABLES / 2).stream().map(Sheet::outline).toList())
            .stream()
            .sorted(
                Comparator.comparingDouble(
                        (DirectJoin join) -> -schemaIndex.sheet(join.right()).standing())
                    .thenComparingInt(join -> ids.indexOf(join.right())))
            .toList()) {
      if (joined.add(guess.left() + guess.leftColumns())) {
        joins.putIfAbsent(guess.columns(), guess);
      }
    }
    return joins.values().stream()
        .sorted(
            Comparator.comparingInt(
                join ->
                    ids.indexOf(schemaIndex.sheet(join.left()).id())
                        + ids.indexOf(schemaIndex.sheet(join.right()).id())
                        + (join.guessed() ? 3 : 0)))
        .map(join -> new Passage(line(join, schemaIndex), List.of()))
        .distinct()
        .toList();
  }

  private static String line(DirectJoin join, SchemaIndex schemaIndex) {
    String left = schemaIndex.sheet(join.left()).sqlName();
    String right = schemaIndex.sheet(join.right()).sqlName();
    String on =
        IntStream.range(0, join.leftColumns().size())
            .mapToObj(
                i ->
                    left
                        + "."
                        + Quoting.column(join.leftColumns().get(i), schemaIndex.dialect())
                        + " = "
                        + right
                        + "."
                        + Quoting.column(join.rightColumns().get(i), schemaIndex.dialect()))
            .collect(Collectors.joining(" and "));
    return on
        + " -- "
        + (join.fromOne() ? "one to one" : join.toOne() ? "many to one" : "may repeat rows")
        + (join.guessed() ? ", by name only" : "")
        + "\n";
  }

  private static List<Passage> caveats(List<Sheet> sheets, Context context, Index index) {
    return Caveats.of(
            sheets.stream().map(Sheet::id).toList(),
            sheets.stream().map(sheet -> UpstreamClosure.whole(sheet.node())).toList(),
            context,
            index)
        .stream()
        .map(caveat -> new Passage(caveat + "\n", List.of()))
        .toList();
  }

  private static List<Passage> within(List<Passage> passages, int budget) {
    List<Passage> kept = new ArrayList<>();
    int left = budget;
    for (Passage passage : Phrases.first(passages, 60)) {
      int size = Tokens.count(passage.text());
      if (size <= left) {
        kept.add(passage);
        left -= size;
      }
    }
    return kept;
  }

  private static String text(List<Passage> passages) {
    return passages.stream().map(Passage::text).collect(Collectors.joining());
  }

  private static String section(String tag, String text) {
    return text.isEmpty() ? "" : Replies.data(tag, text);
  }
}

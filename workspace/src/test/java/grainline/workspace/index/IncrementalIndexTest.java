package grainline.workspace.index;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.compiler.Compiled;
import grainline.compiler.PreviousCompilation;
import grainline.compiler.Revision;
import grainline.core.Code;
import grainline.documents.store.Uris;
import grainline.graph.Node;
import grainline.graph.store.Graph;
import grainline.io.snapshot.Overlay;
import grainline.io.store.Database;
import grainline.workspace.library.DocumentSession;
import grainline.workspace.search.Search;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** After any sequence of edits, the refreshed graph equals one built from nothing. */
class IncrementalIndexTest {
  private static final int MODELS = 7;
  private static final List<String> BODIES =
      List.of(
          "select * from $1",
          "select x.a, y.b from $1 x join (select a, max(b) as b from $2 group by a) y on x.a = y.a",
          "select distinct a, b from $1",
          "select a, b from $1",
          "\n-- moved\nselect a, b from $1",
          "select x.a, y.b, 1 as c from $1 x join $2 y on x.a = y.a",
          "select a, {{ total('b') }} as b from $1 group by a",
          "select a, b from $1 union all select b, a from $2 where c > {{ var('least', 0) }}",
          "select {{ dbt_utils.star($r) }} from $1",
          "{{ config(materialized='ephemeral') }} select *, a + 1 as d from $1",
          "{{ config(materialized='incremental') }} select a, b from $1"
              + " {% if is_incremental() %} where b > (select max(b) from {{ this }}) {% endif %}",
          "{{ config(enabled=false) }} select 1 as a",
          "select 1 as a, 2 as b",
          "select 1 as a {% if execute %} {% for node in graph.nodes.values() %}"
              + ", 1 as {{ node.name }}_{{ node.config.materialized }}_"
              + "{{ node.depends_on.nodes | length }}_{{ node.description | length }}"
              + " {% endfor %} {% endif %}",
          "select (( from $1",
          "select {{ nowhere() }} from $1");

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void anIncrementalIndexEqualsACleanOne(int seed, @TempDir Path folder) throws IOException {
    Random random = new Random(seed);
    Map<String, String> files = new TreeMap<>();
    files.put(
        "guide.md", "# Guide\n\n`m%d.c`, `main.m%d`, `m2.sql` and `d`".formatted(seed, seed + 2));
    Shop edited = new Shop(folder.resolve("edited"));
    files.forEach(edited::write);
    for (int step = 0; step < 25; step++) {
      for (int edits = step == 0 ? 15 : 1 + random.nextInt(2); edits > 0; edits--) {
        Map.Entry<String, String> edit = edit(random);
        if (random.nextInt(7) == 0) {
          files.remove(edit.getKey());
          Files.deleteIfExists(folder.resolve("edited").resolve(edit.getKey()));
        } else {
          files.put(edit.getKey(), edit.getValue());
          edited.write(edit.getKey(), edit.getValue());
        }
      }
      if (step % 9 == 8) {
        // What a refresh does not load from the cache may vanish from it.
        try (Database cache = Database.open(edited.context().indexed().cacheFile())) {
          cache.update("DELETE FROM entries WHERE key NOT LIKE '%metadata:%'");
        }
      }
      Shop clean = new Shop(folder.resolve("clean" + step));
      files.forEach(clean::write);
      assertThat(dump(edited)).as("step %d of %s", step, files).isEqualTo(dump(clean));
    }
  }

  /**
   * These edits keep each model's refs and config, so one reading of the project serves them all.
   */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void soDoesOneAfterEditsToSqlAlone(int seed, @TempDir Path folder) throws IOException {
    Random random = new Random(seed);
    Map<String, String> files = new TreeMap<>();
    for (int i = 0; i < 30; i++) {
      Map.Entry<String, String> edit = edit(random);
      files.put(edit.getKey(), edit.getValue());
    }
    Map<String, String> first = Map.copyOf(files);
    List<String> models =
        files.keySet().stream().filter(file -> file.matches("models/.*sql")).toList();
    List<String> wrappers =
        List.of(
            "%s",
            "\n\n%s",
            "select *, 1 as e from (%s)",
            "select a from (%s) group by a",
            "%s ((",
            "%s {{ total('a') }}",
            "select * from (%s), main.m3");
    Shop edited = new Shop(folder.resolve("edited"));
    files.forEach(edited::write);
    for (int step = 0; step < 15; step++) {
      String model = models.get(random.nextInt(models.size()));
      files.put(model, wrappers.get(random.nextInt(wrappers.size())).formatted(first.get(model)));
      edited.write(model, files.get(model));
      if (step % 5 == 4) {
        try (Database cache = Database.open(edited.context().indexed().cacheFile())) {
          cache.update("DELETE FROM entries");
        }
      }
      Shop clean = new Shop(folder.resolve("clean" + step));
      files.forEach(clean::write);
      assertThat(dump(edited)).as("step %d of %s", step, files).isEqualTo(dump(clean));
    }
  }

  @Test
  void anEditToSqlSharesWhatItDoesNotReach(@TempDir Path folder) {
    Shop shop = new Shop(folder);
    shop.write("models/up.sql", "select 1 as a").write("models/aside.sql", "select 2 as b");
    shop.write("models/down.sql", "select * from {{ ref('up') }}");
    Workspace workspace = shop.context().indexed();
    workspace.withCompiler(
        compiler -> {
          PreviousCompilation first = compiler.compileLazily(workspace.workingTree());
          Function<String, Optional<Revision>> after =
              sql ->
                  compiler.compileAfter(
                      first,
                      new Overlay(workspace.workingTree(), Map.of("models/up.sql", sql), Set.of()));
          Map<String, Compiled> relations = after.apply("select 1 as c").orElseThrow().relations();
          assertThat(relations.get("model:shop.aside"))
              .isSameAs(first.revision().relations().get("model:shop.aside"));
          assertThat(relations.get("model:shop.down").table().columns().getFirst().name())
              .isEqualTo("c");
          assertThat(after.apply("select * from {{ ref('aside') }}")).isEmpty();
          assertThat(after.apply("{{ config(alias='other') }} select 1 as a")).isEmpty();
          return true;
        });
  }

  private static Map.Entry<String, String> edit(Random random) {
    String model = "m" + random.nextInt(MODELS);
    return switch (random.nextInt(14)) {
      case 0 ->
          Map.entry(
              "macros/total.sql",
              "{% macro total(c) %}"
                  + (random.nextBoolean() ? "sum({{ c }})" : "max(c)")
                  + "{% endmacro %}");
      case 1, 2 ->
          Map.entry(
              "models/schema" + random.nextInt(2) + ".yml",
              """
              models: [{name: %s, description: about %s, columns: [{name: a, tests: [unique, not_null]}]}]
              exposures: [{name: deck_%s, type: dashboard, owner: {name: A}, depends_on: ["ref('%s')"]}]
              """
                  .formatted(model, model, model, model));
      case 3 -> Map.entry("CODEOWNERS", model + ".sql @owner");
      case 4 -> Map.entry("grainline.yml", "vars: {least: " + random.nextInt(3) + "}");
      case 5 ->
          Map.entry("seeds/codes.csv", random.nextBoolean() ? "a,b\n1,2\n" : "a,b,c\n1,2,3\n");
      default ->
          Map.entry(
              "models/" + (random.nextInt(10) == 0 ? "moved/" : "") + model + ".sql",
              BODIES
                  .get(random.nextInt(BODIES.size()))
                  .replace("$1", table(random))
                  .replace("$2", table(random))
                  .replace("$r", "ref('m" + random.nextInt(MODELS) + "')"));
    };
  }

  private static String table(Random random) {
    return switch (random.nextInt(8)) {
      case 0 -> "{{ source('raw', 'orders') }}";
      case 1 -> "{{ ref('codes') }}";
      case 2 -> "main.m" + random.nextInt(MODELS);
      default -> "{{ ref('m" + random.nextInt(MODELS) + "') }}";
    };
  }

  private static String dump(Shop shop) {
    return shop.context()
        .ask(
            index -> {
              Graph graph = index.graph();
              List<Object> all =
                  new ArrayList<>(List.of(index.overview(), graph.problems(), graph.names()));
              for (Node node : graph.wholeNodes()) {
                String id = node.id();
                Collections.addAll(
                    all, node, graph.columns(id), graph.edgesInto(id), graph.edgesFrom(id));
                Collections.addAll(
                    all, graph.edgesFromColumns(id), graph.starsInto(id), graph.starsFrom(id));
                Collections.addAll(
                    all, index.outline(id), index.queries(id), graph.aliased(node.name()));
              }
              DocumentSession.ask(
                  shop.context(),
                  index,
                  false,
                  session -> all.add(session.library().mentionsIn(Uris.of("guide.md"))));
              for (String words : List.of("a", "about", "m1 b", "owner")) {
                all.add(new Search(graph).find(words, match -> true));
              }
              assertThat(graph.problems())
                  .noneMatch(problem -> problem.code() == Code.INTERNAL_ERROR);
              return all.stream().map(Object::toString).collect(Collectors.joining("\n"));
            });
  }
}

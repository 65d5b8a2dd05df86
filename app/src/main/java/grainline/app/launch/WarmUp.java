package grainline.app.launch;

import grainline.app.cli.Entry;
import grainline.app.cli.Terminal;
import grainline.app.demo.Scene;
import grainline.app.demo.Stage;
import grainline.app.install.Example;
import grainline.core.Resources;
import grainline.io.json.Json;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Runs the common commands on the example, so that the JVM can save the classes that they load. */
public final class WarmUp {
  private static final String SESSION =
      """
      {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"warm-up","version":"1"}}}
      {"jsonrpc":"2.0","method":"notifications/initialized"}
      {"jsonrpc":"2.0","id":2,"method":"tools/list"}
      {"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"overview"}}
      """;

  private WarmUp() {}

  public static void main(String[] arguments) {
    try (Example example = new Example()) {
      Stage.set(example.folder());
      Objects.requireNonNull(Scene.all().getFirst().edit()).apply(example.folder());
      for (String line :
          List.of(
              "--help",
              "index",
              "check --measure",
              "status",
              "search annual recurring revenu",
              "describe dim_customers",
              "outline library",
              "themes",
              "lineage arr_by_month.arr --up",
              "impact stg_subscriptions.seats",
              "impact stg_subscriptions --json",
              "sql models/marts/finance/arr_by_month.sql",
              "joins customer_arr dim_channels",
              "query values(1)")) {
        run(example.folder(), "", line.split(" ", -1));
      }
      run(example.folder(), statements(), "sql", "--jsonl");
      run(example.folder(), SESSION, "mcp");
    }
    System.exit(new Entry(Terminal.system()).run("--version"));
  }

  private static String statements() {
    List<String> parts = List.of(Resources.text(WarmUp.class, "warm-up.sql").split("\n--\n", -1));
    return parts.stream()
        .skip(1)
        .map(
            sql ->
                Json.write(
                        Map.of(
                            "id", "", "dialect", "bigquery", "ddl", parts.getFirst(), "sql", sql))
                    + "\n")
        .collect(Collectors.joining());
  }

  private static void run(Path workspace, String input, String... words) {
    InputStream in = new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8));
    List<String> line = new ArrayList<>(List.of("-C", workspace.toString()));
    line.addAll(List.of(words));
    new Entry(new Terminal(in, System.out, System.err, workspace, name -> null, Set.of()))
        .run(line.toArray(String[]::new));
  }
}

package grainline.agent.eval.make;

import grainline.agent.eval.site.Folders;
import grainline.agent.eval.suite.Golden;
import grainline.agent.eval.suite.Suite;
import grainline.agent.eval.suite.SuiteWriter;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.tools.frame.Outcome;
import grainline.tools.index.IndexTool;
import grainline.tools.warehouse.QueryTool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Makes a workspace of a public set. A query that fails or finds nothing on DuckDB is left out, and
 * named.
 */
public final class Importer {
  private static final String WAREHOUSE = "warehouse.duckdb";

  private Importer() {}

  /** {@code from} is ACME's checkout, or defog's questions and one of its databases. */
  public static List<String> run(List<Path> from, Path out, Context context) {
    if (Files.exists(out.resolve(WAREHOUSE)) || Files.exists(out.resolve("grainline.yml"))) {
      throw new UsageException(out + " is a workspace already. Name a new folder with --out.");
    }
    List<Golden> all = load(from, out);
    Folders.write(out.resolve("grainline.yml"), "");
    List<Golden> kept = new ArrayList<>();
    List<String> dropped = new ArrayList<>();
    try (Context made = new Context(out, context.environment(), context.progress())) {
      Outcome.of(new IndexTool(), Map.of("warehouse", WAREHOUSE), Caller.PERSON, made);
      for (Golden golden : all) {
        List<String> sql = golden.sql().stream().filter(query -> answers(query, made)).toList();
        if (sql.isEmpty() == golden.sql().isEmpty()) {
          kept.add(new Golden(golden.id(), golden.question(), sql, golden.ranked()));
        } else {
          dropped.add(golden.id());
        }
      }
    }
    String credit = from.size() == 1 ? "data.world's ACME Insurance benchmark" : "Defog's sql-eval";
    SuiteWriter.write(
        new Suite(out.resolve(Suite.FILE), "", WAREHOUSE, LocalDate.EPOCH, kept, List.of()),
        "The questions and answers are those of " + credit + ".",
        false);
    return Stream.of(
            "Wrote "
                + Phrases.count(kept.size(), "question")
                + " to "
                + out.resolve(Suite.FILE)
                + ".",
            dropped.isEmpty()
                ? ""
                : "Left out "
                    + dropped.size()
                    + " whose queries fail or find nothing on DuckDB: "
                    + String.join(", ", dropped)
                    + ".")
        .filter(note -> !note.isEmpty())
        .toList();
  }

  private static List<Golden> load(List<Path> from, Path out) {
    try {
      Files.createDirectories(out);
      boolean whole = false;
      try (Connection warehouse =
          DriverManager.getConnection("jdbc:duckdb:" + out.resolve(WAREHOUSE))) {
        List<Golden> all =
            from.size() == 1
                ? PublicSets.acme(from.getFirst(), warehouse)
                : PublicSets.defog(from.get(0), from.get(1), warehouse);
        whole = true;
        return all;
      } finally {
        if (!whole) {
          Files.deleteIfExists(out.resolve(WAREHOUSE));
        }
      }
    } catch (SQLException e) {
      throw new UsageException(
          "The set's data does not load: " + Phrases.brief(String.valueOf(e.getMessage()), 300));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean answers(String sql, Context context) {
    try {
      return context.ask(index -> QueryTool.forPerson(sql, 0, context, index)).rows().stream()
          .flatMap(List::stream)
          .anyMatch(Objects::nonNull);
    } catch (UsageException e) {
      return false;
    }
  }
}

package grainline.app.trust;

import grainline.compiler.Compiler;
import grainline.compiler.Progress;
import grainline.compiler.Revision;
import grainline.compiler.Sources;
import grainline.compiler.Workers;
import grainline.compiler.config.CodeOwners;
import grainline.compiler.config.Remembered;
import grainline.core.Code;
import grainline.documents.read.Format;
import grainline.io.snapshot.MemorySnapshot;
import grainline.jinja.syntax.Evaluation;
import grainline.jinja.syntax.Template;
import grainline.jinja.value.JinjaException;
import grainline.sources.Cache;
import grainline.sql.SqlAnalyzer;
import grainline.sql.diff.Fingerprint;
import grainline.sql.diff.Inputs;
import grainline.sql.diff.PlanDiff;
import grainline.sql.parse.SqlParser;
import grainline.sql.plan.BoundQuery;
import grainline.sql.schema.Table;
import grainline.sql.syntax.Statement;
import grainline.sql.text.Dialect;
import grainline.sql.text.SqlException;
import grainline.sql.type.DataTypes;
import grainline.warehouse.sheet.Hints;
import grainline.warehouse.sheet.Sheet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Gives bytes to one of our own parsers, and to what uses its result. A refusal is fine; anything
 * else that is thrown, or reported as a fault of Grainline, is a failure.
 */
public final class Fuzzer {
  private static final Path EXAMPLE = Sample.CHECKOUT.resolve("examples/tidewell");
  private static final String OWN = "../../app/src/test/resources/fuzz/";
  private static final String TABLES =
      """
      create table orders (id int primary key, customer_id int, total int, status text);
      create table customers (customer_id int primary key, region text);
      """;
  private static final Table KEYLESS =
      new Table(
          "t",
          List.of(
              new Table.Column("id", DataTypes.parse("int", Dialect.ANSI)),
              new Table.Column("k", DataTypes.parse("int", Dialect.ANSI)),
              new Table.Column("v", DataTypes.UNKNOWN)),
          false,
          List.of());

  /** A valid text, and what reads it. */
  record Seed(String name, String text, Consumer<String> reader) {}

  /** The seeds of each parser, by the name of its package. */
  static final Map<String, List<Seed>> SEEDS = seeds();

  private static List<Seed> chosen = List.of();

  private Fuzzer() {}

  /** Jazzer names the parser. Reading the seeds instruments its classes before the clock starts. */
  public static void fuzzerInitialize(String[] arguments) {
    chosen = SEEDS.get(arguments[0]);
    chosen.forEach(seed -> seed.reader().accept(seed.text()));
  }

  /** Jazzer's entry. The first byte picks the seed whose reader gets the rest. */
  public static void fuzzerTestOneInput(byte[] input) {
    if (input.length > 0) {
      String text = new String(input, 1, input.length - 1, StandardCharsets.UTF_8);
      chosen.get((input[0] & 0xFF) % chosen.size()).reader().accept(text);
    }
  }

  /** Writes Jazzer's first inputs into a folder, with a folder in it for each parser. */
  public static void main(String[] arguments) throws IOException {
    for (Map.Entry<String, List<Seed>> parser : SEEDS.entrySet()) {
      Path folder = Files.createDirectories(Path.of(arguments[0], parser.getKey()));
      List<Seed> seeds = parser.getValue();
      for (int i = 0; i < seeds.size(); i++) {
        Files.writeString(folder.resolve("seed-" + i), (char) i + seeds.get(i).text());
      }
    }
  }

  private static Map<String, List<Seed>> seeds() {
    Map<String, List<Seed>> seeds = new TreeMap<>();
    seeds.put("sql", queries());
    seeds.put(
        "jinja",
        Stream.of("macros/load_raw_data.sql", OWN + "template.sql", OWN + "values.sql")
            .map(path -> new Seed("jinja", read(path), Fuzzer::jinja))
            .toList());
    seeds.put(
        "sources.bi.lookml",
        eachAmong(
            Map.of(),
            "looker/billing.model.lkml",
            "looker/views/customers.view.lkml",
            "looker/views/invoices.view.lkml"));
    seeds.put("sources.airflow", List.of(alone("dags/nightly.py", "airflow/dags/nightly.py")));
    seeds.put(
        "sources.bi.powerbi",
        List.of(alone("Shop.SemanticModel/definition/tables/Sales.tmdl", OWN + "Sales.tmdl")));
    seeds.put("sources.bi.tableau", List.of(alone("sales.twb", OWN + "sales.twb")));
    seeds.put("sources.ingestion", List.of(alone("fivetran.json", "saved/fivetran.json")));
    seeds.put(
        "sources.runs",
        List.of(
            alone("mlflow.json", "saved/mlflow.json"),
            alone("openlineage.jsonl", "saved/openlineage.jsonl")));
    seeds.put("sources.sqlfiles", List.of(alone("script.sql", OWN + "queries.sql")));
    seeds.put(
        "sources.dbt",
        Stream.of(
                "models/staging/staging.yml",
                "models/staging/stg_invoices.sql",
                "models/metrics/semantic_models.yml",
                "snapshots/customer_history.sql")
            .flatMap(path -> eachAmong(Map.of("dbt_project.yml", "name: tidewell"), path).stream())
            .toList());
    seeds.put(
        "documents",
        List.of(
            document("a.md", "glossary.md"),
            document("a.html", "support/tide-charts.html"),
            document("a.txt", "glossary.md")));
    String table = "Sales\n\nid;day;\"a \"\"sum\"\"\"\n1;02.01.2026;1.234,5\n";
    seeds.put("warehouse.sheet", List.of(new Seed("csv", table, Fuzzer::sheet)));
    return seeds;
  }

  private static List<Seed> queries() {
    List<Seed> seeds = new ArrayList<>();
    List<String> queries = read(OWN + "queries.sql").lines().toList();
    for (int i = 0; i < 2 * queries.size(); i++) {
      Dialect dialect = Dialect.values()[i % Dialect.values().length];
      seeds.add(new Seed(dialect.label(), queries.get(i / 2), text -> sql(text, dialect)));
    }
    return seeds;
  }

  /** A seed for each of the files, which is read beside the others. */
  private static List<Seed> eachAmong(Map<String, String> others, String... paths) {
    Map<String, String> files = new HashMap<>(others);
    Stream.of(paths).forEach(path -> files.put(path, read(path)));
    return Stream.of(paths).map(path -> among(files, path)).toList();
  }

  private static String read(String path) {
    try {
      return Files.readString(EXAMPLE.resolve(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Seed alone(String path, String source) {
    return among(Map.of(path, read(source)), path);
  }

  /** One file of a workspace, which is compiled whole. */
  private static Seed among(Map<String, String> files, String path) {
    return new Seed(
        path,
        files.get(path),
        text -> {
          Map<String, String> all = new HashMap<>(files);
          all.put("tables.sql", TABLES);
          all.put(path, text);
          Compiler.Surround surround =
              new Compiler.Surround(
                  Remembered.NOTHING, name -> null, Instant.EPOCH, CodeOwners.NONE);
          Revision revision =
              new Compiler(Sources.all(), surround, Cache.NONE, Progress.SILENT)
                  .compile(new MemorySnapshot(all));
          for (var problem : revision.problems()) {
            if (problem.code() == Code.INTERNAL_ERROR) {
              throw fault(problem.message());
            }
            refused(problem.message());
          }
        });
  }

  /** Inputs are too short to fill a worker's stack, except by a recursion that never ends. */
  private static void refused(String reason) {
    if (reason.matches("(it is |the statement is )?nested (or chained )?too deeply")) {
      throw fault(reason);
    }
  }

  /** Jazzer tells faults apart by their stacks, so the place that a message names goes there. */
  private static RuntimeException fault(String message) {
    RuntimeException fault = new IllegalStateException(message);
    String place = message.replaceFirst("(?s).* at ", "");
    fault.setStackTrace(new StackTraceElement[] {new StackTraceElement(place, "", null, 0)});
    return fault;
  }

  private static void sql(String text, Dialect dialect) {
    Workers.call(
        () -> {
          SqlParser.script(text, dialect).forEach(statement -> analyze(statement, text, dialect));
          return true;
        });
  }

  private static void analyze(Statement statement, String text, Dialect dialect) {
    try {
      BoundQuery query =
          SqlAnalyzer.bind(
              statement,
              text,
              dialect,
              name -> name.table().equals("t") ? KEYLESS : Table.unknown(name.table()));
      SqlAnalyzer.analyze(query);
      Fingerprint.of(query, Inputs.BY_NAME, Fingerprint.Reliance.KEYS);
      PlanDiff.between(query, Inputs.BY_NAME, query, Inputs.BY_NAME);
    } catch (SqlException e) {
      refused(statement instanceof Statement.Invalid invalid ? invalid.reason() : e.reason());
    }
  }

  private static void jinja(String text) {
    try {
      new Evaluation(name -> null).render(Template.parse(text));
    } catch (JinjaException e) {
      if (e.getCause() instanceof NullPointerException
          || e.getCause() instanceof ClassCastException
          || e.getCause() instanceof IndexOutOfBoundsException) {
        throw e;
      }
    }
  }

  /** No text is invalid in these formats, so even a refusal is a failure. */
  private static Seed document(String name, String source) {
    return new Seed(
        name,
        read("library/" + source),
        text -> {
          if (text.indexOf(0) < 0) {
            Format.of(name).read(name, text.getBytes(StandardCharsets.UTF_8));
          }
        });
  }

  private static void sheet(String text) {
    try (Sheet sheet = Sheet.of(text, Hints.NONE)) {
      while (sheet.next() != null) {
        sheet.notes();
      }
    } catch (IOException e) {
      Objects.requireNonNull(e.getMessage());
    }
  }
}

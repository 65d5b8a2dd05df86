package grainline.sources.lake;

import grainline.core.Location;
import grainline.core.SourceMap;
import grainline.core.Strength;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.sources.Definition;
import grainline.sources.Rendering;
import grainline.sql.schema.Constraint;
import grainline.sql.text.Dialect;
import grainline.sql.text.TableName;
import grainline.warehouse.pipeline.Check;
import grainline.warehouse.pipeline.Feed;
import grainline.warehouse.pipeline.Pipeline;
import grainline.warehouse.pipeline.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The raw file, the bronze table and the silver table of a stage, with SQL that says what a load
 * does.
 */
public final class Layers {
  private final String file;
  private final Pipeline pipeline;
  private final Stage stage;

  Layers(String file, Pipeline pipeline, Stage stage) {
    this.file = file;
    this.pipeline = pipeline;
    this.stage = stage;
  }

  /** The id of a stage's silver table. */
  public static String silver(String stage) {
    return NodeType.TABLE.id("silver." + stage);
  }

  List<Definition> definitions() {
    Feed feed = stage.feed();
    Location at = new Location(file, stage.line());
    List<Definition.Dependency> reads = new ArrayList<>();
    stage
        .reads()
        .forEach(
            name ->
                reads.add(
                    new Definition.Dependency(silver(name), new Location(file, stage.sqlLine()))));
    List<Definition> all = new ArrayList<>();
    if (feed != null) {
      Definition raw = raw(feed, at);
      Lines bronze = new Lines(file).add("select", stage.line());
      feed.columns().forEach(column -> bronze.add("  `" + column.heading() + "`,", column.line()));
      bronze.add(
          "  cast(null as string) as _file, cast(null as bigint) as _line, current_timestamp() as _loaded_at,",
          stage.line());
      bronze.add("  cast(null as string) as _flaw, cast(null as string) as _surplus", stage.line());
      bronze.add("from files.`" + raw.relation().table() + "`", stage.line());
      all.add(raw);
      all.add(
          table(
              "bronze",
              "The rows of " + feed.files() + " as they were received, all as text.",
              List.of(),
              List.of(new Definition.Dependency(raw.id(), at)),
              bronze));
      reads.add(new Definition.Dependency(all.getLast().id(), at));
    }
    all.add(table("silver", stage.description(), constraints(), reads, silverSql(feed)));
    return all;
  }

  private Definition raw(Feed feed, Location at) {
    Node node =
        new Node(
            NodeType.STREAM.id("files." + stage.name() + "_file"),
            NodeType.STREAM,
            feed.files(),
            at,
            "",
            List.of(),
            Property.RAW_FILE.of(pipeline.from().replaceFirst("/?$", "/") + feed.files()));
    List<Definition.Column> columns =
        feed.columns().stream()
            .map(
                column ->
                    new Definition.Column(
                        column.heading(), "", "", new Location(file, column.line()), List.of()))
            .toList();
    return new Definition(
        node,
        "",
        false,
        TableName.of("files", stage.name() + "_file"),
        Dialect.SPARK,
        columns,
        true,
        List.of(),
        List.of(),
        null);
  }

  private Definition table(
      String layer,
      String description,
      List<Definition.Stated> constraints,
      List<Definition.Dependency> reads,
      Lines sql) {
    String name = layer + "." + stage.name();
    Node node =
        new Node(
            NodeType.TABLE.id(name),
            NodeType.TABLE,
            name,
            new Location(file, stage.line()),
            description,
            List.of(),
            List.of(
                new Node.Attribute(
                    "delta table",
                    pipeline.lake().replaceFirst("/?$", "/") + layer + "/" + stage.name())));
    Rendering rendering = new Rendering(List.of(sql.query()), List.of(), List.of(), List.of());
    return new Definition(
        node,
        "",
        false,
        TableName.of(layer, stage.name()),
        Dialect.SPARK,
        List.of(),
        false,
        constraints,
        reads,
        upstream -> rendering);
  }

  private Lines silverSql(@Nullable Feed feed) {
    Lines sql = new Lines(file);
    if (feed == null) {
      return sql.addAll(stage.sql(), stage.sqlLine());
    }
    sql.add(stage.sql().isEmpty() ? "select" : "with typed as (select", stage.line());
    List<Feed.Column> typed = feed.typed();
    for (Feed.Column column : typed) {
      sql.add(
          "  "
              + value(column)
              + " as `"
              + column.name()
              + (column.equals(typed.getLast()) ? "`" : "`,"),
          column.line());
    }
    sql.add(
        typed.isEmpty()
            ? "* from bronze.`" + stage.name() + "`"
            : "from bronze.`" + stage.name() + "`",
        stage.line());

    List<String> key =
        typed.stream()
            .filter(column -> feed.deduplicate().contains(column.name()))
            .map(Layers::value)
            .toList();
    if (!key.isEmpty()) {
      sql.add(
          "qualify "
              + String.join(" is null or ", key)
              + " is null or row_number() over (partition by "
              + String.join(", ", key)
              + " order by _loaded_at desc, _file desc, _line desc) = 1",
          stage.line());
    }
    return stage.sql().isEmpty()
        ? sql
        : sql.add(") select * from (", stage.line())
            .addAll(stage.sql(), stage.sqlLine())
            .add(")", stage.line());
  }

  private static String value(Feed.Column column) {
    String cell = "`" + column.heading() + "`";
    return switch (column.type().kind()) {
      case TEXT -> cell;
      case INTEGER -> "cast(" + cell + " as bigint)";
      case TIMESTAMP -> "cast(" + cell + " as timestamp_ntz)";
      case TIMESTAMPTZ -> "cast(" + cell + " as timestamp)";
      case DECIMAL, DOUBLE, BOOLEAN, DATE -> "cast(" + cell + " as " + column.type().label() + ")";
    };
  }

  /** Only a check that keeps a table from being published says something of all its rows. */
  private List<Definition.Stated> constraints() {
    List<Definition.Stated> constraints = new ArrayList<>();
    for (Check check : stage.checks()) {
      String reason = "check " + check.name() + " of silver." + stage.name();
      List<String> columns = lower(check.columns());
      Constraint constraint =
          switch (check.kind()) {
            case NOT_NULL -> new Constraint.NotNull(columns.getFirst(), Strength.TESTED, reason);
            case UNIQUE -> new Constraint.Unique(columns, false, Strength.TESTED, reason);
            case ACCEPTED_VALUES ->
                new Constraint.Values(columns.getFirst(), check.values(), Strength.TESTED, reason);
            case RELATIONSHIP ->
                new Constraint.References(
                    columns, silver(check.to()), lower(check.toColumns()), Strength.TESTED, reason);
            case RANGE, EXPRESSION, MIN_ROWS, FRESHNESS -> null;
          };
      if (constraint != null && !check.warning() && check.where().isEmpty()) {
        constraints.add(new Definition.Stated(constraint, new Location(file, check.line())));
      }
    }
    Feed feed = stage.feed();
    if (feed != null && !feed.deduplicate().isEmpty() && stage.sql().isEmpty()) {
      constraints.add(
          new Definition.Stated(
              new Constraint.Unique(
                  feed.deduplicate(),
                  false,
                  Strength.ENFORCED,
                  "the load deduplicates silver." + stage.name()),
              new Location(file, stage.line())));
    }
    return constraints;
  }

  private static List<String> lower(List<String> names) {
    return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
  }

  /** SQL whose every line points at a line of the pipeline file. */
  private static final class Lines {
    private final String file;
    private final StringBuilder sql = new StringBuilder();
    private final List<Integer> offsets = new ArrayList<>();
    private final List<Integer> lines = new ArrayList<>();

    Lines(String file) {
      this.file = file;
    }

    Lines add(String text, int line) {
      offsets.add(sql.length());
      lines.add(line);
      sql.append(text).append('\n');
      return this;
    }

    Lines addAll(String text, int first) {
      List<String> parts = text.lines().toList();
      for (int i = 0; i < parts.size(); i++) {
        add(parts.get(i), first + i);
      }
      return this;
    }

    Rendering.Query query() {
      return new Rendering.Query(sql.toString(), file, SourceMap.ofLines(offsets, lines));
    }
  }
}

package grainline.tools.metric;

import grainline.compiler.semantic.Layer;
import grainline.compiler.semantic.Refused;
import grainline.compiler.semantic.Resolver;
import grainline.compiler.semantic.sql.MetricSql;
import grainline.core.Address;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.sources.semantic.Metric;
import grainline.sql.SqlAnalyzer;
import grainline.sql.text.Spelling;
import grainline.sql.text.SqlException;
import grainline.sql.text.TimeUnit;
import grainline.tools.answer.Caveat;
import grainline.tools.answer.Print;
import grainline.tools.frame.Help;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.Lookup;
import grainline.workspace.lookup.Stamp;
import grainline.workspace.lookup.UpstreamClosure;
import grainline.workspace.meaning.ModelPlans;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what a metric means, or compiles it to SQL. */
public final class MetricTool implements Tool<MetricTool.Request, MetricTool.Result> {
  private static final int LISTED = 60;
  private static final int STEPS = 30;
  private static final int DIFFERENCES = 12;

  /** The metric, and how to cut it if SQL is wanted. */
  public record Request(
      @Parameter(
              help = "A metric, or TABLE.COLUMN. Leave it out to list the metrics.",
              form = Parameter.Form.WORDS)
          @Nullable String name,
      @Parameter(help = "Say why this metric or column differs.") @Nullable String against,
      @Parameter(
              help =
                  "Compile it, grouped by this dimension: customer__region, or region if that is clear.")
          List<String> by,
      @Parameter(help = "Compile it for each day, week, month, quarter or year.")
          @Nullable String grain,
      @Parameter(help = "Compile it with this SQL condition on dimensions or metric_time.")
          List<String> where,
      @Parameter(help = "Compile it even with no grouping.") boolean sql,
      @Parameter(help = Help.LIMIT) @Nullable Integer limit,
      @Parameter(help = Help.AT) @Nullable String at) {}

  /** A metric in a list. */
  public record Entry(String id, String name, String description, String file, int line) {}

  /**
   * One of: the {@code metrics}, one {@code metric}'s meaning, its {@code differences} from
   * another, its {@code sql}, or why that is {@code refused}.
   */
  public record Result(
      @Nullable List<Entry> metrics,
      @Nullable Integer total,
      @Nullable Meaning metric,
      @Nullable List<Meaning.Step> differences,
      @Nullable String sql,
      @Nullable List<String> columns,
      @Nullable String refused,
      List<Caveat> caveats,
      List<String> notes,
      Stamp revision) {}

  @Override
  public Offer offer() {
    return new Offer(
        "metric",
        "metric",
        "Say what a metric or a column means, why two differ, or compile a metric to SQL.",
        "Use this before you compute or compare business numbers. Gives the formula, filters and joins of a metric or"
            + " any column, from the sources up. With by, grain, where or sql, gives a metric's SQL, in which no join repeats a row.",
        "grainline metric revenue --by customer__region --grain month");
  }

  @Override
  public Result run(Request request, Context context) {
    return context.ask(request.at(), index -> answer(request, context, index));
  }

  private static Result answer(Request request, Context context, Index index) {
    boolean compiles =
        request.sql()
            || request.grain() != null
            || !request.by().isEmpty()
            || !request.where().isEmpty();
    String name = request.name();
    if (name == null || name.isBlank()) {
      if (compiles || request.against() != null) {
        throw new UsageException(
            "Name the metric to "
                + (compiles ? "compile" : "compare")
                + ". `metric` alone lists them.");
      }
      List<Entry> all =
          index.graph().nodes(NodeType.METRIC).stream()
              .sorted(Comparator.comparing(Node::isField).thenComparing(Node::name))
              .map(
                  node ->
                      new Entry(
                          node.id(),
                          node.name(),
                          node.description(),
                          node.location().file(),
                          node.location().line()))
              .toList();
      return new Result(
          Phrases.first(all, Objects.requireNonNullElse(request.limit(), LISTED)),
          all.size(),
          null,
          null,
          null,
          null,
          null,
          List.of(),
          all.isEmpty() ? Lookup.blindSpots(index) : List.of(),
          Stamp.of(index));
    }
    Node node = find(index, name.strip());

    Layer layer = index.layer();
    String against = request.against();
    if (compiles && (against != null || node.type() == NodeType.COLUMN)) {
      throw new UsageException(
          against != null
              ? "--against compares definitions. Leave it out to compile the metric."
              : node.name()
                  + " is a column. Only a metric can be compiled; leave out --by, --grain, --where and --sql.");
    }
    if (against != null) {
      return compare(
          index,
          layer,
          node,
          find(index, against.strip()),
          Objects.requireNonNullElse(request.limit(), DIFFERENCES));
    }
    if (compiles) {
      return compile(request, node, layer, context, index);
    }
    Meaning meaning =
        Meaning.of(
            index,
            layer,
            new ModelPlans(index),
            node,
            Objects.requireNonNullElse(request.limit(), STEPS));
    return new Result(
        null,
        null,
        meaning,
        null,
        null,
        null,
        null,
        Caveat.on(context, index, node),
        List.of(),
        Stamp.of(index));
  }

  private static Result compare(Index index, Layer layer, Node one, Node other, int limit) {
    Differences found = Differences.of(index, layer, one, other, limit);
    List<String> notes =
        found.unknown().isEmpty()
            ? List.of()
            : List.of(
                "They may differ in more: "
                    + Phrases.some(found.unknown(), 5)
                    + " could not be read in full.");
    return new Result(
        null,
        found.total(),
        null,
        found.steps(),
        null,
        null,
        null,
        List.of(),
        notes,
        Stamp.of(index));
  }

  private static Node find(Index index, String name) {
    List<Node> all = index.graph().nodes(NodeType.METRIC);
    for (Predicate<Node> test :
        List.<Predicate<Node>>of(
            node -> node.id().equalsIgnoreCase(name) || node.name().equalsIgnoreCase(name),
            node ->
                node.id()
                    .toLowerCase(Locale.ROOT)
                    .replace(':', '.')
                    .endsWith("." + name.toLowerCase(Locale.ROOT)),
            node ->
                node.get(Property.LABEL).equalsIgnoreCase(name)
                    || node.get(Property.SYNONYMS).stream().anyMatch(name::equalsIgnoreCase))) {
      List<Node> found = all.stream().filter(test).toList();
      if (found.size() == 1) {
        return found.getFirst();
      }
      if (!found.isEmpty()) {
        throw new UsageException(
            "'"
                + name
                + "' could mean "
                + found.size()
                + " metrics. Use one of:"
                + Phrases.first(found, 12).stream()
                    .map(node -> "\n  " + node.id() + "  " + node.location())
                    .collect(Collectors.joining()));
      }
    }
    List<Node> columns =
        index.names().resolve(name).stream()
            .filter(node -> node.type() == NodeType.COLUMN)
            .toList();
    if (!columns.isEmpty() || name.contains(".")) {
      return column(index, name, columns);
    }
    List<String> near =
        Spelling.near(Phrases.brief(name, 200), all.stream().map(Node::name).toList());
    throw new UsageException(
        "No metric is called '"
            + Phrases.brief(name, 200)
            + "'. "
            + (near.isEmpty()
                ? "`metric` alone lists them, and TABLE.COLUMN names any column."
                : "Did you mean " + String.join(", ", near) + "?")
            + Lookup.blindSpots(index).stream()
                .map(note -> "\n" + note)
                .collect(Collectors.joining()));
  }

  private static Node column(Index index, String name, List<Node> found) {
    Node node = found.size() == 1 ? found.getFirst() : Lookup.node(index, name);
    if (node.type() != NodeType.COLUMN || index.outline(Address.of(node.id()).node()).isEmpty()) {
      throw new UsageException(
          node.id()
              + " is neither a metric nor a table's column. Name one as TABLE.COLUMN; `describe` lists a table's columns.");
    }
    return node;
  }

  private static Result compile(
      Request request, Node node, Layer layer, Context context, Index index) {
    List<String> by = new ArrayList<>();
    if (request.grain() != null) {
      TimeUnit unit = TimeUnit.named(request.grain().strip().toLowerCase(Locale.ROOT));
      if (unit == null
          || unit.days() > TimeUnit.YEAR.days()
          || unit == TimeUnit.ISOWEEK
          || unit == TimeUnit.ISOYEAR) {
        throw new UsageException(
            "'"
                + Phrases.brief(request.grain(), 60)
                + "' is not a grain. Use hour, day, week, month, quarter or year.");
      }
      by.add(Resolver.METRIC_TIME + "__" + unit.label());
    }
    request.by().stream()
        .flatMap(names -> Stream.of(names.split(",", -1)))
        .map(String::strip)
        .filter(
            name ->
                !name.isEmpty()
                    && !(request.grain() != null && name.equalsIgnoreCase(Resolver.METRIC_TIME)))
        .forEach(by::add);
    try {
      Metric metric = layer.metric(node.id());
      if (metric == null) {
        throw new Refused("only its own tool can compute it");
      }
      MetricSql.Query query = MetricSql.compile(layer, List.of(metric), by, request.where(), true);
      List<String> notes = new ArrayList<>(query.notes());
      notes.addAll(Pitfalls.ofQuery(query, metric, index));
      return new Result(
          null,
          null,
          null,
          null,
          query.sql(),
          query.columns(),
          null,
          Caveat.on(context, index, used(query, metric, node, index)),
          notes,
          Stamp.of(index));
    } catch (Refused refused) {
      return new Result(
          null,
          null,
          null,
          null,
          null,
          null,
          node.name() + " cannot be compiled: " + refused.reason(),
          List.of(),
          List.of(),
          Stamp.of(index));
    }
  }

  /** The query also reads the tables that it is grouped and filtered by. */
  private static List<Address> used(MetricSql.Query query, Metric metric, Node node, Index index) {
    try {
      return UpstreamClosure.uses(
          SqlAnalyzer.analyze(query.sql(), metric.dialect(), index.catalog()).lineage());
    } catch (SqlException e) {
      return List.of(UpstreamClosure.whole(node));
    }
  }

  /** Beside SQL, all else is written as comments, so that the output can be run. */
  @Override
  public void print(Result result, Text out) {
    Text rest = result.sql() == null ? out : new Text(false);
    if (result.metrics() != null && result.total() != null) {
      result
          .metrics()
          .forEach(
              entry ->
                  Print.place(entry.file(), entry.line(), out)
                      .add(Text.Style.NAME, entry.name())
                      .line(
                          entry.description().isEmpty()
                              ? ""
                              : "  " + Phrases.brief(entry.description(), 100)));
      Print.cut(result.metrics().size(), result.total(), out);
      out.add(
          result.total() == 0
              ? "No metrics were found in dbt's YAML, OSI files, semantic views or BI tools. `metric TABLE.COLUMN` defines any column.\n"
              : "");
    }
    if (result.metric() != null) {
      result.metric().print(out);
    }
    if (result.differences() != null && result.total() != null) {
      result
          .differences()
          .forEach(
              step ->
                  Print.place(step.file(), step.line(), out).line(Phrases.brief(step.text(), 400)));
      Print.cut(result.differences().size(), result.total(), out);
      out.add(
          result.total() == 0
              ? "No difference was found in their sources, formulas, filters, joins or groupings.\n"
              : "");
    }
    if (result.refused() != null) {
      out.add(Text.Style.ERROR, "refused").line(": " + result.refused());
    }
    Caveat.print(result.caveats(), rest);
    Print.notes(result.notes(), rest);
    Print.revision(result.revision(), rest);
    if (result.sql() != null) {
      out.line(result.sql());
      rest.toString()
          .lines()
          .filter(line -> !line.isBlank())
          .forEach(line -> out.add(Text.Style.DIM, "-- " + line).line());
    }
  }

  /** Before the first index nothing says that there are no metrics and no tables. */
  @Override
  public boolean isOffered(Context context) {
    return context
        .withStore(context.indexed()::lastOverview)
        .map(
            overview ->
                overview.counts().entrySet().stream()
                    .anyMatch(
                        count ->
                            count.getValue() > 0
                                && (count.getKey() == NodeType.METRIC
                                    || count.getKey().isRelation())))
        .orElse(true);
  }

  @Override
  public boolean isNegative(Result result) {
    return result.refused() != null;
  }
}

package grainline.sources.lake;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.core.Location;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.io.snapshot.Snapshot;
import grainline.io.yaml.YamlException;
import grainline.sources.Cache;
import grainline.sources.Contribution;
import grainline.sources.Definition;
import grainline.sources.LinkContext;
import grainline.sources.Settings;
import grainline.sources.Source;
import grainline.sources.identity.TableSpelling;
import grainline.warehouse.pipeline.Check;
import grainline.warehouse.pipeline.Pipeline;
import grainline.warehouse.pipeline.Stage;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The tables that pipeline files load, and the checks that they declare on any table. */
public final class LakeSource implements Source {
  @Override
  public boolean watches(String path) {
    return PipelineFile.hasName(path);
  }

  @Override
  public Contribution read(Snapshot snapshot, Settings settings, Cache cache) {
    List<Definition> definitions = new ArrayList<>();
    List<Diagnostic> problems = new ArrayList<>();
    pipelines(snapshot, problems)
        .forEach(
            (file, pipeline) ->
                pipeline.stages().stream()
                    .filter(Stage::loads)
                    .forEach(
                        stage ->
                            definitions.addAll(new Layers(file, pipeline, stage).definitions())));
    return new Contribution(definitions, List.of(), List.of(), problems, List.of());
  }

  /** The pipelines by their files. One that has a fault is a problem instead. */
  public static Map<String, Pipeline> pipelines(Snapshot snapshot, List<Diagnostic> problems) {
    Map<String, Pipeline> found = new LinkedHashMap<>();
    for (String file : snapshot.files()) {
      try {
        String text = PipelineFile.hasName(file) ? snapshot.text(file) : "";
        if (!text.isEmpty() && PipelineFile.isOne(text)) {
          found.put(file, PipelineFile.parse(text));
        }
      } catch (YamlException e) {
        problems.add(
            Diagnostic.problem(
                "",
                Code.BAD_PIPELINE,
                new Location(file, e.line()),
                e.reason(),
                "Until that is fixed, none of this file applies."));
      } catch (UncheckedIOException e) {
        problems.add(Diagnostic.unreadable(file));
      }
    }
    return found;
  }

  @Override
  public void link(Snapshot snapshot, LinkContext linking) {
    pipelines(snapshot, new ArrayList<>())
        .forEach(
            (file, pipeline) ->
                pipeline
                    .stages()
                    .forEach(
                        stage ->
                            stage.checks().forEach(check -> place(check, stage, file, linking))));
  }

  /** The columns that an expression seems to use, or none if the table's are not all known. */
  private static List<String> named(String expression, String id, LinkContext linking) {
    String text = expression.toLowerCase(Locale.ROOT);
    return linking.table(id).open()
        ? List.of()
        : linking.table(id).columns().stream()
            .map(column -> column.name())
            .filter(
                name ->
                    Pattern.compile(
                            "(?<!\\w)" + Pattern.quote(name.toLowerCase(Locale.ROOT)) + "(?!\\w)")
                        .matcher(text)
                        .find())
            .toList();
  }

  private static void place(Check check, Stage stage, String file, LinkContext linking) {
    Location at = new Location(file, check.line());
    // An id has no room for an expression's punctuation.
    String id =
        NodeType.TEST.id(
            "checks."
                + stage.name()
                + "."
                + check.kind().label()
                + "_"
                + Digest.of(check.name(), "" + check.warning()).substring(0, 8));
    List<Node.Attribute> severity =
        List.of(new Node.Attribute("severity", check.warning() ? "warning" : "error"));
    if (!linking.add(new Node(id, NodeType.TEST, check.name(), at, "", List.of(), severity))) {
      return;
    }
    Function<String, String> find =
        name ->
            stage.loads() ? Layers.silver(name) : linking.need(TableSpelling.of(name), id, at).id();
    String table = find.apply(stage.name());
    linking.attach(
        id,
        PlacedCheck.ATTACHMENT,
        new PlacedCheck(table, check.to().isEmpty() ? "" : find.apply(check.to()), check, at));
    List<String> columns =
        check.kind() == Check.Kind.EXPRESSION
            ? named(check.values().getFirst(), table, linking)
            : check.columns();
    if (columns.isEmpty()) {
      linking.link(table, id, EdgeKind.TESTS, at, Strength.DECLARED);
    }
    for (String column : columns) {
      linking.link(
          linking.column(table, column, id, at), id, EdgeKind.TESTS, at, Strength.DECLARED);
    }
  }
}

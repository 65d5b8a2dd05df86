package grainline.sources.ingestion;

import grainline.core.Evidence;
import grainline.core.Location;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.graph.Star;
import grainline.io.json.JsonTree;
import grainline.io.snapshot.Snapshot;
import grainline.sources.Definition;
import grainline.sources.FileKind;
import grainline.sources.LinkContext;
import grainline.sources.Source;
import grainline.sources.bi.Draft;
import grainline.sources.identity.TableSpelling;
import grainline.sql.text.Dialect;
import grainline.sql.text.TableName;
import grainline.warehouse.history.Run;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Links each business system's tables to the raw tables that Fivetran or Airbyte loads them into.
 */
public final class IngestionSource implements Source {
  @Override
  public boolean watches(String path) {
    return FileKind.Form.of(path) == FileKind.Form.JSON;
  }

  @Override
  public void link(Snapshot snapshot, LinkContext linking) {
    List<Sync> fivetran =
        read(
            linking,
            FileKind.FIVETRAN,
            file -> Fivetran.parse(JsonTree.parse(snapshot.text(file)), file));
    for (Sync sync : fivetran) {
      // One reply lists a connection's tables, and another names its service and its last sync.
      Sync details =
          fivetran.stream()
              .filter(
                  other ->
                      !other.system().isEmpty()
                          && (sync.schema() + "_").startsWith(other.schema() + "_"))
              .max(Comparator.comparingInt(other -> other.schema().length()))
              .orElse(sync);
      link(linking, "Fivetran", sync, sync.system().isEmpty() ? details : sync);
    }
    read(
            linking,
            FileKind.AIRBYTE,
            file -> Airbyte.parse(JsonTree.parseAll(snapshot.text(file)), file))
        .forEach(sync -> link(linking, "Airbyte", sync, sync));
  }

  private static List<Sync> read(
      LinkContext linking, FileKind kind, LinkContext.Parser<Sync.All> parser) {
    return linking.files(kind).stream()
        .flatMap(path -> linking.read(path, Sync.All.class, parser).stream())
        .flatMap(all -> all.syncs().stream())
        .toList();
  }

  private static void link(LinkContext linking, String tool, Sync sync, Sync details) {
    String name = details.system().isEmpty() ? details.schema() : details.system();
    if (name.isEmpty()) {
      return;
    }
    String key = name.toLowerCase(Locale.ROOT).replaceAll("\\W+", "_");
    String connection = details.schema().isEmpty() ? key : details.schema();
    String system = Draft.id(NodeType.SYSTEM, key);
    String job = Draft.id(NodeType.JOB, tool.toLowerCase(Locale.ROOT), connection);
    linking.add(new Draft(system, NodeType.SYSTEM, name, sync.at()).node());
    linking.add(
        new Draft(job, NodeType.JOB, tool.toLowerCase(Locale.ROOT) + "." + connection, details.at())
            .with("tool", tool)
            .with(Property.CONNECTION, details.id())
            .with("state", details.paused() ? "paused" : "")
            .with(Property.AS_OF, sync.asOf())
            .node());
    for (Run.Status status : List.of(Run.Status.SUCCEEDED, Run.Status.FAILED)) {
      String time = status == Run.Status.FAILED ? sync.failed() : sync.succeeded();
      if (!time.isEmpty()) {
        linking.add(
            new Run(
                job + ":" + time,
                tool.toLowerCase(Locale.ROOT),
                Run.Kind.LOAD,
                job,
                tool + " sync of " + connection,
                status,
                "",
                time,
                "",
                List.of(),
                sync.at().file()));
      }
    }
    List<Definition> home = home(linking, key, sync);
    for (Sync.Stream stream : sync.streams()) {
      Location at = new Location(sync.at().file(), stream.line());
      String id = Draft.id(NodeType.STREAM, connection, stream.name().toLowerCase(Locale.ROOT));
      List<Definition.Column> columns =
          stream.columns().stream()
              .map(
                  column ->
                      new Definition.Column(
                          column.name().toLowerCase(Locale.ROOT),
                          "",
                          "",
                          new Location(at.file(), column.line()),
                          List.of()))
              .toList();
      Node node =
          new Draft(id, NodeType.STREAM, name + "." + stream.name(), at)
              .with("sync mode", stream.mode())
              .with(Property.AS_OF, sync.asOf())
              .node();
      linking.define(
          new Definition(
              node,
              system,
              false,
              TableName.of(key, "stream " + stream.name()),
              Dialect.ANSI,
              columns,
              false,
              List.of(),
              List.of(),
              null));
      linking.link(system, id, EdgeKind.LOADS, at, Strength.DECLARED);
      land(linking, id, stream, job, target(linking, key, stream, home, at), at);
    }
  }

  private static void land(
      LinkContext linking,
      String id,
      Sync.Stream stream,
      String job,
      LinkContext.Match table,
      Location at) {
    linking.link(job, table.id(), EdgeKind.LOADS, at, table.strength());
    linking.link(id, table.id(), EdgeKind.OVER, at, table.strength());
    Set<String> listed = new TreeSet<>();
    for (Sync.Column column : stream.columns()) {
      listed.add(column.name().toLowerCase(Locale.ROOT));
      if (!column.target().isEmpty()) {
        listed.add(column.target().toLowerCase(Locale.ROOT));
        linking.link(
            linking.column(id, column.name()),
            linking.column(table.id(), column.target()),
            column.hashed() ? EdgeKind.TRANSFORM : EdgeKind.COPY,
            new Location(at.file(), column.line()),
            table.strength());
      }
    }
    linking.add(
        new Star(
            id,
            table.id(),
            EdgeKind.COPY,
            List.copyOf(listed),
            new Evidence(at, Strength.ASSUMED)));
  }

  /**
   * The sources that a sync which names no schema may land in: those of the schemas that have the
   * system's name, or else of the one schema that has most of its streams.
   */
  private static List<Definition> home(LinkContext linking, String system, Sync sync) {
    Set<String> tables =
        sync.streams().stream()
            .map(stream -> stream.table().toLowerCase(Locale.ROOT))
            .collect(Collectors.toSet());
    List<Definition> sources =
        linking.definitions().stream()
            .filter(
                source -> source.node().type() == NodeType.SOURCE && tables.contains(table(source)))
            .toList();
    List<Definition> alike =
        sources.stream()
            .filter(source -> (source.id() + source.relation()).contains(system))
            .toList();
    if (!alike.isEmpty()
        || sync.streams().stream().anyMatch(stream -> !stream.schema().isEmpty())) {
      return alike;
    }
    List<List<Definition>> schemas =
        sources.stream()
            .collect(Collectors.groupingBy(source -> source.id().replaceFirst("\\.[^.]*$", "")))
            .values()
            .stream()
            .sorted(Comparator.comparingInt(schema -> -schema.size()))
            .toList();
    return schemas.stream()
        .filter(schema -> schema.size() == schemas.getFirst().size())
        .flatMap(List::stream)
        .toList();
  }

  private static String table(Definition source) {
    return source.relation().table().replaceFirst("^_airbyte_raw_", "");
  }

  /** The raw table. It is never a model, though one may have its name. */
  private static LinkContext.Match target(
      LinkContext linking, String system, Sync.Stream stream, List<Definition> home, Location at) {
    TableSpelling name =
        TableSpelling.of(
            "", List.of(stream.schema().isEmpty() ? system : stream.schema(), stream.table()));
    Optional<LinkContext.Match> found =
        linking
            .find(name)
            .filter(match -> linking.definition(match.id()).map(Definition::body).isEmpty());
    if (found.isPresent()) {
      return found.get();
    }
    List<Definition> fitting =
        home.stream().filter(source -> table(source).equals(name.name().table())).toList();
    if (fitting.stream().map(Definition::relation).distinct().count() == 1) {
      return new LinkContext.Match(fitting.getFirst().id(), Strength.ASSUMED);
    }
    String id = NodeType.TABLE.id(name.name().toString());
    linking.define(
        Definition.of(
            new Draft(id, NodeType.TABLE, name.name().toString(), at).node(),
            name.name(),
            linking.dialect(),
            null));
    return new LinkContext.Match(
        id, stream.schema().isEmpty() ? Strength.ASSUMED : Strength.DECLARED);
  }
}

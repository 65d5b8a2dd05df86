package grainline.sources.bi.lookml;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.graph.Walk;
import grainline.sources.LinkContext;
import grainline.sources.bi.BiDefinition;
import grainline.sources.bi.Draft;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Links what queries an explore to the fields that it names, and to the joins that those need. */
final class QueryLinker {
  private final Model model;
  private final LinkContext linking;
  private final ExploreLinker explores;
  private final Map<String, Content.Dashboard> inLookml = new HashMap<>();

  QueryLinker(Model model, ExploreLinker explores) {
    this.model = model;
    this.linking = model.linking;
    this.explores = explores;
  }

  static String alias(Explore explore, String reference) {
    return reference.contains(".")
        ? reference.substring(0, reference.indexOf('.'))
        : explore.base();
  }

  static Optional<View.Field> field(Explore explore, String reference) {
    return Optional.ofNullable(explore.views().get(alias(explore, reference)))
        .flatMap(view -> view.field(reference.substring(reference.indexOf('.') + 1)));
  }

  /** A derived table that is a query of an explore. Its measures give values, and no rows. */
  void link(View view, Entry source) {
    Optional<Explore> explore = model.explore("", source.value(), source.at().file());
    List<String> fields =
        source.all("column").stream()
            .map(column -> column.text("field").isEmpty() ? column.value() : column.text("field"))
            .toList();
    for (String name : fields) {
      explore.ifPresent(found -> explores.needs(view.id()).add(alias(found, name)));
    }
    Map<String, String> filters = new TreeMap<>();
    source.filters().forEach(filter -> filters.put(filter.key(), filter.value()));
    List<String> grouped =
        fields.stream()
            .filter(
                name ->
                    explore
                        .flatMap(found -> field(found, name))
                        .filter(View.Field::isMeasure)
                        .isEmpty())
            .toList();
    link(
        new Content.Query("", source.value(), grouped, filters, "", source.at().line()),
        view.id(),
        source.at().file());
  }

  void link(Map<String, Content> files) {
    files
        .values()
        .forEach(
            content ->
                content
                    .dashboards()
                    .forEach(dashboard -> inLookml.putIfAbsent(dashboard.key(), dashboard)));
    files.forEach(
        (file, content) -> {
          String project = file.endsWith(".lookml") ? model.files.project(file).name() : "looker";
          content
              .looks()
              .forEach(
                  look ->
                      chart(
                          Draft.id(NodeType.CHART, project, "look", look.key()),
                          look,
                          "Look",
                          file,
                          content.asOf()));
          for (Content.Dashboard dashboard : content.dashboards()) {
            String id = Draft.id(NodeType.DASHBOARD, project, dashboard.key());
            linking.add(
                new Draft(
                        id,
                        NodeType.DASHBOARD,
                        dashboard.name(),
                        new Location(file, dashboard.line()))
                    .described(dashboard.description())
                    .owned(dashboard.owner(), "", "Looker")
                    .with("tool", "Looker")
                    .with(Property.LABEL, dashboard.title())
                    .with(Property.AS_OF, content.asOf())
                    .node());
            Set<String> keys = new HashSet<>();
            for (Content.Tile tile : dashboard.tiles()) {
              String chart =
                  Draft.id(
                      NodeType.CHART,
                      project,
                      dashboard.key(),
                      keys.add(tile.key()) ? tile.key() : tile.key() + "_" + tile.line());
              chart(chart, tile, "tile", file, content.asOf());
              linking.link(
                  chart, id, EdgeKind.READS, new Location(file, tile.line()), Strength.PROVED);
            }
            for (String parent : dashboard.parents()) {
              if (inLookml.containsKey(parent)) {
                linking.link(
                    Draft.id(NodeType.DASHBOARD, project, parent),
                    id,
                    EdgeKind.READS,
                    new Location(file, dashboard.line()),
                    Strength.DECLARED);
              } else {
                model.unresolved(
                    id, new Location(file, dashboard.line()), "builds on the dashboard " + parent);
              }
            }
          }
        });
  }

  private void chart(String id, Content.Tile tile, String type, String file, String asOf) {
    Location at = new Location(file, tile.line());
    // Showing one more measure changes no number that was there.
    String definition =
        tile.queries().stream()
            .map(
                query ->
                    "explore "
                        + query.explore()
                        + dimensions(query, file)
                        + (query.filters().isEmpty() ? "" : "; filters " + query.filters()))
            .collect(Collectors.joining(" | "));
    new Draft(id, NodeType.CHART, tile.title(), at)
        .owned(tile.owner(), "", "Looker")
        .with("type", type)
        .defined(
            BiDefinition.of(definition)
                .with(
                    BiDefinition.Aspect.GROUPING,
                    tile.queries().stream().map(query -> dimensions(query, file)).toList()))
        .with(Property.AS_OF, asOf)
        .addTo(linking);
    tile.queries().forEach(query -> link(query, id, file));
    if (tile.opaque()) {
      linking.add(
          Diagnostic.problem(
              "",
              Code.UNKNOWN_QUERY,
              at,
              "the query of " + tile.title() + " is not in the file",
              "Run `grainline pull looker URL`, which gets each query."));
    }
  }

  private String dimensions(Content.Query query, String file) {
    Optional<Explore> explore = model.explore(query.model(), query.explore(), file);
    List<String> names =
        query.fields().stream()
            .filter(
                name ->
                    explore
                        .flatMap(found -> field(found, name))
                        .filter(found -> !found.isMeasure())
                        .isPresent())
            .toList();
    return names.isEmpty() ? "" : "; by " + String.join(", ", names);
  }

  private void link(Content.Query query, String reader, String file) {
    Location at = new Location(file, query.line());
    Explore explore = model.explore(query.model(), query.explore(), file).orElse(null);
    if (explore == null) {
      model.unresolved(
          reader,
          at,
          "queries the explore "
              + (query.model().isEmpty() ? "" : query.model() + ".")
              + query.explore());
      return;
    }
    linking.link(explore.id(), reader, EdgeKind.OVER, at, Strength.PROVED);
    Set<String> wanted = explores.needs(reader);
    for (String name : query.fields()) {
      explores.use(
          explore,
          name,
          reader,
          field(explore, name).filter(View.Field::isMeasure).isPresent()
              ? EdgeKind.COPY
              : EdgeKind.GROUP,
          at);
    }
    query
        .filters()
        .keySet()
        .forEach(name -> explores.use(explore, name, reader, EdgeKind.FILTER, at));
    Set<String> seen = new HashSet<>();
    Stream.concat(query.fields().stream(), query.filters().keySet().stream())
        .forEach(name -> follow(explore, name, wanted, seen));
    wanted.addAll(explores.needs(explore.id()));
    // Looker makes only the joins that a query needs.
    for (String alias :
        Walk.reach(
            wanted,
            join ->
                explore.joins().containsKey(join)
                    ? explores.needs(explore.joinId(join)).stream()
                    : Stream.empty())) {
      if (explore.joins().containsKey(alias)) {
        linking.link(explore.joinId(alias), reader, EdgeKind.OVER, at, Strength.PROVED);
      }
    }
  }

  /** Notes the views that a field needs through the fields that it uses. */
  private static void follow(
      Explore explore, String reference, Set<String> aliases, Set<String> seen) {
    String alias = alias(explore, reference);
    aliases.add(alias);
    field(explore, reference)
        .filter(field -> seen.add(reference))
        .ifPresent(
            field ->
                Stream.concat(
                        Model.references(field.entry().toString()).stream(),
                        field.entry().filters().stream().map(Entry::key))
                    .forEach(
                        name ->
                            follow(
                                explore,
                                name.contains(".") ? name : alias + "." + name,
                                aliases,
                                seen)));
  }
}

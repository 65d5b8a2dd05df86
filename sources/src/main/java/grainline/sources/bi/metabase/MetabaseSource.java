package grainline.sources.bi.metabase;

import grainline.core.Owner;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.io.json.JsonTree;
import grainline.io.snapshot.Snapshot;
import grainline.io.yaml.Yaml;
import grainline.sources.FileKind;
import grainline.sources.LinkContext;
import grainline.sources.Source;
import grainline.sources.bi.Draft;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Metabase's cards and dashboards. */
public final class MetabaseSource implements Source {
  @Override
  public boolean watches(String path) {
    FileKind.Form form = FileKind.Form.of(path);
    return form == FileKind.Form.JSON || form == FileKind.Form.YAML;
  }

  @Override
  public void link(Snapshot snapshot, LinkContext linking) {
    List<Saved> files = new ArrayList<>();
    for (String path : linking.files(FileKind.METABASE)) {
      linking
          .read(path, Saved.class, file -> Saved.parse(JsonTree.parse(snapshot.text(file)), file))
          .ifPresent(files::add);
    }
    for (String path : linking.files(FileKind.METABASE_EXPORT)) {
      linking
          .read(path, Saved.class, file -> Saved.parse(Yaml.parse(snapshot.text(file)), file))
          .ifPresent(files::add);
    }
    Map<String, Saved.Card> cards = new TreeMap<>();
    Map<String, List<String>> names = new HashMap<>();
    Map<String, Yaml> parts = new HashMap<>();
    // A card's own file says more of it than a dashboard's copy does.
    files.stream()
        .sorted(Comparator.comparing(file -> !file.dashboards().isEmpty()))
        .forEach(
            file -> {
              file.cards().forEach(card -> cards.putIfAbsent(card.key(), card));
              names.putAll(file.names());
              parts.putAll(file.parts());
            });
    CardLinker linker = new CardLinker(linking, cards, names, parts);
    cards.values().forEach(card -> linker.card(card.key(), "", card.at()));
    for (Saved.Dashboard dashboard :
        files.stream().flatMap(file -> file.dashboards().stream()).toList()) {
      String id = Draft.id(NodeType.DASHBOARD, "metabase", dashboard.key());
      Owner creator = dashboard.creator();
      linking.add(
          new Draft(id, NodeType.DASHBOARD, dashboard.name(), dashboard.at())
              .described(dashboard.description())
              .owned(creator.name(), creator.contact(), creator.source())
              .with("tool", "Metabase")
              .node());
      dashboard
          .cards()
          .forEach(
              key ->
                  linker
                      .card(key, id, dashboard.at())
                      .ifPresent(
                          card ->
                              linking.link(
                                  card, id, EdgeKind.READS, dashboard.at(), Strength.PROVED)));
      dashboard
          .filters()
          .forEach(
              filter -> linker.walk(filter, id, EdgeKind.OVER, EdgeKind.FILTER, dashboard.at()));
    }
  }
}

package grainline.sources.datahub;

import grainline.core.Location;
import grainline.io.snapshot.Snapshot;
import grainline.sources.FileKind;
import grainline.sources.LinkContext;
import grainline.sources.Source;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Entities, lineage, owners and links from DataHub's metadata files, and from the last pull. */
public final class DataHubSource implements Source {
  /** The file in the state folder that a pull writes. */
  public static final String PULLED = "datahub.json";

  /** The name under which a node's {@link Links} are attached. */
  public static final String URN = "datahub";

  /** The links on one node. */
  public record Links(String node, List<Link> links) {}

  /** A dataset, and those of its columns that DataHub does not write in lower case. */
  public record Dataset(String urn, List<String> columns) {}

  /** The datasets that one table is, in any environment. */
  public record Datasets(List<Dataset> all) {
    public static final String NAME = "datahub datasets";
  }

  @Override
  public boolean watches(String path) {
    return FileKind.Form.of(path) == FileKind.Form.JSON;
  }

  @Override
  public void link(Snapshot snapshot, LinkContext linking) {
    Map<String, Entity> entities = new LinkedHashMap<>();
    for (String file : linking.files(FileKind.DATAHUB)) {
      linking
          .read(file, Metadata.class, path -> Metadata.parse(snapshot.text(path)))
          .ifPresent(
              metadata ->
                  metadata
                      .aspects()
                      .forEach(
                          aspect ->
                              entities
                                  .computeIfAbsent(
                                      aspect.urn(),
                                      urn ->
                                          new Entity(
                                              new Location(file, aspect.line()), new ArrayList<>()))
                                  .aspects()
                                  .add(aspect)));
    }
    if (!entities.isEmpty()) {
      new EntityLinker(linking, entities).link();
    }
  }
}

package grainline.workspace.cause;

import grainline.workspace.index.Index;
import grainline.workspace.index.SeenJoin;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The joins that the workspace makes, by the table on their right. */
record ProjectJoins(Map<String, List<SeenJoin>> byTable) {
  ProjectJoins(Index index) {
    this(index.seenJoins().stream().collect(Collectors.groupingBy(SeenJoin::right)));
  }

  /** The joins that other models make to a table. */
  Stream<SeenJoin> others(BoundModel model, String table) {
    return byTable.getOrDefault(table, List.of()).stream()
        .filter(seen -> !seen.reader().equals(model.member().node().id()));
  }
}

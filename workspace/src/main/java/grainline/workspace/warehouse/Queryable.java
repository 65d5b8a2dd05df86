package grainline.workspace.warehouse;

import grainline.core.Digest;
import grainline.graph.Node;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.connect.Engine;
import grainline.warehouse.profile.TableProfile;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.index.PersonalColumns;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What SQL that a model writes may read. The warehouse is not contacted.
 *
 * @param engine null if the workspace has no warehouse
 * @param closed why such SQL cannot be run, or null if it can
 * @param tables by the id of their node; none if there is no warehouse
 */
public record Queryable(
    @Nullable Engine engine, @Nullable String closed, Map<String, Queryable.Stored> tables) {
  /** A table under the name that a query writes, with its newest profile. */
  public record Stored(String sqlName, StoredTable table, @Nullable TableProfile profile) {}

  public static Queryable of(Context context, Index index) {
    return Access.with(
        context,
        access -> {
          if (access.known().isEmpty()) {
            return new Queryable(null, Access.NONE, Map.of());
          }
          QueryRules rules = QueryRules.of(access, true);
          Map<String, Stored> tables = new HashMap<>();
          PersonalColumns personal = access.personal(index);
          try (Probe probe = Probe.open(context)) {
            for (Node node : index.relations()) {
              access
                  .table(node)
                  .filter(table -> rules.allows(table.relation()))
                  .ifPresent(
                      table ->
                          tables.put(
                              node.id(),
                              new Stored(
                                  probe.sqlName(node).orElse(table.relation().toString()),
                                  table,
                                  // A column may have been tagged as personal since it was
                                  // profiled.
                                  probe
                                      .profile(node)
                                      .map(profile -> profile.withPersonal(personal.of(table)))
                                      .orElse(null))));
            }
          }
          return new Queryable(access.current().inventory().engine(), rules.closed(), tables);
        });
  }

  /** A value that changes when the catalog or a profile does, or a local warehouse's files. */
  public static String version(Context context) {
    return Access.with(
        context,
        access ->
            access
                .known()
                .map(
                    current -> {
                      String place = current.place().replaceFirst("^jdbc:(duckdb|sqlite):", "");
                      return access.history().version()
                          + (current.inventory().engine().isLocal()
                              ? files(context.workspace(), place)
                              : "");
                    })
                .orElse(""));
  }

  private static String files(Path workspace, String place) {
    StringBuilder stamps = new StringBuilder();
    for (String suffix : List.of("", ".wal", "-wal")) {
      Path path = workspace.resolve(place + suffix);
      if (Files.exists(path)) {
        stamp(path.toFile(), stamps, 0);
      }
    }
    return Digest.of(stamps.toString());
  }

  /** A file that is added deeper down, as to a Delta log, changes the time of its folder. */
  private static void stamp(File file, StringBuilder stamps, int depth) {
    stamps
        .append(file.getName())
        .append(' ')
        .append(file.length())
        .append(' ')
        .append(file.lastModified())
        .append('\n');
    File[] inside = depth < 3 ? file.listFiles((folder, name) -> !name.startsWith(".")) : null;
    if (inside != null) {
      Arrays.sort(inside);
      Arrays.stream(inside).forEach(each -> stamp(each, stamps, depth + 1));
    }
  }
}

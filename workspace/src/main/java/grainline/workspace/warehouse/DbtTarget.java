package grainline.workspace.warehouse;

import grainline.compiler.config.Configuration;
import grainline.compiler.config.Remembered;
import grainline.io.snapshot.Snapshot;
import grainline.sources.dbt.ProfileOutput;
import grainline.warehouse.connect.Adapters;
import grainline.warehouse.connect.Login;
import grainline.warehouse.connect.WarehouseException;
import grainline.workspace.Context;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The log-in that the workspace's dbt profile describes. */
final class DbtTarget {
  private DbtTarget() {}

  /** {@code target} is "" for the one that the workspace is rendered for. */
  static Login login(Context context, String target) {
    Snapshot files = context.indexed().workingTree();
    Configuration configuration = Configuration.read(files);
    Remembered options =
        context.indexed().options().with(Remembered.TARGET, target.isEmpty() ? null : target);
    List<ProfileOutput> outputs =
        ProfileOutput.all(
            configuration.visible(files),
            configuration.settings(options, context.environment(), Instant.now()));
    if (outputs.isEmpty()) {
      throw WarehouseException.unreachable(
          "No dbt profile was found in the workspace, $DBT_PROFILES_DIR or ~/.dbt. Give --warehouse a JDBC URL or a path instead.");
    }
    ProfileOutput output =
        outputs.stream()
            .filter(found -> found.unset().isEmpty())
            .findFirst()
            .orElse(outputs.getFirst());
    if (!output.unset().isEmpty()) {
      throw WarehouseException.unreachable(
          "The dbt target "
              + output
              + " needs environment variables that are not set: "
              + String.join(", ", output.unset()).toUpperCase(Locale.ROOT)
              + ".");
    }
    Map<String, String> fields = new HashMap<>();
    flatten("", output.fields(), fields);
    return Adapters.login(
        fields, context.workspace().resolve(output.folder()), context.environment());
  }

  private static void flatten(String prefix, Map<?, ?> nested, Map<String, String> fields) {
    nested.forEach(
        (key, value) -> {
          if (value instanceof Map<?, ?> inner) {
            flatten(prefix + key + ".", inner, fields);
          } else if (value instanceof List<?> items) {
            fields.put(
                prefix + key, items.stream().map(String::valueOf).collect(Collectors.joining(",")));
          } else {
            fields.put(prefix + key, String.valueOf(value));
          }
        });
  }
}

package grainline.workspace.warehouse;

import grainline.compiler.config.Configuration;
import grainline.io.http.Proxies;
import grainline.io.snapshot.Snapshot;
import grainline.sources.dbt.DbtSource;
import grainline.sources.dbt.ProfileOutput;
import grainline.warehouse.connect.Locator;
import grainline.warehouse.history.History;
import grainline.workspace.Context;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.regex.Pattern;

/** The names of the environment variables that a server of the workspace reads. */
public final class ServerVariables {
  private static final Pattern ENV_VAR =
      Pattern.compile("\\benv_var\\(\\s*\\\\?['\"]+(\\w+)\\\\?['\"]");
  private static final Pattern TEMPLATE = Pattern.compile("(?i).*\\.(sql|ya?ml)(\\.\\w+)?");

  /** Those of the launcher and of Grainline itself. */
  private static final List<String> USUAL =
      List.of(
          """
          JAVA_HOME XDG_CACHE_HOME XDG_DATA_HOME GRAINLINE_HOME GRAINLINE_JAVA_OPTIONS GRAINLINE_TOKEN
          DBT_PROFILES_DIR DBT_ENGINE_PROFILES_DIR GRAINLINE_WAREHOUSE_PASSWORD PGPASSWORD
          """
              .split("\\s+"));

  private ServerVariables() {}

  public static List<String> of(Context context) {
    Set<String> names = new ConcurrentSkipListSet<>(USUAL);
    names.addAll(Proxies.VARIABLES);
    Snapshot tree = context.indexed().workingTree();
    Configuration configuration = Configuration.read(tree);
    Snapshot files = configuration.visible(tree);
    files.files().stream()
        .filter(path -> DbtSource.isInput(path) && TEMPLATE.matcher(path).matches())
        .flatMap(path -> ENV_VAR.matcher(files.text(path)).results())
        .forEach(call -> names.add(call.group(1)));
    // The profile may lie outside the workspace, so it is rendered to see what it asks for.
    ProfileOutput.all(
            files,
            configuration.settings(
                context.indexed().options(),
                name -> {
                  if (name.matches("(?!HOME$|USERPROFILE$)\\w+")) {
                    names.add(name);
                  }
                  return context.environment().apply(name);
                },
                Instant.now()))
        .forEach(output -> names.addAll(ofDriver(output.text("type"))));
    Optional<History.Current> warehouse = Access.with(context, Access::known);
    warehouse.ifPresent(current -> names.addAll(ofDriver(current.inventory().engine().label())));
    warehouse
        .map(current -> current.choice().address())
        .ifPresent(address -> address.secrets().forEach(name -> names.add(Locator.variable(name))));
    return List.copyOf(names);
  }

  /** Those of a driver's own ways to log in. */
  private static List<String> ofDriver(String engine) {
    return switch (engine) {
      case "bigquery" -> List.of("GOOGLE_APPLICATION_CREDENTIALS", "GOOGLE_CLOUD_QUOTA_PROJECT");
      case "redshift" ->
          List.of(
              "AWS_PROFILE",
              "AWS_REGION",
              "AWS_ACCESS_KEY_ID",
              "AWS_SECRET_ACCESS_KEY",
              "AWS_SESSION_TOKEN");
      case "databricks" ->
          List.of("ARM_TENANT_ID", "DATABRICKS_OIDC_TOKEN", "DATABRICKS_OIDC_TOKEN_FILEPATH");
      default -> List.of();
    };
  }
}

package grainline.workspace.warehouse;

import grainline.io.yaml.Yaml;
import grainline.warehouse.catalog.StoredName;
import grainline.warehouse.connect.WarehouseException;
import grainline.workspace.Context;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a caller may read, from {@code warehouse.query} in grainline.yml.
 *
 * @param schemas the only schemas that may be read, or empty for all
 * @param closed why no query may be run, or null
 */
public record QueryRules(List<String> schemas, List<String> functions, @Nullable String closed) {
  public static QueryRules of(Access access, boolean agent) {
    Yaml query = access.settings().get("query");
    List<String> schemas = agent ? query.get("schemas").texts() : List.of();
    boolean local = access.current().inventory().engine().isLocal();
    // Anything but a plain true or false is a slip, and must not open the warehouse.
    boolean enabled = query.has("agents") ? query.get("agents").flagOr(false) : local;
    String closed = null;
    if (agent && !access.settingsAreSound()) {
      closed =
          "grainline.yml has a fault, so what agents may read is not known. `overview` shows it.";
    } else if (agent && (!enabled || (!local && schemas.isEmpty()))) {
      closed =
          "Agents may not query this warehouse. A person can allow it in grainline.yml: warehouse: {query: {agents: true, schemas: [NAME]}}";
    }
    return new QueryRules(schemas, query.get("functions").texts(), closed);
  }

  public boolean allows(StoredName relation) {
    return schemas.isEmpty()
        || schemas.stream()
            .anyMatch(
                schema ->
                    schema.equalsIgnoreCase(relation.schema())
                        || schema.equalsIgnoreCase(relation.database() + "." + relation.schema()));
  }

  /** Whether there is a warehouse that agents may query. */
  public static boolean allowsAgents(Context context) {
    try (Access access = new Access(context)) {
      return access.known().isPresent() && of(access, true).closed() == null;
    } catch (WarehouseException e) {
      return false;
    }
  }
}

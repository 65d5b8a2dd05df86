package grainline.warehouse.catalog;

import grainline.sql.syntax.From;
import grainline.sql.write.SqlBuilder;
import grainline.warehouse.connect.Engine;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The name of a table or view, spelled as the warehouse spells it. {@code database} may be "". */
public record StoredName(String database, String schema, String name) {
  /** The name to put in a query. */
  public String sql(Engine engine) {
    return parts().stream().map(engine::quote).collect(Collectors.joining("."));
  }

  /** The table, to build a query on. */
  public From from() {
    return SqlBuilder.storedTable(parts());
  }

  public List<String> parts() {
    return database.isEmpty() ? List.of(schema, name) : List.of(database, schema, name);
  }

  /** What has exactly this name, or else has it in another case. */
  public static <T> Optional<T> find(List<T> all, Function<T, String> nameOf, String name) {
    return all.stream()
        .filter(each -> nameOf.apply(each).equals(name))
        .findFirst()
        .or(
            () ->
                all.stream().filter(each -> nameOf.apply(each).equalsIgnoreCase(name)).findFirst());
  }

  /** The whole name, with quotes only where they are needed to tell it from any other. */
  @Override
  public String toString() {
    return parts().stream()
        .map(part -> part.contains(".") || part.contains("\"") ? Engine.POSTGRES.quote(part) : part)
        .collect(Collectors.joining("."));
  }
}

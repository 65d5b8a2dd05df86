package grainline.sources.datahub;

import grainline.io.http.ServiceException;
import grainline.io.yaml.Yaml;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Checks a live server against what our client, and the stand-in in its tests, assume. */
public final class Parity {
  private final List<Check> checks = new ArrayList<>();

  /** One assumption. {@code holds} is null if it could not be tried. */
  public record Check(String assumption, @Nullable Boolean holds, String detail) {}

  private Parity() {}

  /**
   * Only reads, unless {@code probe} names an entity whose links may be written again as they are.
   */
  public static List<Check> of(DataHub server, @Nullable String probe) {
    Parity parity = new Parity();
    List<Yaml> found = new ArrayList<>();
    parity.check(
        "A page of entities comes with lineage, owners and links",
        () -> {
          Yaml page = server.graphql("Entities", Map.of()).get("scrollAcrossEntities");
          page.get("searchResults").items().forEach(result -> found.add(result.get("entity")));
          return page.get("searchResults").isList() && page.get("total").isScalar();
        });
    String any =
        found.stream().map(entity -> entity.get("urn").textOr("")).findFirst().orElse(null);
    String linked =
        found.stream()
            .filter(entity -> !Link.all(entity.get("institutionalMemory")).isEmpty())
            .map(entity -> entity.get("urn").textOr(""))
            .findFirst()
            .orElse(probe);
    String absent = Urn.dataset("grainline", "parity.absent", "PROD");
    parity.check(
        "Lineage can be paged",
        any,
        "the server has no entities",
        urn ->
            server
                .graphql("Inputs", Map.of("urn", urn, "start", 0))
                .get("entity")
                .get("lineage")
                .get("total")
                .isScalar());
    parity.check(
        "An entity that was listed exists, and a made-up one does not",
        any,
        "the server has no entities",
        urn -> server.knows(urn) && !server.knows(absent));
    parity.check(
        "Links that are absent give 404", () -> server.memory(absent).elements().isEmpty());
    parity.check(
        "Links come with a version",
        linked,
        "no entity on the first page has links",
        urn -> server.memory(urn).version().matches("-?\\d+"));
    parity.check(
        "A write on an old version gives 412, and one on the present version is taken",
        probe,
        "it writes, so it needs --probe URN",
        urn -> {
          DataHub.Memory memory = server.memory(urn);
          List<@Nullable Object> same = new ArrayList<>();
          memory.elements().forEach(element -> same.add(element.plain()));
          return server.knows(urn)
              && !server.write(urn, same, "987654321")
              && server.write(urn, same, memory.version());
        });
    return parity.checks;
  }

  private void check(
      String assumption, @Nullable String urn, String otherwise, Predicate<String> test) {
    if (urn == null) {
      checks.add(new Check(assumption, null, otherwise));
    } else {
      check(assumption, () -> test.test(urn));
    }
  }

  private void check(String assumption, BooleanSupplier test) {
    try {
      checks.add(new Check(assumption, test.getAsBoolean(), ""));
    } catch (ServiceException e) {
      if (e.status() == 0 || e.status() == 401) {
        throw e;
      }
      checks.add(new Check(assumption, false, String.valueOf(e.getMessage())));
    }
  }
}

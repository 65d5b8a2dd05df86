package grainline.workspace.warehouse;

import grainline.compiler.config.Configuration;
import grainline.core.UsageException;
import grainline.graph.Node;
import grainline.graph.Property;
import grainline.io.yaml.Yaml;
import grainline.sources.dbt.project.Target;
import grainline.sources.warehouse.Observations;
import grainline.warehouse.catalog.CatalogReader;
import grainline.warehouse.catalog.Inventory;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.connect.Drivers;
import grainline.warehouse.connect.Locator;
import grainline.warehouse.connect.Login;
import grainline.warehouse.connect.Session;
import grainline.warehouse.connect.WarehouseException;
import grainline.warehouse.history.Choice;
import grainline.warehouse.history.History;
import grainline.warehouse.sheet.Hints;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.index.PersonalColumns;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The workspace's warehouse for the length of one command. It connects only when a session is asked
 * for. Its methods throw {@link WarehouseException}. Not thread-safe.
 */
public final class Access implements AutoCloseable {
  static final String NONE =
      "This workspace has no warehouse. Name one with `grainline index --warehouse URL`, a path, or dbt for profiles.yml.";

  private final Context context;
  private final Observations observations;
  private @Nullable History history;
  private History.@Nullable Current current;
  private @Nullable Choice choice;
  private Map<String, String> secrets = Map.of();
  private @Nullable Session session;
  private @Nullable Configuration configuration;
  private @Nullable Map<String, StoredTable> tables;

  public Access(Context context) {
    this.context = context;
    observations = new Observations(context.indexed().stateFolder());
  }

  /** Runs work with the warehouse, and reports its failures as bad input. */
  public static <T> T with(Context context, Function<Access, T> work) {
    try (Access access = new Access(context)) {
      return work.apply(access);
    } catch (WarehouseException e) {
      throw new UsageException(e.reason());
    }
  }

  public Context context() {
    return context;
  }

  public History history() {
    if (history == null) {
      context.indexed().createStateFolder();
      history = observations.open();
    }
    return history;
  }

  /** The warehouse as it was last read, if one ever was. */
  public Optional<History.Current> known() {
    if (current == null && observations.exist()) {
      current = history().current().orElse(null);
    }
    return Optional.ofNullable(current);
  }

  public History.Current current() {
    return known().orElseThrow(() -> WarehouseException.unreachable(NONE));
  }

  /** Uses the warehouse that a person named. Nothing is remembered until its catalog is read. */
  public void choose(String text, Caller caller) {
    if (text.matches("dbt(:.+)?")) {
      choice = new Choice(null, text.replaceFirst("^dbt:?", ""));
      return;
    }
    Locator.Parsed parsed = Locator.parse(text, path -> caller.resolve(path, context.workspace()));
    secrets = parsed.given();
    choice =
        new Choice(new Locator(portable(parsed.address().place()), parsed.address().secrets()), "");
  }

  /** A path inside the workspace is kept relative, so that the workspace can be moved. */
  private String portable(String place) {
    Path workspace = context.workspace().toAbsolutePath().normalize();
    boolean inside = !place.startsWith("jdbc:") && Path.of(place).startsWith(workspace);
    return inside ? "./" + workspace.relativize(Path.of(place)) : place;
  }

  private Choice choice() {
    return choice == null ? current().choice() : choice;
  }

  public Session session() {
    if (session == null) {
      context.progress().report("Connecting", 0, 0);
      Path cache = context.indexed().createStateFolder().resolve("cache");
      Function<String, Hints> hints = FileHints.of(settings().get("files"));
      try {
        session = Session.open(login(), new Drivers(context.environment()), cache, hints);
      } catch (WarehouseException e) {
        // The cause may name the profile's host, account or user.
        throw context.indexed().isPublished()
            ? WarehouseException.unreachable(
                "The server cannot log in to its warehouse. Its owner can run `grainline status --connect` to see why.")
            : e;
      }
    }
    return session;
  }

  private Login login() {
    Locator address = choice().address();
    if (address == null) {
      return DbtTarget.login(context, choice().target());
    }
    String place =
        address.place().startsWith("./")
            ? context.workspace().resolve(address.place()).toAbsolutePath().normalize().toString()
            : address.place();
    return new Locator(place, address.secrets()).login(secrets, context.environment());
  }

  /** Lets go of a local file, which dbt may be waiting to write. */
  public void release() {
    if (session != null && session.engine().isLocal()) {
      session.close();
      session = null;
    }
  }

  /** Reads the catalog, and remembers it with how the warehouse was named. */
  public Inventory readCatalog() {
    Session open = session();
    List<CatalogReader.Scope> scopes =
        open.engine().spansDatabases() ? context.ask(Access::scopes) : List.of();
    context.progress().report("Reading the catalog", 0, 0);
    Inventory inventory = CatalogReader.read(open, scopes, Instant.now());
    String database = open.login().database();
    String place = portable(open.login().place()) + (database.isEmpty() ? "" : " " + database);
    current = new History.Current(place, choice(), inventory);
    tables = null;
    history().remember(current);
    return inventory;
  }

  /** The places that the workspace's own files name. */
  static List<CatalogReader.Scope> scopes(Index index) {
    return index.relations().stream()
        .filter(node -> !node.isUndefined() && !node.location().file().startsWith("warehouse/"))
        .flatMap(
            node ->
                index.outline(node.id()).stream()
                    .map(outline -> outline.relation().name().parts())
                    .filter(name -> name.size() > 1)
                    .map(name -> scope(name, node.get(Property.CASED_NAME))))
        .distinct()
        .toList();
  }

  private static CatalogReader.Scope scope(List<String> name, String cased) {
    List<String> written = List.of(cased.split("\\.", -1));
    String dataset = written.size() > 1 ? written.get(written.size() - 2) : "";
    String schema = name.get(name.size() - 2);
    return new CatalogReader.Scope(
        name.size() > 2 && !name.getFirst().equals(Target.UNNAMED_DATABASE) ? name.getFirst() : "",
        dataset.equalsIgnoreCase(schema) ? dataset : schema);
  }

  /** The physical table of a node. */
  public Optional<StoredTable> table(Node node) {
    String name = node.get(Property.STORED_AS);
    if (name.isEmpty() || known().isEmpty()) {
      return Optional.empty();
    }
    if (tables == null) {
      tables =
          current().inventory().tables().stream()
              .collect(
                  Collectors.toMap(
                      table -> table.relation().toString(), table -> table, (a, b) -> a));
    }
    return Optional.ofNullable(tables.get(name));
  }

  /** Which of its columns are personal, by its newest profiles. */
  public PersonalColumns personal(Index index) {
    return new PersonalColumns(index, current().inventory().tables(), history().latest());
  }

  /** The {@code warehouse} section of grainline.yml. */
  Yaml settings() {
    return configuration().section("warehouse");
  }

  /** Whether grainline.yml has no slip that could hide a limit on what agents read. */
  boolean settingsAreSound() {
    return configuration().problems().isEmpty();
  }

  private Configuration configuration() {
    if (configuration == null) {
      configuration = Configuration.read(context.indexed().workingTree());
    }
    return configuration;
  }

  @Override
  public void close() {
    if (session != null) {
      session.close();
    }
    if (history != null) {
      history.close();
    }
  }
}

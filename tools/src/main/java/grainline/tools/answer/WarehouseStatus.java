package grainline.tools.answer;

import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.graph.NodeType;
import grainline.tools.frame.Text;
import grainline.warehouse.catalog.Inventory;
import grainline.warehouse.connect.Engine;
import grainline.warehouse.connect.Session;
import grainline.warehouse.connect.WarehouseException;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.warehouse.Access;
import grainline.workspace.warehouse.Placement;
import grainline.workspace.warehouse.Survey;
import grainline.workspace.warehouse.SurveyReport;
import java.sql.ResultSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The workspace's warehouse, as {@code index} and {@code status} report it.
 *
 * @param place its path, or its URL without secrets
 * @param readAt when its catalog was last read, or null if it never was
 * @param linked how many of its tables a model, seed, snapshot or source stands for
 * @param connected the engine's name and version, if it was just tried
 * @param profiling what was profiled just now
 */
public record WarehouseStatus(
    String engine,
    String place,
    @Nullable String readAt,
    int tables,
    int linked,
    int profiled,
    @Nullable String connected,
    @Nullable SurveyReport profiling,
    List<String> notes) {

  /**
   * Reads the catalog of the named or remembered warehouse, and profiles what has changed. A
   * warehouse that was just named must be reachable; a remembered one keeps what is known of it.
   *
   * @param named the value of {@code --warehouse}, where "" forgets the warehouse
   * @return null if the workspace has none
   */
  public static @Nullable WarehouseStatus refresh(
      Context context, @Nullable String named, boolean profile, Caller caller) {
    return Access.with(
            context,
            access -> {
              if (named != null && named.isEmpty()) {
                access.known().ifPresent(known -> access.history().detach());
                return Optional.<WarehouseStatus>empty();
              }
              if (named != null) {
                access.choose(named, caller);
              } else if (access.known().isEmpty()) {
                return Optional.<WarehouseStatus>empty();
              }
              return Optional.of(refresh(access, named != null, profile));
            })
        .orElse(null);
  }

  private static WarehouseStatus refresh(Access access, boolean named, boolean profile) {
    Context context = access.context();
    try {
      access.readCatalog();
      access.release();
    } catch (WarehouseException e) {
      if (named) {
        throw e;
      }
      return context.ask(
          index ->
              of(
                  access,
                  index,
                  null,
                  null,
                  List.of(e.reason(), "The catalog and profiles from before are kept.")));
    }
    SurveyReport report =
        profile
            ? context.ask(index -> new Survey(access, index, Survey.Options.USUAL).run())
            : null;
    access.release();
    Engine engine = access.current().inventory().engine();
    List<String> notes = new ArrayList<>(access.current().inventory().notes());
    if (profile && engine.isMetered()) {
      notes.add(
          "Only the catalog was read, since queries on "
              + engine.label()
              + " cost money. `grainline profile --select NAME --dry-run` estimates more.");
    }
    return context.ask(
        index ->
            of(
                access,
                index,
                null,
                report == null ? null : report.withBrokenConstraints(index),
                notes));
  }

  /**
   * What is known of the warehouse, or null if there is none. With {@code connect} it is tried, or
   * else the dbt target is, and a failure is thrown as a {@link UsageException}.
   */
  public static @Nullable WarehouseStatus check(Context context, Index index, boolean connect) {
    try (Access access = new Access(context)) {
      if (!connect) {
        return access.known().isEmpty() ? null : of(access, index, null, null, List.of());
      }
      if (access.known().isEmpty()) {
        access.choose("dbt", Caller.PERSON);
      }
      Session session = access.session();
      session.query("select 1", Duration.ofMinutes(1), 0, ResultSet::next);
      return access.known().isPresent()
          ? of(access, index, session.product(), null, List.of())
          : new WarehouseStatus(
              session.engine().label(),
              session.login().place(),
              null,
              0,
              0,
              0,
              session.product(),
              null,
              List.of("`grainline index --warehouse dbt` reads it."));
    } catch (WarehouseException e) {
      if (connect) {
        throw new UsageException(e.reason());
      }
      // A history that cannot be read is among the graph's problems.
      return null;
    }
  }

  private static WarehouseStatus of(
      Access access,
      Index index,
      @Nullable String connected,
      @Nullable SurveyReport profiling,
      List<String> notes) {
    Inventory inventory = access.current().inventory();
    Placement placement = new Placement(access, index);
    Set<String> profiled = access.history().latest().keySet();
    return new WarehouseStatus(
        inventory.folder() ? "files" : inventory.engine().label(),
        access.current().place(),
        inventory.readAt(),
        inventory.tables().size(),
        (int)
            inventory.tables().stream()
                .filter(
                    table ->
                        placement.of(table).stream()
                            .anyMatch(
                                node ->
                                    node.type() != NodeType.TABLE && node.type() != NodeType.VIEW))
                .count(),
        (int)
            inventory.tables().stream()
                .filter(table -> profiled.contains(table.relation().toString()))
                .count(),
        connected,
        profiling,
        notes);
  }

  public void print(Text out) {
    out.add(Text.Style.STRONG, "Warehouse").add(" " + place + " (" + engine + ")");
    if (readAt != null) {
      out.add(
          ": "
              + Phrases.count(tables, "table")
              + (linked == 0 ? "" : ", " + Phrases.number(linked) + " linked to the project")
              + ", "
              + Phrases.number(profiled)
              + " with a profile; read "
              + readAt.substring(0, 16).replace('T', ' ')
              + " UTC");
    }
    out.line();
    if (connected != null) {
      out.add(Text.Style.GOOD, "Connected").line(" to " + Phrases.brief(connected, 80) + ".");
    }
    if (profiling != null) {
      SurveyText.print(profiling, out);
    }
    Print.notes(notes, out);
  }
}

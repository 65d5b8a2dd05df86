package grainline.tools.warehouse;

import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.tools.answer.Print;
import grainline.tools.answer.ProfileView;
import grainline.tools.answer.SurveyText;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.warehouse.catalog.Inventory;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.connect.Engine;
import grainline.workspace.Context;
import grainline.workspace.warehouse.Access;
import grainline.workspace.warehouse.Placement;
import grainline.workspace.warehouse.Survey;
import grainline.workspace.warehouse.SurveyReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code profile}: profiles the warehouse's tables, or shows what earlier profiles found. */
public final class ProfileTool implements Tool<ProfileTool.Request, ProfileTool.Result> {
  /** With more tables than this, columns are left to {@code describe}. */
  private static final int DETAILED = 3;

  /** What to profile, and its limits. */
  public record Request(
      @Parameter(
              help =
                  "A dbt selection, such as +fct_orders, tag:finance or 'stg_*'. Needed on a metered warehouse.")
          List<String> select,
      @Parameter(help = "Read the catalog and say how much would be scanned, but read no rows.")
          boolean dryRun,
      @Parameter(help = "Profile unchanged tables too.") boolean force,
      @Parameter(help = "On a metered warehouse, read views too.") boolean views,
      @Parameter(help = "Show all kept profiles of the selected tables, without connecting.")
          boolean history,
      @Parameter(
              help = "Seconds that one query may take; 0 for no limit.",
              fallback = Survey.TIMEOUT)
          int timeout,
      @Parameter(
              help = "Seconds after which no further table is started; 0 for no limit.",
              fallback = Survey.BUDGET)
          int budget,
      @Parameter(
              help = "Sample any table larger than this; 0 never samples.",
              fallback = Survey.MAX_ROWS)
          int maxRows) {}

  /** A profile of the table with this name. */
  public record Profile(String name, ProfileView profile) {}

  /** The run, and the profiles of a few selected tables, newest first. */
  public record Result(
      List<SurveyReport.Table> tables,
      List<SurveyReport.Join> joins,
      List<String> contradictions,
      @Nullable String stopped,
      List<Profile> profiles) {
    SurveyReport report() {
      return new SurveyReport(tables, joins, contradictions, stopped);
    }
  }

  @Override
  public Offer offer() {
    return new Offer(
        "profile",
        null,
        "Count rows, nulls, values and keys in the warehouse.",
        "Profiles the tables that have changed and measures their joins, inside the warehouse. Only counts, ranges and the values of small non-personal columns are kept. Exits with 1 if a table could not be read or the rows break a declaration.",
        "grainline profile --select +fct_orders --dry-run");
  }

  @Override
  public Result run(Request request, Context context) {
    return Access.with(
        context, access -> request.history() ? history(request, access) : survey(request, access));
  }

  private static Result history(Request request, Access access) {
    if (request.select().isEmpty()) {
      throw new UsageException(
          "--history needs a table, as in: grainline profile --history --select orders");
    }
    access.current();
    return access
        .context()
        .ask(
            index -> {
              List<Profile> profiles = new ArrayList<>();
              for (StoredTable table : Placement.select(request.select(), access, index)) {
                profiles.addAll(profiles(access, table));
              }
              if (profiles.isEmpty()) {
                throw new UsageException(
                    "There is no profile of that yet. Run the command without --history.");
              }
              return new Result(List.of(), List.of(), List.of(), null, profiles);
            });
  }

  private static List<Profile> profiles(Access access, StoredTable table) {
    return access.history().profiles(table.relation()).stream()
        .map(
            profile ->
                new Profile(table.relation().name(), ProfileView.of(profile, profile.columns())))
        .toList();
  }

  private static Result survey(Request request, Access access) {
    Engine engine = access.current().inventory().engine();
    if (engine.isMetered() && request.select().isEmpty() && !request.dryRun()) {
      throw new UsageException(
          "Queries on "
              + engine.label()
              + " cost money, so say which tables to read with --select.\n--dry-run estimates the cost first.");
    }
    Inventory inventory = access.readCatalog();
    access.release();
    Survey.Options options =
        new Survey.Options(
            request.select(),
            request.dryRun(),
            request.force(),
            request.views(),
            request.timeout(),
            request.budget(),
            request.maxRows());
    SurveyReport run = access.context().ask(index -> new Survey(access, index, options).run());
    access.release();
    SurveyReport report = request.dryRun() ? run : access.context().ask(run::withBrokenConstraints);
    Set<String> names =
        report.tables().stream().map(SurveyReport.Table::storedAs).collect(Collectors.toSet());
    List<Profile> profiles =
        request.dryRun() || names.size() > DETAILED
            ? List.of()
            : inventory.tables().stream()
                .filter(table -> names.contains(table.relation().toString()))
                .flatMap(table -> profiles(access, table).stream().limit(1))
                .toList();
    return new Result(
        report.tables(), report.joins(), report.contradictions(), report.stopped(), profiles);
  }

  @Override
  public void print(Result result, Text out) {
    SurveyText.print(result.report(), out);
    List<SurveyReport.Table> planned =
        result.tables().stream()
            .filter(table -> table.state() == SurveyReport.State.PLANNED)
            .toList();
    for (SurveyReport.Table table : planned) {
      out.add("  ")
          .add(Text.Style.NAME, table.storedAs())
          .line(
              "  " + size(List.of(table)) + (table.reason() == null ? "" : ". " + table.reason()));
    }
    if (!planned.isEmpty()) {
      out.line(
          "In all: "
              + size(planned)
              + ". Each table is scanned once in full, then again for its few-valued and key columns and its joins. No rows were read.");
    }
    List<SurveyReport.Join> notable =
        result.joins().stream()
            .filter(
                join ->
                    !result.profiles().isEmpty()
                        || join.fanOut().orElse(0.0) != 1
                        || join.rowsLost().orElse(1.0) > 0)
            .toList();
    if (!notable.isEmpty()) {
      Print.heading(result.profiles().isEmpty() ? "Joins that repeat or lose rows" : "Joins", out);
    }
    for (SurveyReport.Join join : notable) {
      out.add("  " + join.from() + " → " + join.to() + "  ");
      out.line(
          join.reason() != null
              ? "not measured. " + join.reason()
              : String.format(
                  Locale.ROOT,
                  "fan-out %.2f, %.1f%% of rows find no match",
                  join.fanOut().orElse(0.0),
                  100 * join.rowsLost().orElse(0.0)));
    }
    result.profiles().forEach(profile -> profile.profile().print(profile.name(), out));
    if (result.tables().isEmpty() && result.profiles().isEmpty()) {
      out.line("The warehouse has no tables.");
    }
  }

  private static String size(List<SurveyReport.Table> tables) {
    long rows =
        tables.stream().mapToLong(table -> Objects.requireNonNullElse(table.rows(), 0L)).sum();
    long bytes =
        tables.stream().mapToLong(table -> Objects.requireNonNullElse(table.bytes(), 0L)).sum();
    long unknown = tables.stream().filter(table -> table.rows() == null).count();
    if (unknown == tables.size()) {
      return "size unknown";
    }
    return "about "
        + Phrases.count(rows, "row")
        + (bytes == 0 ? "" : String.format(Locale.ROOT, ", %,.1f MB", bytes / 1e6))
        + (unknown == 0 ? "" : ", and " + Phrases.count(unknown, "table") + " of unknown size");
  }

  @Override
  public boolean isNegative(Result result) {
    return result.report().hasTrouble();
  }

  @Override
  public boolean reachesWarehouse() {
    return true;
  }
}

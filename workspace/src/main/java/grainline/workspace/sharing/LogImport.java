package grainline.workspace.sharing;

import grainline.compiler.config.Remembered;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.graph.NodeType;
import grainline.io.file.AtomicFiles;
import grainline.io.text.TextDecoder;
import grainline.sources.querylog.Export;
import grainline.sources.querylog.LoggedQuery;
import grainline.sources.querylog.QueryLog;
import grainline.sources.querylog.Tally;
import grainline.sql.text.Dialect;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.warehouse.QueryHistory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Brings a query log into the workspace. A log that was imported before is replaced. */
public final class LogImport {
  private static final String WAREHOUSE = "warehouse";

  private LogImport() {}

  /** Imports an export or the warehouse's history, or with "" forgets all. Gives a line on it. */
  public static String run(String source, Context context, Caller caller) {
    Path file = context.workspace().resolve(QueryLog.FILE);
    try {
      if (source.isEmpty()) {
        Files.deleteIfExists(file);
        return "The imported queries are forgotten.";
      }
      boolean live = source.equals(WAREHOUSE);
      Path export = caller.resolve(source, context.workspace());
      String origin = live ? WAREHOUSE : String.valueOf(export.getFileName());
      Tally.Result read =
          (live ? QueryHistory.read(context, origin) : read(export, origin, context)).result();
      if (!read.queries().isEmpty()) {
        save(file, origin, read.queries());
      }
      return summary(read);
    } catch (IOException | InvalidPathException e) {
      String cause = e instanceof NoSuchFileException ? "there is no such file" : e.getMessage();
      throw new UsageException(
          "Cannot import "
              + source
              + ": "
              + String.valueOf(cause).lines().findFirst().orElse("")
              + ".\nGive a CSV or JSON export of the query history, or the word warehouse.");
    }
  }

  private static Tally read(Path export, String origin, Context context) throws IOException {
    Tally tally = new Tally(context.ask(index -> dialect(index, context)), origin);
    Export.read(TextDecoder.read(export), tally);
    return tally;
  }

  /** Only the dialect tells a string from a quoted name, so it is never guessed from nothing. */
  private static Dialect dialect(Index index, Context context) {
    Map<Dialect, Integer> counts = new EnumMap<>(Dialect.class);
    index.outlines().stream()
        .filter(outline -> outline.relation().type() != NodeType.QUERY)
        .forEach(outline -> counts.merge(outline.dialect(), 1, Integer::sum));
    return Dialect.named(context.indexed().options().get(Remembered.DIALECT))
        .or(
            () ->
                counts.entrySet().stream().max(Map.Entry.comparingByValue()).map(Map.Entry::getKey))
        .orElseThrow(
            () -> new UsageException("Say which SQL the log holds, as in --dialect snowflake."));
  }

  private static void save(Path file, String origin, List<LoggedQuery> queries) throws IOException {
    List<LoggedQuery> all = new ArrayList<>();
    if (Files.exists(file)) {
      QueryLog.parse(Files.readString(file)).stream()
          .filter(query -> !query.origin().equals(origin))
          .forEach(all::add);
    }
    all.addAll(queries);
    AtomicFiles.write(file, QueryLog.write(all));
  }

  private static String summary(Tally.Result read) {
    long runs = read.queries().stream().mapToLong(LoggedQuery::runs).sum();
    return "Imported "
        + Phrases.count(read.queries().size(), "query")
        + " ("
        + Phrases.count(runs, "run")
        + "), without values."
        + (read.unreadRuns() == 0
            ? ""
            : " " + Phrases.count(read.unreadRuns(), "run") + " could not be read as a query.")
        + (read.shapesLeftOut() == 0
            ? ""
            : " The " + Phrases.number(read.shapesLeftOut()) + " rarest were left out.");
  }
}

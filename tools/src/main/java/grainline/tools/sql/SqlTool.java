package grainline.tools.sql;

import grainline.core.Diagnostic;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.core.UsageException;
import grainline.graph.Node;
import grainline.tools.answer.Caveat;
import grainline.tools.answer.UnitTestText;
import grainline.tools.frame.Help;
import grainline.tools.frame.LineTool;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.edit.Patch;
import grainline.workspace.edit.Patching;
import grainline.workspace.edit.fix.Fixer;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.DiagnosticView;
import grainline.workspace.lookup.Selection;
import grainline.workspace.lookup.Stamp;
import grainline.workspace.witness.Witnesses;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks a statement, a model or every model before anything runs. */
public final class SqlTool implements Tool<SqlTool.Request, SqlTool.Result>, LineTool {

  /** The forms of the answer, beside JSON. */
  public enum Format {
    TEXT,
    UNIT_TESTS
  }

  /** What to check. */
  public record Request(
      @Parameter(
              help =
                  "A SQL file, or a model's name or path. With sql, the model that the text would be.",
              form = Parameter.Form.ARGUMENT)
          @Nullable String file,
      @Parameter(help = "The text to check, which may use ref() and macros.") @Nullable String sql,
      @Parameter(help = "The dialect of plain SQL, if it is not the workspace's.")
          @Nullable String dialect,
      @Parameter(
              help = "Check against this file's CREATE statements, with no workspace.",
              mcp = false)
          @Nullable String ddl,
      @Parameter(help = "Check every model, and leave out what the baseline holds.") boolean all,
      @Parameter(help = "Like all, for a dbt selection such as tag:finance or stg_orders+.")
          @Nullable String select,
      @Parameter(help = "With all or select, list the notes too: what could not be told.")
          boolean notes,
      @Parameter(help = Help.WITNESS) boolean witness,
      @Parameter(help = "Give a patch: safe, or rules, unique_test, descriptions.")
          @Nullable String fix,
      @Parameter(
              help = "unit_tests writes the witnesses as dbt unit tests.",
              fallback = "text",
              mcp = false)
          Format format,
      @Parameter(
              help = "With --all or --select, accept today's findings in " + Baseline.FILE + ".",
              mcp = false)
          boolean updateBaseline,
      @Parameter(
              help = "The least severity that makes the answer no.",
              fallback = "warning",
              mcp = false)
          Severity failOn,
      @Parameter(help = Help.LIMIT, fallback = "20") int limit,
      Caller caller) {}

  /** An output column. {@code uncertain} is set if its sources are guessed or not all known. */
  public record Column(String name, List<String> sources, @Nullable Boolean uncertain) {}

  /** A join, and what it does to the rows on its left. */
  public record Join(
      int line, String kind, String table, String cardinality, boolean mayDropRows, String why) {}

  /**
   * The findings, and for a single statement what it gives.
   *
   * @param total the number of findings, of which {@code findings} may be the first few
   * @param accepted how many more the baseline holds
   * @param notesLeftOut how many notes are not listed
   */
  public record Result(
      int checked,
      List<Diagnostic> findings,
      int total,
      int accepted,
      int notesLeftOut,
      boolean failed,
      List<DiagnosticView> unknown,
      int unknownTotal,
      List<Column> columns,
      List<String> influences,
      List<List<String>> keys,
      List<String> keyStrengths,
      List<String> keyReasons,
      List<Join> joins,
      List<Caveat> caveats,
      @Nullable Patch patch,
      @Nullable Stamp revision,
      Format format)
      implements Patching {}

  @Override
  public Offer offer() {
    return new Offer(
        "sql",
        "check_sql",
        "Check SQL for wrong numbers before it runs.",
        "Call this on any SQL that you write, before you trust its numbers. It finds sums that a join repeats, rows lost by surprise, unknown columns and values that never occur, and says what one row of the result is. Nothing is run.",
        "grainline sql models/marts/fct_orders.sql");
  }

  @Override
  public String linesHelp() {
    return "Analyze one JSON request for each line of standard input, with no workspace.";
  }

  @Override
  public void runLines(BufferedReader in, Writer out) throws IOException {
    SqlLines.run(in, out);
  }

  @Override
  public Result run(Request request, Context context) {
    try (Witnesses witnesses = Witnesses.asked()) {
      return run(
          request,
          context,
          request.witness() || request.format() == Format.UNIT_TESTS ? witnesses : null);
    }
  }

  private static Result run(Request request, Context context, @Nullable Witnesses witnesses) {
    boolean many = request.all() || request.select() != null;
    if (many
        ? request.file() != null || request.sql() != null || request.ddl() != null
        : request.updateBaseline()) {
      throw new UsageException(
          "Give one statement or file, or else --all or --select. --update-baseline goes with those two.");
    }
    if (request.fix() != null
        && (request.sql() != null || request.ddl() != null || (!many && request.file() == null))) {
      throw new UsageException(
          "A patch is made for saved models. Name one, or give --all or --select.");
    }
    if (many) {
      return context.ask(index -> many(request, context, index, witnesses));
    }
    Subject subject = new Subject(request, context, witnesses);
    if (request.ddl() != null) {
      Review review = subject.alone(request.ddl());
      return result(request, review, byLine(review.findings), 0, 0, List.of(), null, null);
    }
    return context.ask(
        index -> {
          Review review = subject.within(index);
          return result(
              request,
              review,
              byLine(review.findings),
              0,
              0,
              Caveat.on(context, index, review.used),
              patch(request, context, index, review),
              Stamp.of(index));
        });
  }

  private static Result many(
      Request request, Context context, Index index, @Nullable Witnesses witnesses) {
    Review review = new Review(context.workspace(), index, witnesses);
    for (Node node :
        request.select() == null ? index.relations() : Selection.of(index, request.select())) {
      if (!node.isInstalled()) {
        review.stored(node, false);
      }
    }
    if (review.checked == 0) {
      throw new UsageException(
          "There is no SQL to check in " + context.workspace() + ". `status` says what was found.");
    }
    boolean notes = request.notes() || request.failOn() == Severity.NOTE;
    List<Diagnostic> wanted =
        review.findings.stream()
            .filter(finding -> notes || finding.reaches(Severity.WARNING))
            .toList();
    Baseline baseline = new Baseline(context.workspace());
    if (request.updateBaseline()) {
      baseline.update(file -> request.select() == null || review.files.contains(file), wanted);
    }
    List<Diagnostic> fresh = baseline.fresh(wanted);
    return result(
        request,
        review,
        new Ranking(index.graph(), review.nodesByFile).rank(fresh),
        wanted.size() - fresh.size(),
        review.findings.size() - wanted.size(),
        List.of(),
        patch(request, context, index, review),
        Stamp.of(index));
  }

  private static @Nullable Patch patch(
      Request request, Context context, Index index, Review review) {
    if (request.fix() == null) {
      return null;
    }
    List<Node> models =
        index.relations().stream()
            .filter(node -> review.files.contains(node.location().file()))
            .toList();
    return Fixer.of(request.fix(), request.notes()).patch(context, models, false);
  }

  private static List<Diagnostic> byLine(List<Diagnostic> findings) {
    return findings.stream()
        .sorted(
            Comparator.comparing(Diagnostic::severity)
                .thenComparing(Diagnostic::file)
                .thenComparingInt(Diagnostic::line))
        .toList();
  }

  private static Result result(
      Request request,
      Review review,
      List<Diagnostic> sorted,
      int accepted,
      int notes,
      List<Caveat> caveats,
      @Nullable Patch patch,
      @Nullable Stamp stamp) {
    Reading reading = review.reading;
    return new Result(
        review.checked,
        Phrases.first(sorted, request.limit()),
        sorted.size(),
        accepted,
        notes,
        sorted.stream().anyMatch(finding -> finding.reaches(request.failOn())),
        Phrases.first(review.unknown, request.limit()),
        review.unknown.size(),
        reading.columns(),
        reading.influences(),
        reading.keys(),
        reading.keyStrengths(),
        reading.keyReasons(),
        review.joins,
        caveats,
        patch,
        stamp,
        request.format());
  }

  @Override
  public void print(Result result, Text out) {
    switch (result.format()) {
      case TEXT -> ReviewText.print(result, out);
      case UNIT_TESTS -> UnitTestText.print(result.findings(), out);
    }
  }

  @Override
  public boolean isNegative(Result result) {
    return result.failed() && result.format() == Format.TEXT;
  }
}

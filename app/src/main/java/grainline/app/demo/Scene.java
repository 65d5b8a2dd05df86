package grainline.app.demo;

import grainline.tools.frame.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One step of the demo: what it shows, and the command whose real output follows.
 *
 * @param edit a change to the project that holds for this scene only
 * @param status the exit status that the story expects
 */
public record Scene(String caption, Scene.@Nullable Edit edit, int status, List<String> command) {
  private static final String THROUGH_TOUCHPOINTS =
      """
      select channel_name, sum(arr) as arr
      from customer_arr
      join fct_touchpoints using (customer_id)
      join dim_channels using (channel_id)
      group by 1 order by 2 desc""";
  private static final String PERIODS = "models/intermediate/int_customer_periods.sql";
  private static final String UNGUARDED = "    and periods.period_start < subscriptions.ended_on";
  private static final String GUARDED =
      "    and (periods.period_start < subscriptions.ended_on or subscriptions.ended_on is null)";
  private static final String MISSPELLED =
      "select count(*) as n from stg_subscriptions where status = 'cancelled'";

  /**
   * Replaces a line of a file. An empty replacement removes the line.
   *
   * @param commit the message with which it is merged and built, or "" if it is only saved
   * @param fixes the base has the line, as a bug, and the project as it ships has the replacement
   */
  public record Edit(String file, String line, String replacement, String commit, boolean fixes) {
    /** Makes the edit, and gives what undoes it. */
    public Runnable apply(Path project) {
      Path path = project.resolve(file);
      try {
        String before = Files.readString(path);
        if (fixes) {
          Files.writeString(path, before.replace(replacement + "\n", line + "\n"));
          Stage.commit(project, "Simplify a condition");
          restore(path, before);
          return () -> Stage.commit(project, "Revert: Simplify a condition");
        }
        Files.writeString(
            path, before.replace(line + "\n", replacement.isEmpty() ? "" : replacement + "\n"));
        deploy(project, commit);
        return () -> {
          restore(path, before);
          deploy(project, "Revert: " + commit);
        };
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private void deploy(Path project, String message) {
      if (!commit.isEmpty()) {
        Stage.deploy(project, message);
      }
    }

    private static void restore(Path path, String text) {
      try {
        Files.writeString(path, text);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** The scenes, in order. */
  public static List<Scene> all() {
    return List.of(
        checked(
            "Tidewell is an invented SaaS company. Someone there wants weekly reports, and changes one word.",
            "models/intermediate/reporting_periods.sql",
            "select distinct date_trunc('month', day) as period_start",
            "select distinct date_trunc('week', day) as period_start"),
        checked(
            "Someone else cleans up a condition that looks redundant.",
            "models/intermediate/int_churned_customers.sql",
            "    and is_paid",
            ""),
        new Scene(
            "A third edit looks as harmless, and is a regression: it loses every subscription that has not ended.",
            new Edit(PERIODS, GUARDED, UNGUARDED, "", false),
            1,
            List.of("check", "--witness", "--limit", "1")),
        new Scene(
            "Had that been merged, this would be its fix. It changes the same rows, and is no error.",
            new Edit(PERIODS, UNGUARDED, GUARDED, "", true),
            0,
            List.of("check", "--fail-on", "error", "--limit", "1")),
        of(
            "ARR by marketing channel. Three paths lead there, and each is valid SQL.",
            0,
            "joins",
            "customer_arr",
            "dim_channels",
            "--limit",
            "3"),
        of(
            "An agent takes the tempting path, through touchpoints. It runs, and it is wrong.",
            0,
            "query",
            THROUGH_TOUCHPOINTS),
        of(
            "Why? A witness shows it on a few made-up rows, with no warehouse.",
            1,
            "sql",
            "--witness",
            "--sql",
            THROUGH_TOUCHPOINTS),
        of(
            "The real figures, by the safe path.",
            0,
            "query",
            "select channel_name, arr from arr_by_channel order by 2 desc"),
        of("Check SQL before it runs.", 1, "sql", "--sql", MISSPELLED),
        of("What does one row of this model mean?", 0, "describe", "int_customer_periods"),
        of(
            "Billing wants to redefine seats. What depends on that column?",
            0,
            "impact",
            "stg_subscriptions.seats"),
        of(
            "Payments are about to get a new date. Four hops away, a model learns from the old one.",
            0,
            "impact",
            "billing.payments.paid_on"),
        of("Tidewell has a few pages of its own. How do they hang together?", 0, "themes"),
        of(
            "Search cannot say what is missing. Which action in the product has no page at all?",
            0,
            "coverage",
            "stg_events.action"),
        new Scene(
            "This edit is merged unchecked. Next morning, Finance says that the board deck looks too high.",
            new Edit(
                "models/marts/finance/fct_invoices.sql",
                "    group by invoice_id",
                "    group by invoice_id, kind",
                "Tidy invoice lines",
                false),
            0,
            List.of("root-cause", "board_deck", "--symptom", "high", "--confirm", "--limit", "1")));
  }

  private static Scene of(String caption, int status, String... command) {
    return new Scene(caption, null, status, List.of(command));
  }

  private static Scene checked(String caption, String file, String line, String replacement) {
    return new Scene(
        caption, new Edit(file, line, replacement, "", false), 1, List.of("check", "--measure"));
  }

  /** Writes the caption, the edit and the command as one would type it. */
  public Text print(Text out) {
    out.add(Text.Style.STRONG, "## " + caption).line();
    if (edit != null) {
      out.add(Text.Style.PATH, edit.file()).line().add(Text.Style.ERROR, "- " + edit.line()).line();
      if (!edit.replacement().isEmpty()) {
        out.add(Text.Style.GOOD, "+ " + edit.replacement()).line();
      }
    }
    String typed =
        command.stream()
            .map(
                word ->
                    word.matches("[\\w./-]+") ? word : "\"" + word.replace("\n", "\n    ") + "\"")
            .collect(Collectors.joining(" "));
    return out.add(Text.Style.NAME, "$ grainline " + typed).line();
  }
}

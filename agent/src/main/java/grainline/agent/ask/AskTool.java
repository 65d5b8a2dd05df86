package grainline.agent.ask;

import grainline.agent.context.Rung;
import grainline.agent.model.Model;
import grainline.agent.model.ModelException;
import grainline.agent.model.ModelSettings;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.core.UsageException;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Context;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code ask}: answers a question in words with SQL that a model writes. */
public final class AskTool implements Tool<AskTool.Request, Answer> {
  /** The question, and how to answer it. */
  public record Request(
      @Parameter(
              help = "The question, in plain words.",
              form = Parameter.Form.WORDS,
              required = true)
          String question,
      @Parameter(help = ModelSettings.HELP) @Nullable String model,
      @Parameter(
              help = "The layers to use: 1 ddl, 2 docs, 3 metrics, 4 examples, 5 repair, 6 check.",
              fallback = "1-6")
          String layers,
      @Parameter(help = "The layers to leave out.", fallback = "none") String without,
      @Parameter(help = "The most times that the model may fix its query.", fallback = "2")
          int repairs,
      @Parameter(help = "Print what would be sent, and call no model.") boolean showContext,
      @Parameter(help = "Ask the model even if the answer is cached.") boolean fresh,
      @Parameter(help = "The day to take as today, as 2018-09-01.") @Nullable String today,
      @Parameter(help = "csv prints the rows, and all else on standard error.", fallback = "table")
          Answer.Format format,
      @Parameter(help = "The most rows to return; 0 returns all.", fallback = "100") int limit) {}

  @Override
  public Offer offer() {
    return new Offer(
        "ask",
        null,
        "Answer a question in words, with a language model.",
        "Gives a model the tables, joins, metrics and examples that the question needs. Its SQL is guarded, checked for wrong numbers, run read-only and fixed if need be. The answer shows the SQL, the rows, the assumptions and the caveats.",
        "grainline ask 'Which five product categories bring the most revenue?'");
  }

  @Override
  public Answer run(Request request, Context context) {
    Set<Rung> rungs = Rung.parse(request.layers());
    rungs.removeAll(Rung.parse(request.without()));
    Question question =
        new Question(
            request.question(), rungs, request.repairs(), request.limit(), day(request.today()));
    ModelSettings settings = ModelSettings.read(context, request.model());
    Asker asker = new Asker(context, settings);
    try {
      return (request.showContext()
              ? asker.replay(question, List.of())
              : asker.ask(question, new Model(settings, context), request.fresh()))
          .as(request.format());
    } catch (ModelException e) {
      throw new UsageException(e.reason());
    }
  }

  private static LocalDate day(@Nullable String text) {
    try {
      return text == null ? LocalDate.now(ZoneId.systemDefault()) : LocalDate.parse(text);
    } catch (DateTimeParseException e) {
      throw new UsageException(
          "'today' takes a day such as 2018-09-01, not '"
              + Phrases.brief(text == null ? "" : text, 40)
              + "'.");
    }
  }

  @Override
  public void print(Answer answer, Text out) {
    if (!AnswerText.isCsv(answer)) {
      AnswerText.print(answer, out);
    } else if (answer.status() == Answer.Status.ANSWERED) {
      AnswerText.csv(answer, out);
    }
  }

  @Override
  public void printAside(Answer answer, Text out) {
    if (AnswerText.isCsv(answer)) {
      AnswerText.print(answer, out);
    }
  }

  /** A number that the check calls wrong is shown, and is no yes. */
  @Override
  public boolean isNegative(Answer answer) {
    return answer.status() == Answer.Status.DECLINED
        || answer.status() == Answer.Status.FAILED
        || answer.findings().stream().anyMatch(finding -> finding.reaches(Severity.ERROR));
  }

  @Override
  public boolean reachesWarehouse() {
    return true;
  }
}

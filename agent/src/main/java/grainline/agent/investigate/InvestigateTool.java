package grainline.agent.investigate;

import grainline.agent.model.ModelSettings;
import grainline.agent.model.Prompt;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.tools.answer.Print;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Context;
import grainline.workspace.findings.FindingStore;
import grainline.workspace.findings.SavedFinding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code investigate}: lets a model look into a question, and keeps what it concludes. */
public final class InvestigateTool implements Tool<InvestigateTool.Request, Conclusion> {
  /** The question and its bounds. */
  public record Request(
      @Parameter(
              help = "A proposed change, a symptom or a question, in plain words.",
              form = Parameter.Form.WORDS,
              required = true)
          String question,
      @Parameter(help = ModelSettings.HELP) @Nullable String model,
      @Parameter(help = "The most turns in which the model may call tools.", fallback = "10")
          int turns,
      @Parameter(help = "Look again, and use no earlier finding.") boolean fresh,
      @Parameter(help = "Print what would be sent first, and call no model.")
          boolean showContext) {}

  @Override
  public Offer offer() {
    return new Offer(
        "investigate",
        null,
        "Let a language model look into a change or a wrong number.",
        "A model reads earlier findings, then inspects the warehouse, documents and code with Grainline's read-only tools. Its conclusion is saved as a finding with its evidence. For a fault it attaches a patch that check has verified, and never applies it.",
        "grainline investigate 'Why has ARR on the board deck doubled?'");
  }

  @Override
  public Conclusion run(Request request, Context context) {
    if (request.question().isBlank()) {
      throw new UsageException(
          "The question is empty. Say what is to change, or what looks wrong.");
    }
    ModelSettings settings = ModelSettings.read(context, request.model());
    if (!request.showContext() && !FindingStore.exists(context)) {
      settings.provider();
    }
    return context.ask(
        index ->
            new Investigation(request.question().strip(), settings, context, index)
                .run(request.turns(), request.fresh(), request.showContext()));
  }

  @Override
  public void print(Conclusion result, Text out) {
    List<Prompt.Part> prompt = result.prompt();
    if (prompt != null) {
      prompt.forEach(part -> part.print(out));
      out.add(Text.Style.DIM, "--- nothing was sent").line();
      return;
    }
    SavedFinding finding = result.finding();
    if (finding == null) {
      out.add(Text.Style.ERROR, "no conclusion").line(": " + result.reason());
    } else {
      out.add(Text.Style.STRONG, finding.title())
          .line()
          .line()
          .line(Report.shown(finding).replaceFirst("^Asked: .*\\s*", ""))
          .line();
      out.add(Text.Style.DIM, "about     ").line(finding.subject());
      out.add(Text.Style.DIM, "evidence  ").line(String.join(", ", finding.evidence()));
      if (!finding.builtOn().isEmpty()) {
        out.add(Text.Style.DIM, "built on  ").line(String.join(", ", finding.builtOn()));
      }
      out.add(Text.Style.DIM, result.reused() ? "found in  " : "saved as  ")
          .add(Text.Style.PATH, finding.file())
          .line(", by " + finding.author());
    }
    Print.notes(result.notes(), out);
    int entities = result.inspected().size();
    out.add(
            Text.Style.DIM,
            entities
                + (entities == 1 ? " entity" : " entities")
                + " inspected, "
                + Phrases.count(result.steps().size(), "tool call")
                + "; "
                + result.usage().sentence())
        .line();
    Print.revision(result.revision(), out);
  }

  @Override
  public boolean isNegative(Conclusion result) {
    return result.finding() == null && result.prompt() == null;
  }

  @Override
  public boolean writes() {
    return true;
  }

  @Override
  public boolean reachesWarehouse() {
    return true;
  }
}

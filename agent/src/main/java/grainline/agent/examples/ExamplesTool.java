package grainline.agent.examples;

import grainline.agent.context.SchemaIndex;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.tools.answer.Print;
import grainline.tools.frame.Help;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Context;
import grainline.workspace.lookup.Stamp;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code examples}: checks the verified examples against the graph. */
public final class ExamplesTool implements Tool<ExamplesTool.Request, ExamplesTool.Result> {
  /** Which to list. */
  public record Request(
      @Parameter(
              help = "List only those that ask would show for this question.",
              form = Parameter.Form.WORDS)
          @Nullable String question,
      @Parameter(help = Help.LIMIT, fallback = "50") int limit) {}

  /** The examples, broken ones first. */
  public record Result(List<Example> examples, int total, int broken, Stamp revision) {}

  @Override
  public Offer offer() {
    return new Offer(
        "examples",
        null,
        "Check the verified examples that ask learns from.",
        "Checks each question's SQL in examples.yml against today's tables. One that reads what is gone, or that gives wrong numbers, is named here and never shown to a model. No model is needed.",
        "grainline examples revenue by month");
  }

  @Override
  public Result run(Request request, Context context) {
    return context.ask(
        index -> {
          Examples examples = Examples.of(context, index, SchemaIndex.of(context, index));
          if (examples.all().isEmpty()) {
            throw new UsageException(
                "There are no examples. Write "
                    + Examples.FILE
                    + " beside grainline.yml, as examples: [{question: TEXT, sql: TEXT}]");
          }
          List<Example> listed =
              request.question() != null
                  ? examples.nearest(request.question(), context)
                  : examples.all().stream()
                      .sorted(Comparator.comparing(example -> example.broken() == null))
                      .toList();
          return new Result(
              Phrases.first(listed, request.limit()),
              listed.size(),
              (int) listed.stream().filter(example -> example.broken() != null).count(),
              Stamp.of(index));
        });
  }

  @Override
  public void print(Result result, Text out) {
    for (Example example : result.examples()) {
      Print.place(example.file(), example.line(), out).line(Phrases.brief(example.question(), 140));
      if (example.broken() != null) {
        out.add(Text.Style.ERROR, "  broken").line(": " + example.broken());
      }
    }
    Print.cut(result.examples().size(), result.total(), out);
    out.line(Phrases.count(result.total(), "example") + ", " + result.broken() + " broken");
    Print.revision(result.revision(), out);
  }

  @Override
  public boolean isNegative(Result result) {
    return result.broken() > 0;
  }
}

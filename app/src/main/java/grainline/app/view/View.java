package grainline.app.view;

import grainline.io.json.Json;
import grainline.tools.frame.Help;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Context;
import java.util.function.BiFunction;

/** A tool whose answer is drawn, and so has no text but its JSON. */
record View<Q extends Record, R extends Record>(
    String name,
    String summary,
    Class<Q> requestType,
    Class<R> resultType,
    BiFunction<Q, Context, R> answer)
    implements Tool<Q, R> {
  /** A question without parameters. */
  record Nothing() {}

  /** A question about one thing. */
  record Named(@Parameter(help = Help.NAME, required = true) String name) {}

  @Override
  public Offer offer() {
    return new Offer(name, null, summary, summary, "");
  }

  @Override
  public R run(Q request, Context context) {
    return answer.apply(request, context);
  }

  @Override
  public void print(R result, Text out) {
    out.line(Json.write(result));
  }
}

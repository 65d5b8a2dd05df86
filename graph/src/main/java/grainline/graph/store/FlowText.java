package grainline.graph.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import grainline.core.FieldFlow;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How an edge's flows are stored: {@code /a/b>/c} each, or with {@code =} if it is intact. */
final class FlowText {
  private FlowText() {}

  static String write(List<FieldFlow> flows) {
    return flows.equals(FieldFlow.MIXED)
        ? ">"
        : flows.equals(FieldFlow.COPIED)
            ? "="
            : flows.stream()
                .map(flow -> path(flow.from()) + (flow.intact() ? "=" : ">") + path(flow.into()))
                .collect(Collectors.joining(";"));
  }

  static List<FieldFlow> read(String text) {
    if (text.length() == 1) {
      return text.equals("=") ? FieldFlow.COPIED : FieldFlow.MIXED;
    }
    List<FieldFlow> flows = new ArrayList<>();
    for (String flow : text.split(";", -1)) {
      String[] ends = flow.split("[=>]", -1);
      flows.add(new FieldFlow(steps(ends[0]), steps(ends[1]), flow.contains("=")));
    }
    return flows;
  }

  private static String path(List<String> steps) {
    return steps.stream()
        .map(step -> "/" + URLEncoder.encode(step, UTF_8))
        .collect(Collectors.joining());
  }

  private static List<String> steps(String path) {
    return Stream.of(path.split("/", -1))
        .skip(1)
        .map(step -> URLDecoder.decode(step, UTF_8))
        .toList();
  }
}

package grainline.app.view;

import grainline.app.mcp.CallLog;
import grainline.tools.Tools;
import grainline.workspace.Context;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What agents have called, over both transports. {@code since} is the oldest call that is kept. */
public record ToolUse(
    int calls,
    @Nullable String since,
    List<ToolUse.Row> tools,
    Map<String, Integer> clients,
    Map<String, Integer> days) {
  /** One tool, which may never have been called. */
  public record Row(String tool, int calls, int failed, long medianMillis, long medianCharacters) {}

  static ToolUse of(Context context) {
    List<CallLog.Call> calls = new CallLog(context).read();
    Map<String, List<CallLog.Call>> byTool = new LinkedHashMap<>();
    Tools.all().stream()
        .map(tool -> tool.offer().mcpName())
        .filter(Objects::nonNull)
        .forEach(name -> byTool.put(name, new ArrayList<>()));
    Map<String, Integer> clients = new TreeMap<>();
    Map<String, Integer> days = new TreeMap<>();
    for (CallLog.Call call : calls) {
      byTool.computeIfAbsent(call.tool(), name -> new ArrayList<>()).add(call);
      clients.merge(call.client().isEmpty() ? "unnamed" : call.client(), 1, Integer::sum);
      days.merge(call.time().split("T", -1)[0], 1, Integer::sum);
    }
    List<Row> rows = new ArrayList<>();
    byTool.forEach(
        (tool, made) ->
            rows.add(
                new Row(
                    tool,
                    made.size(),
                    (int) made.stream().filter(CallLog.Call::failed).count(),
                    median(made, CallLog.Call::millis),
                    median(made, CallLog.Call::characters))));
    rows.sort(Comparator.comparingInt(row -> -row.calls()));
    return new ToolUse(
        calls.size(), calls.isEmpty() ? null : calls.getFirst().time(), rows, clients, days);
  }

  private static long median(List<CallLog.Call> calls, ToLongFunction<CallLog.Call> figure) {
    return calls.stream().mapToLong(figure).sorted().skip(calls.size() / 2).findFirst().orElse(0);
  }
}

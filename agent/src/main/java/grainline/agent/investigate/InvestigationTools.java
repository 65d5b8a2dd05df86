package grainline.agent.investigate;

import grainline.agent.context.Review;
import grainline.agent.context.SchemaIndex;
import grainline.agent.loop.LoopTool;
import grainline.agent.loop.ToolLoop;
import grainline.agent.model.ToolSpec;
import grainline.core.Address;
import grainline.core.UsageException;
import grainline.documents.store.Uris;
import grainline.graph.Node;
import grainline.io.json.Json;
import grainline.tools.Tools;
import grainline.tools.describe.Description;
import grainline.tools.frame.Requests;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.tools.metric.MetricTool;
import grainline.tools.warehouse.QueryTool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.cause.Diagnosis;
import grainline.workspace.index.Index;
import grainline.workspace.library.DocumentSession;
import grainline.workspace.symbols.Codebase;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The read-only tools of one investigation, and the record of what they have shown. */
final class InvestigationTools {
  static final int RESULT_LENGTH = 6000;
  private static final Set<String> OFFERED =
      Set.of(
          "search",
          "describe",
          "lineage",
          "impact",
          "root_cause",
          "joins",
          "metric",
          "outline",
          "query");

  /** These only point at things. */
  private static final Set<String> POINTING = Set.of("search", "outline");

  /** The past is not what a finding rests on, and a ticket is for people. */
  private static final Set<String> WITHHELD = Set.of("at", "ticket");

  private final Context context;
  private final Index index;
  private final boolean dataValues;
  private final Set<String> inspected = new LinkedHashSet<>();
  private final Map<String, Diagnosis.Candidate> suspects = new HashMap<>();
  private final Set<String> calls = new HashSet<>();
  private boolean readData;

  InvestigationTools(Context context, Index index, boolean dataValues) {
    this.context = context;
    this.index = index;
    this.dataValues = dataValues;
  }

  List<LoopTool> tools() {
    List<LoopTool> tools = new ArrayList<>();
    for (Tool<?, ?> tool : Tools.all()) {
      String name = String.valueOf(tool.offer().mcpName());
      if (OFFERED.contains(name)
          && !tool.writes()
          && (dataValues || !name.equals("query"))
          && tool.isOffered(context)) {
        ToolSpec spec = LoopTool.spec(tool);
        Map<String, Object> schema = new LinkedHashMap<>(spec.parameters());
        if (schema.get("properties") instanceof Map<?, ?> properties) {
          Map<Object, Object> kept = new LinkedHashMap<>(properties);
          kept.keySet().removeAll(WITHHELD);
          schema.put("properties", kept);
        }
        tools.add(
            new LoopTool(
                new ToolSpec(name, tool.offer().summary(), schema),
                values -> call(tool, name, values),
                false));
      }
    }
    return tools;
  }

  private <Q extends Record, R extends Record> String call(
      Tool<Q, R> tool, String name, Map<String, Object> values) {
    if (!Collections.disjoint(values.keySet(), WITHHELD)) {
      throw new UsageException("Call it without 'at' and 'ticket'.");
    }
    context.progress().report("Looking with " + name, 0, 0);
    R result = tool.run(Requests.bind(tool.requestType(), values, Caller.AGENT), context);
    if (!calls.add(name + new TreeMap<>(values))) {
      throw new UsageException(
          "You have made this call already. Look at something else, or conclude.");
    }
    String shown = ToolLoop.cut(text(tool, result), RESULT_LENGTH);
    switch (result) {
      case Description described -> inspected.add(described.id());
      case QueryTool.Result ran -> {
        readData = true;
        inspected.addAll(
            ran.refused() != null
                ? List.of()
                : Review.of(
                        String.valueOf(values.get("sql")), SchemaIndex.of(context, index), index)
                    .tables());
      }
      case Diagnosis diagnosis -> {
        readData = true;
        inspected.add(diagnosis.subject().id());
        diagnosis.candidates().stream()
            .filter(candidate -> shown.contains(candidate.name()))
            .forEach(
                candidate -> {
                  inspected.add(candidate.id());
                  suspects.merge(
                      Address.of(candidate.id()).node(),
                      candidate,
                      (first, next) ->
                          first.commit() == null && next.commit() != null ? next : first);
                });
      }
      case MetricTool.Result metric ->
          Optional.ofNullable(metric.metric()).ifPresent(meaning -> inspected.add(meaning.id()));
      default -> collect(POINTING.contains(name) ? List.of() : Json.fields(result), shown);
    }
    return shown;
  }

  private <R extends Record> String text(Tool<?, R> tool, R result) {
    if (!dataValues) {
      return Valueless.text(tool, result);
    }
    Text text = new Text(false);
    tool.print(result, text);
    return text.toString();
  }

  /** The nodes of a result that its text, which may be cut, has shown. */
  private void collect(@Nullable Object tree, String shown) {
    if (tree instanceof Map<?, ?> fields) {
      if (fields.get("id") instanceof String id
          && fields.get("name") instanceof String name
          && shown.contains(name)) {
        inspected.add(id);
      }
      fields.values().forEach(value -> collect(value, shown));
    } else if (tree instanceof List<?> items) {
      items.forEach(item -> collect(item, shown));
    }
  }

  void note(String id) {
    inspected.add(id);
  }

  /** Tables, documents, symbols and the like. A column or a section counts as what holds it. */
  List<String> entities() {
    return inspected.stream().map(id -> Address.of(id).node()).distinct().toList();
  }

  /** Whether the conclusion may rest on rows, profiles or runs. */
  boolean readData() {
    return readData;
  }

  Optional<Diagnosis.Candidate> suspect(String id) {
    return Optional.ofNullable(suspects.get(id));
  }

  /** The id of what a name means, if that is one of {@code more} or was inspected. */
  Optional<String> cited(String name, Collection<String> more) {
    Set<String> seen =
        Stream.concat(inspected.stream(), more.stream())
            .map(id -> Address.of(id).node())
            .collect(Collectors.toSet());
    Optional<String> node =
        index.names().resolve(name).stream()
            .map(Node::id)
            .filter(id -> seen.contains(Address.of(id).node()))
            .findFirst();
    if (node.isPresent()) {
      return node;
    }
    try (Codebase code = new Codebase(context, index)) {
      return code.meant(name)
          .map(symbol -> Codebase.item(symbol).id())
          .filter(id -> seen.contains(Address.of(id).node()))
          .or(
              () ->
                  DocumentSession.ask(
                      context,
                      index,
                      false,
                      session ->
                          session
                              .find(name)
                              .filter(
                                  uri ->
                                      inspected.contains(uri)
                                          || more.contains(uri)
                                          || inspected.contains(Uris.document(uri)))));
    } catch (UsageException e) {
      return Optional.empty();
    }
  }
}

package grainline.tools.lineage;

import grainline.core.Phrases;
import grainline.graph.Node;
import grainline.io.json.Json;
import grainline.tools.answer.Print;
import grainline.tools.frame.Help;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.DiagnosticView;
import grainline.workspace.lookup.Item;
import grainline.workspace.lookup.Lookup;
import grainline.workspace.lookup.Stamp;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Traces a model by what it reads, or a column by what it is computed from, in either direction.
 */
public final class LineageTool implements Tool<LineageTool.Request, Trace> {
  /** Which way to look. */
  public enum Direction {
    UP,
    DOWN
  }

  /** How to write the answer. */
  public enum Format {
    TREE,
    NAMES,
    MERMAID,
    JSON
  }

  /** Where to start, and how far to go. */
  public record Request(
      @Parameter(help = Help.NAME, form = Parameter.Form.ARGUMENT, required = true) String name,
      @Parameter(
              help = "Only where it comes from (up) or where it goes (down); both by default.",
              form = Parameter.Form.FLAGS)
          @Nullable Direction direction,
      @Parameter(
              help =
                  "The most hops to follow; 0 follows all. For an agent, a model's default is 3.")
          @Nullable Integer depth,
      @Parameter(help = "For a column, also follow every filter, join and grouping on the way.")
          boolean indirect,
      @Parameter(help = "How to write the answer. names is the shortest.", fallback = "tree")
          Format format,
      @Parameter(help = "The most nodes to list in each direction; 0 lists all.", fallback = "60")
          int limit,
      @Parameter(help = Help.AT) @Nullable String at,
      Caller caller) {
    private static final int AGENT_DEPTH = 3;

    /**
     * A column is followed to its sources, which are what is asked for. A model's graph is wide.
     */
    int hops(Node subject) {
      return depth != null
          ? depth
          : caller.isAgent() && subject.type().isRelation() ? AGENT_DEPTH : 0;
    }
  }

  @Override
  public Offer offer() {
    return new Offer(
        "lineage",
        "lineage",
        "Trace a model or a column upstream and downstream.",
        "Shows where a model or a column comes from and where it goes. For a column, each step"
            + " has its kind (copy, transform, aggregate, filter, join, group, order) and its"
            + " file and line. To learn what a change would break, use impact.",
        "grainline lineage fct_orders.total --up");
  }

  @Override
  public Trace run(Request request, Context context) {
    return context.ask(request.at(), index -> answer(request, index));
  }

  /** Every edge on one side of a node, however far. */
  public static List<Trace.Link> links(Index index, Node subject, Direction direction) {
    Request whole =
        new Request(subject.id(), direction, 0, false, Format.TREE, 0, null, Caller.PERSON);
    return new Tracer(index, subject, whole).walk(direction).edges();
  }

  private static Trace answer(Request request, Index index) {
    Node subject = Lookup.node(index, request.name());
    Tracer tracer = new Tracer(index, subject, request);
    Trace.Side up = request.direction() == Direction.DOWN ? null : tracer.walk(Direction.UP);
    Trace.Side down = request.direction() == Direction.UP ? null : tracer.walk(Direction.DOWN);
    List<String> notes = new ArrayList<>(Lookup.caveats(index, subject));
    if (down != null) {
      notes.addAll(Lookup.blindSpots(index));
    }
    Item item = Item.of(subject);
    List<DiagnosticView> unknown = tracer.doubts();
    return new Trace(
        item,
        up,
        down,
        request.hops(subject),
        Phrases.first(unknown, request.limit()),
        unknown.size(),
        notes,
        request.format(),
        request.format() == Format.MERMAID ? Mermaid.of(item, up, down) : null,
        Stamp.of(index));
  }

  @Override
  public int budget() {
    return 7000;
  }

  @Override
  public void print(Trace result, Text out) {
    if (result.format() == Format.JSON) {
      out.line(Json.write(result));
    } else if (result.mermaid() != null) {
      Text rest = new Text(false);
      printCaveats(result, rest);
      out.add(result.mermaid());
      rest.toString()
          .lines()
          .filter(line -> !line.isBlank())
          .forEach(line -> out.line("%% " + line));
    } else if (result.format() == Format.NAMES) {
      printNames("upstream", result.upstream(), out);
      printNames("downstream", result.downstream(), out);
      printCaveats(result, out);
    } else {
      Print.item(result.subject(), out).line();
      if (result.upstream() != null) {
        new Tree(result, result.upstream(), Direction.UP, out).print();
      }
      if (result.downstream() != null) {
        new Tree(result, result.downstream(), Direction.DOWN, out).print();
      }
      printCaveats(result, out);
    }
  }

  private static void printNames(String direction, Trace.@Nullable Side side, Text out) {
    if (side != null) {
      List<String> names = side.nodes().stream().map(Trace.Stop::name).toList();
      out.add(Text.Style.DIM, direction + ": ")
          .line(side.total() == 0 ? "nothing" : Phrases.some(names, 0, side.total()));
    }
  }

  private static void printCaveats(Trace result, Text out) {
    if (!result.unknown().isEmpty()) {
      Print.heading("Not understood on the way", out);
      result.unknown().forEach(doubt -> Print.doubt(doubt, out));
      Print.cut(result.unknown().size(), result.totalUnknown(), out);
    }
    out.line();
    Print.notes(result.notes(), out);
    Print.revision(result.revision(), out);
  }
}

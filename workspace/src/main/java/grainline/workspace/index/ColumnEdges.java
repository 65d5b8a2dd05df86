package grainline.workspace.index;

import grainline.compiler.Compiled;
import grainline.compiler.Understanding;
import grainline.core.Address;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Evidence;
import grainline.core.FieldFlow;
import grainline.core.Location;
import grainline.core.Strength;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Star;
import grainline.sources.Contribution;
import grainline.sources.Rendering;
import grainline.sources.Script;
import grainline.sql.Analysis;
import grainline.sql.lineage.ColumnUse;
import grainline.sql.lineage.Lineage;
import grainline.sql.lineage.UseKind;
import grainline.sql.text.Placeholder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns one relation's lineage into edges and stars, each with its line in the file as written. */
final class ColumnEdges {
  private final Compiled compiled;
  private final String id;
  private final Set<String> inputs;
  private final Map<String, Edge> edges = new LinkedHashMap<>();
  private final Map<String, Star> stars = new LinkedHashMap<>();
  private final Map<String, Location> places = new HashMap<>();

  /** {@code inputs} has the id of everything that the relation reads as a whole. */
  ColumnEdges(Compiled compiled, List<StoredQuery> queries, Set<String> inputs) {
    this.compiled = compiled;
    this.id = compiled.id();
    this.inputs = inputs;
    boolean whole = !compiled.queries().isEmpty();
    long marks = 0;
    Set<String> outputs = new LinkedHashSet<>();
    for (StoredQuery query : queries) {
      Analysis analysis = query.analysis();
      whole &= analysis != null;
      if (analysis != null) {
        add(query.query(), analysis.lineage(), outputs);
        marks += analysis.gaps().stream().filter(g -> g.kind() == Code.UNRENDERED_PART).count();
      }
    }
    // A rendering problem that left no placeholder may have left out anything at all.
    boolean unmarked = marks < compiled.rendering().gaps().stream().filter(this::isOwn).count();
    if (!whole || unmarked || compiled.queries().size() < compiled.rendering().queries().size()) {
      unknown(id);
      unknownColumns(List.copyOf(outputs));
    } else if (compiled.understanding() == Understanding.ANALYZED && hasStringFromInputs()) {
      unknown(id);
    }
  }

  /** Whether a string in the SQL may come from the template's own query of another table. */
  private boolean hasStringFromInputs() {
    List<Script> asked = compiled.rendering().scripts();
    return compiled.rendering().asksWarehouse()
        && (asked.isEmpty()
            || asked.stream()
                .flatMap(script -> script.statement().names().stream())
                .anyMatch(
                    name ->
                        !name.matches(compiled.definition().relation())
                            && (name.parts().size() > 1
                                || name.table().contains(Placeholder.UNKNOWN))));
  }

  List<Edge> edges() {
    return List.copyOf(edges.values());
  }

  List<Star> stars() {
    return List.copyOf(stars.values());
  }

  /** Where the SQL computes a column, if it does so by name. */
  @Nullable Location place(String column) {
    return places.get(column);
  }

  private boolean isOwn(Diagnostic problem) {
    return problem.node().equals(id);
  }

  private void add(Rendering.Query query, Lineage lineage, Set<String> allOutputs) {
    Set<String> used = new HashSet<>();
    List<String> outputs = new ArrayList<>();
    for (Lineage.Output output : lineage.outputs()) {
      String column = Contribution.columnId(id, output.name());
      outputs.add(output.name());
      places.putIfAbsent(output.name(), query.locate(output.span().start()));
      output.uses().forEach(use -> used.add(use(query, use, column, kind(use.kind()))));
      if (output.opaque()) {
        unknown(column);
      }
    }
    allOutputs.addAll(outputs);
    lineage.influences().forEach(use -> used.add(use(query, use, id, kind(use.kind()))));
    for (ColumnUse mention : lineage.mentions()) {
      if (!used.contains(Contribution.columnId(mention.table(), mention.column()))) {
        use(query, mention, id, EdgeKind.MENTIONS);
      }
    }
    for (Lineage.OpenStar star : lineage.openStars()) {
      Set<String> except = new LinkedHashSet<>(outputs);
      except.addAll(star.except());
      Evidence evidence = new Evidence(query.locate(star.span().start()), Strength.PROVED);
      if (inputs.contains(star.table())) {
        star(new Star(star.table(), id, EdgeKind.COPY, List.copyOf(except), evidence));
      } else if (!star.table().equals(id)) {
        unknownColumns(outputs);
      }
    }
    if (lineage.opaqueRows()) {
      unknown(id);
    }
    if (lineage.opaqueColumns()) {
      unknownColumns(outputs);
    }
  }

  /** Adds the edge for one use, and gives the id of the column that is used. */
  private String use(Rendering.Query query, ColumnUse use, String to, EdgeKind kind) {
    String from = Contribution.columnId(use.table(), use.column());
    // An incremental model reads its own earlier rows. That says nothing, unless one column of
    // them feeds another.
    boolean own = use.table().equals(id);
    if (inputs.contains(use.table()) || (own && use.kind().isDirect() && !to.equals(id))) {
      Strength strength = use.guessed() ? Strength.ASSUMED : Strength.PROVED;
      edge(
          new Edge(
              from,
              to,
              kind,
              new Evidence(query.locate(use.span().start()), strength),
              use.flows()));
    } else if (!own && kind != EdgeKind.MENTIONS) {
      unknown(to);
    }
    return from;
  }

  private void unknown(String to) {
    for (String input : inputs) {
      edge(new Edge(new Address(input, Address.ANY_COLUMN).id(), to, EdgeKind.UNKNOWN, doubt()));
    }
  }

  private void unknownColumns(List<String> known) {
    inputs.forEach(input -> star(new Star(input, id, EdgeKind.UNKNOWN, known, doubt())));
  }

  private Evidence doubt() {
    Location at =
        compiled.problems().isEmpty()
            ? compiled.definition().node().location()
            : compiled.problems().getFirst().location();
    return new Evidence(at, Strength.ASSUMED);
  }

  private void edge(Edge edge) {
    if (!edge.from().equals(edge.to())) {
      edges.merge(
          edge.from() + '\n' + edge.to() + '\n' + edge.kind(),
          edge,
          (first, other) ->
              new Edge(
                  first.from(),
                  first.to(),
                  first.kind(),
                  first.evidence(),
                  FieldFlow.union(first.flows(), other.flows())));
    }
  }

  private void star(Star star) {
    stars.putIfAbsent(star.from() + '\n' + star.kind() + '\n' + star.except(), star);
  }

  private static EdgeKind kind(UseKind use) {
    return switch (use) {
      case COPY -> EdgeKind.COPY;
      case TRANSFORM -> EdgeKind.TRANSFORM;
      case AGGREGATE -> EdgeKind.AGGREGATE;
      case FILTER -> EdgeKind.FILTER;
      case JOIN -> EdgeKind.JOIN;
      case GROUP -> EdgeKind.GROUP;
      case ORDER -> EdgeKind.ORDER;
    };
  }
}

package grainline.diff;

import grainline.compiler.Compiled;
import grainline.compiler.view.OtherPlans;
import grainline.compiler.view.RevisionView;
import grainline.core.Address;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.sources.bi.BiDefinition;
import grainline.sources.bi.BiDefinition.Aspect;
import grainline.sql.diff.Difference;
import grainline.sql.diff.Fingerprint;
import grainline.sql.diff.Inputs;
import grainline.sql.plan.BoundQuery;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compares the fields, explores, charts and jobs of two revisions, and what they take in. */
public final class BiChanges {
  private static final Set<NodeType> OF_ROWS =
      Set.of(NodeType.DATASET, NodeType.EXPLORE, NodeType.JOIN, NodeType.CHART);
  private static final Set<NodeType> OTHERS =
      Set.of(NodeType.FIELD, NodeType.JOB, NodeType.ML_MODEL, NodeType.FEATURE_TABLE);
  private static final Set<EdgeKind> CHOOSING =
      Set.of(EdgeKind.FILTER, EdgeKind.JOIN, EdgeKind.GROUP);

  private final RevisionView base;
  private final RevisionView head;

  BiChanges(RevisionView base, RevisionView head) {
    this.base = base;
    this.head = head;
  }

  public static boolean isOwn(Node node) {
    return node.isField() || OF_ROWS.contains(node.type()) || OTHERS.contains(node.type());
  }

  /** References that the change broke, beside those that {@link Comparison} knows to be fatal. */
  List<Diagnostic> faults(String id, List<Change> parents) {
    Node node = head.node(id);
    if (node == null || !(isOwn(node) || node.type() == NodeType.DERIVED_TABLE)) {
      return List.of();
    }
    List<Diagnostic> faults = new ArrayList<>();
    for (Diagnostic problem : head.problems(id)) {
      if (problem.code() == Code.UNKNOWN_FIELD
          || (problem.code() == Code.UNRESOLVED_REFERENCE
              && base.parents(id).stream().anyMatch(this::isGone))) {
        faults.add(
            Diagnostic.problem(
                id,
                Code.MISSING_REF,
                problem.location(),
                problem.message(),
                problem.code() == Code.UNKNOWN_FIELD
                    ? problem.help()
                    : "change it along with what it reads"));
      }
    }
    // No column is missed in a table whose columns are not all known, or whose name is assumed.
    boolean told =
        head.problems(id).stream().anyMatch(problem -> problem.code() == Code.UNKNOWN_COLUMN);
    for (Change parent : parents) {
      for (Edge edge :
          parent.total.removed().isEmpty() || told ? List.<Edge>of() : head.edgesInto(id)) {
        Address from = Address.of(edge.from());
        if (from.node().equals(parent.id) && parent.total.removed().contains(from.column())) {
          faults.add(
              Diagnostic.problem(
                  id,
                  Code.UNKNOWN_COLUMN,
                  edge.evidence().location(),
                  "there is no column " + from.column(),
                  "stop reading it, or keep the column"));
        }
      }
    }
    return faults;
  }

  /** Whether something that was defined is not any more, or not under its name. */
  private boolean isGone(String id) {
    Compiled old = base.relation(id);
    Compiled now = head.relation(id);
    if (old != null && old.definition().node().isUndefined()) {
      return false;
    }
    // What is missing because its file cannot be read is reported as that.
    String file = Optional.ofNullable(base.node(id)).map(node -> node.location().file()).orElse("");
    return (head.node(id) == null && isReadable(file))
        || (old != null
            && now != null
            && !old.definition().relation().equals(now.definition().relation()));
  }

  public boolean isReadable(String file) {
    return head.problems("").stream().noneMatch(problem -> problem.location().file().equals(file));
  }

  /** Fills in the change of a BI or pipeline node. Says whether it is one. */
  boolean compare(ChangeDraft change, List<Change> parents) {
    Node old = base.node(change.id);
    Node now = head.node(change.id);
    if (now == null || !isOwn(now)) {
      return false;
    }
    if (old != null && change.faults.isEmpty() && isEdited(old, now, parents)) {
      change.own =
          new Difference(
              OF_ROWS.contains(now.type()),
              Set.of("definition"),
              Set.of(),
              Map.of(),
              Digest.of(old.definition(), now.definition()));
    }
    boolean rows = change.own.rows();
    boolean values = !change.own.isEmpty();
    for (Change parent : parents) {
      for (Edge edge : parent.total.isEmpty() ? List.<Edge>of() : head.edgesInto(change.id)) {
        Address from = Address.of(edge.from());
        if (from.node().equals(parent.id) && edge.kind() != EdgeKind.MENTIONS) {
          boolean altered =
              from.isColumn()
                  ? from.column().equals(Address.ANY_COLUMN)
                      || parent.alters(from.column())
                      || parent.alters(Address.ANY_COLUMN)
                  : edge.kind() != EdgeKind.OVER;
          values |= altered;
          rows |=
              parent.total.rows()
                  || (altered
                      && !now.isField()
                      && (CHOOSING.contains(edge.kind()) || now.type() == NodeType.DATASET));
        }
      }
    }
    change.total =
        rows
            ? Change.allRows("")
            : values
                ? new Difference(false, Set.of("value"), Set.of(), Map.of(), "")
                : Difference.NONE;
    return true;
  }

  private boolean isEdited(Node old, Node now, List<Change> parents) {
    BiDefinition was = base.biDefinition(old.id());
    BiDefinition is = head.biDefinition(now.id());
    if (old.definition().equals(now.definition())
        || head.problems("").stream()
            .anyMatch(
                problem ->
                    problem.code() == Code.UNREADABLE
                        && base.problems("").stream().noneMatch(problem::equals)
                        && !isFileEdited(now))) {
      return false;
    }
    if (now.type() == NodeType.DATASET && base.parents(now.id()).equals(head.parents(now.id()))) {
      // It follows its table to another name, or gains a key where it had none.
      return was.differs(is, Aspect.ROWS)
          || (!was.texts(Aspect.KEY).isEmpty() && was.differs(is, Aspect.KEY));
    }
    return !now.isField()
        || !isEquivalent(was.sql(), is.sql(), parents)
        || was.differs(is, Aspect.SETTING);
  }

  /** With a file unread, a definition may differ only because what it extends is missing. */
  private boolean isFileEdited(Node node) {
    return !base.text(node.location().file()).equals(head.text(node.location().file()));
  }

  private boolean isEquivalent(String was, String is, List<Change> parents) {
    if (was.isEmpty() || is.isEmpty()) {
      return false;
    }
    Dialect dialect =
        head.revision().relations().values().stream()
            .map(relation -> relation.definition().dialect())
            .findFirst()
            .orElse(Dialect.ANSI);
    Map<String, String> renamed = new HashMap<>();
    parents.forEach(parent -> renamed.putAll(parent.renamed()));
    Inputs following =
        new Inputs() {
          @Override
          public String rows(Table table) {
            return table.id();
          }

          @Override
          public String column(Table table, String name) {
            return renamed.getOrDefault(name, name);
          }

          @Override
          public @Nullable BoundQuery inlined(Table table, List<String> read) {
            return null;
          }
        };
    return OtherPlans.ofExpression(was, dialect)
        .flatMap(
            before ->
                OtherPlans.ofExpression(is, dialect)
                    .map(
                        after ->
                            Difference.between(
                                before,
                                Inputs.BY_NAME,
                                after,
                                following,
                                List.of(Fingerprint.Reliance.NONE))))
        .filter(Difference::isEmpty)
        .isPresent();
  }
}

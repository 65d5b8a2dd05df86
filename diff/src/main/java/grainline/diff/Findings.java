package grainline.diff;

import grainline.compiler.AnalyzedQuery;
import grainline.compiler.Compiled;
import grainline.compiler.Diagnostics;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.sources.Definition;
import grainline.sources.Rendering;
import grainline.sql.Analysis;
import grainline.sql.grain.JoinFact;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Risk;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Turns a comparison into findings, each under the edit that caused it. */
public final class Findings {

  private final Comparison comparison;
  private final Attribution attribution;
  private final Set<MaterializationChange> told = new HashSet<>();
  private final List<Diagnostic> found = new ArrayList<>();

  private Findings(Comparison comparison) {
    this.comparison = comparison;
    attribution = new Attribution(comparison);
  }

  public static List<Diagnostic> of(Comparison comparison) {
    Findings findings = new Findings(comparison);
    Pins pins = new Pins(comparison);
    for (Change change : comparison.changes()) {
      Node node = comparison.head.node(change.id);
      if (node == null || node.isInstalled()) {
        continue;
      }
      // Sources that move together are one edit, which the first of them tells of.
      if (findings.attribution.movedWith(change.id).getFirst().equals(change.id)) {
        findings.inspect(change, node);
      }
      findings.metric(change, node);
      pins.broken(change, node)
          .forEach(
              pin ->
                  findings.add(
                      change,
                      pin.kind(),
                      Code.PIN,
                      Severity.ERROR,
                      pin.message(),
                      pin.at(),
                      "undo the edit, or lift the pin in an earlier change of its own"));
    }
    List<Diagnostic> unread = Unread.of(comparison);
    // What a file that no longer parses had defined is not known to be gone.
    comparison.metrics.removed().stream()
        .filter(gone -> unread.stream().noneMatch(doubt -> doubt.file().equals(gone.file())))
        .forEach(findings.found::add);
    BrokenTests.of(comparison).forEach(findings::test);
    findings.found.addAll(comparison.linking.findings(comparison, findings.attribution));
    findings.found.addAll(unread);
    findings.found.addAll(Deletions.of(comparison));
    return findings.found;
  }

  /** What is found in each node's SQL and settings, with the finding on its own edit first. */
  public static Map<String, List<Diagnostic>> byNode(Comparison comparison) {
    Findings findings = new Findings(comparison);
    Map<String, List<Diagnostic>> byNode = new HashMap<>();
    for (Change change : comparison.changes()) {
      Node node = comparison.head.node(change.id);
      if (node != null) {
        findings.inspect(change, node);
        byNode.put(change.id, List.copyOf(findings.found));
        findings.told.clear();
        findings.found.clear();
      }
    }
    return byNode;
  }

  private void inspect(Change change, Node node) {
    boolean alone = change.own.isEmpty() || change.after.isEmpty();
    if (change.isEdit() && (change.buildings.isEmpty() || !alone || !change.doubt.isEmpty())) {
      edit(change, node);
    }
    for (MaterializationChange building : change.buildings) {
      if (building.origin().isEmpty() || told.add(building)) {
        building(change, node, building);
      }
    }
    for (Diagnostic fault : change.faults) {
      add(
          change,
          Code.BROKEN_REFERENCE,
          Code.BROKEN_REFERENCE,
          Severity.ERROR,
          node.name()
              + (node.type().isRelation() || !BiChanges.isOwn(node)
                  ? " will not build: "
                  : " will fail: ")
              + fault.message(),
          fault.location(),
          fault.help());
    }
    newInSql(change, node);
    lookUps(change, node);
    constraints(change, node);
    moved(change, node);
  }

  private void building(Change change, Node node, MaterializationChange building) {
    List<String> others =
        attribution.sharing(building).stream()
            .filter(id -> !id.equals(change.id))
            .map(comparison.head::name)
            .toList();
    Diagnostic finding =
        attribution.diagnostic(
            change,
            building.kind(),
            building.code(),
            Severity.WARNING,
            building.message(node.name())
                + (others.isEmpty() ? "" : "; likewise " + Phrases.some(others, 5)),
            Objects.requireNonNullElse(building.at(), node.location()),
            null,
            "",
            List.of(),
            building.help(),
            Set.of(change.id));
    found.add(attribution.identified(finding, change, building));
  }

  private void test(BrokenTests.Broken test) {
    if (comparison.head.node(test.subject()) == null) {
      found.add(Unread.finding(comparison.head, test.at(), test.message(), test.help()));
    } else {
      add(
          comparison.change(test.subject()),
          Code.BROKEN_REFERENCE,
          test.code(),
          test.severity(),
          test.message(),
          test.at(),
          test.help());
    }
  }

  private void edit(Change change, Node node) {
    Edit edit = attribution.editOf(change);
    List<Node> reached = attribution.reached(change.id);
    boolean judged = change.doubt.isEmpty() || (change.own.rows() && !reached.isEmpty());
    boolean explained =
        edit.kind() == Code.BROKEN_REFERENCE
            && reached.stream().allMatch(below -> comparison.change(below.id()).indirect.isEmpty())
            && reached.stream()
                .allMatch(
                    below -> below.type().isRelation() || comparison.change(below.id()).broken);
    boolean relied = (!reached.isEmpty() && !explained) || !node.type().isRelation();
    found.add(
        attribution.diagnostic(
            change,
            edit.kind(),
            judged ? edit.kind() : Code.CANNOT_TELL,
            (relied && !edit.slight()) || !judged ? Severity.WARNING : Severity.NOTE,
            judged
                ? attribution.message(change)
                : attribution.isWritten(change.id)
                    ? Edit.doubt(change, node.name())
                    : "could not tell what becomes of " + node.name() + ": " + change.doubt,
            edit.at(),
            null,
            "",
            judged || attribution.isWritten(change.id) ? edit.details() : List.of(),
            judged ? edit.help() : Edit.READ_IT,
            Set.of(change.id)));
  }

  /** A finding that no edit upstream has a part in. */
  private void addOwn(
      Change change,
      Code kind,
      Code code,
      Severity severity,
      String message,
      Location at,
      String help) {
    found.add(
        attribution.diagnostic(
            change,
            kind,
            code,
            severity,
            message,
            at,
            null,
            "",
            List.of(),
            help,
            Set.of(change.id)));
  }

  private void add(
      Change change,
      Code kind,
      Code code,
      Severity severity,
      String message,
      Location at,
      String help) {
    found.add(
        attribution.diagnostic(
            change,
            kind,
            code,
            severity,
            message,
            at,
            null,
            "",
            attribution.causes(change, roots(change, kind)),
            help,
            roots(change, kind)));
  }

  private Set<String> grainChangers(Change change) {
    return change.roots.stream()
        .map(comparison::change)
        .filter(root -> root.isEdit() && attribution.editOf(root).kind() == Code.GRAIN_CHANGE)
        .map(root -> root.id)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Of the edits that reach a node, those to blame: a change of grain alone explains a fan-out. */
  private Set<String> roots(Change change, Code kind) {
    Set<String> grainChangers = kind == Code.FAN_OUT ? grainChangers(change) : Set.of();
    return grainChangers.isEmpty() ? change.roots : grainChangers;
  }

  /**
   * After any edit that might repeat rows, {@code affected} trusts no key test downstream. A
   * finding needs more than "might", so it sets those tests aside only where a grain is seen to
   * change. Where no SQL was edited, what was found in it before is not news.
   */
  private Analysis analysis(Change change, Compiled now) {
    Analysis doubting = change.analyses.getFirst();
    boolean sameSql =
        !change.roots.isEmpty()
            && change.roots.stream().allMatch(root -> comparison.change(root).own.isEmpty());
    return (!change.grainChanged && !sameSql) || !grainChangers(change).isEmpty()
        ? doubting
        : now.queries().getFirst().analysis().orElse(doubting);
  }

  /** Findings of the {@code sql} rules that the base did not have. */
  private void newInSql(Change change, Node node) {
    Compiled now = comparison.head.relation(change.id);
    Compiled old = comparison.base.relation(change.id);
    if (now == null
        || change.broken
        || change.analyses.isEmpty()
        || (old != null && !change.isAffected())) {
      return;
    }
    List<Code> known = new ArrayList<>();
    for (AnalyzedQuery query :
        old == null
            ? List.<AnalyzedQuery>of()
            : old.queries().subList(0, Math.min(1, old.queries().size()))) {
      query
          .analysis()
          .ifPresent(
              analysis ->
                  analysis.findings().stream()
                      .filter(finding -> finding.severity() != Severity.NOTE)
                      .forEach(finding -> known.add(finding.kind())));
    }
    Analysis analysis = analysis(change, now);
    Rendering.Query query = now.queries().getFirst().query();
    List<String> lines = comparison.head.text(query.file()).lines().toList();
    List<String> oldMessages =
        old == null || old.queries().isEmpty()
            ? List.of()
            : old.queries()
                .getFirst()
                .analysis()
                .map(each -> each.findings().stream().map(Diagnostic::message).toList())
                .orElse(List.of());
    // Those that read as before use up the old ones first.
    for (Diagnostic finding :
        analysis.findings().stream()
            .sorted(Comparator.comparing(each -> !oldMessages.contains(each.message())))
            .toList()) {
      Diagnostic placed = Diagnostics.of(finding, query, lines, node.name());
      if (finding.severity() == Severity.NOTE
          || finding.kind() == Code.BROKEN_REFERENCE
          || finding.kind() == Code.PARTIAL_PERIOD
          || known.remove(finding.kind())
          || Silencing.silences(lines, placed)) {
        continue;
      }
      boolean fansOut = finding.kind() == Code.FAN_OUT;
      String column =
          analysis.lineage().outputs().stream()
              .filter(
                  output ->
                      output.span().start() <= finding.span().start()
                          && finding.span().end() <= output.span().end())
              .map(output -> "." + output.name())
              .findFirst()
              .orElse("");
      double factor =
          change.roots.stream()
              .mapToDouble(root -> GrainChange.factor(comparison.change(root)))
              .max()
              .orElse(0);
      boolean sized =
          fansOut
              && factor > 1
              && finding.message().startsWith("sum")
              && finding.code() == Code.REPEATED_MEASURE;
      String message =
          sized
              ? String.format(
                  Locale.ROOT, "%s%s will be about %.1f× too large", node.name(), column, factor)
              : node.name() + column + ": " + finding.message();
      List<Diagnostic.Place> because =
          new ArrayList<>(
              old == null ? List.of() : attribution.causes(change, roots(change, finding.kind())));
      because.addAll(placed.because());
      found.add(
          attribution.diagnostic(
              change,
              fansOut ? Code.FAN_OUT : Code.POPULATION_CHANGE,
              finding.code(),
              finding.severity(),
              message,
              new Location(placed.file(), placed.line()),
              placed.marked(),
              sized ? finding.message().substring("sum() ".length()) : finding.label(),
              because,
              finding.help(),
              old == null ? Set.of(change.id) : roots(change, finding.kind())));
    }
  }

  /**
   * Key tests that the SQL proved before and no longer does, and constraints on columns that are
   * gone.
   */
  private void constraints(Change change, Node node) {
    Compiled now = comparison.head.relation(change.id);
    if (now == null
        || !change.isAffected()
        || change.broken
        || change.before.isEmpty()
        || change.analyses.isEmpty()) {
      return;
    }
    Set<String> told = new HashSet<>();
    for (Definition.Stated stated : now.definition().constraints()) {
      List<String> columns = GrainChange.about(stated.constraint());
      Optional<String> gone = columns.stream().filter(change.total.removed()::contains).findFirst();
      if (gone.isPresent()) {
        if (!isTest(stated) && told.add(gone.get())) {
          add(
              change,
              Code.BROKEN_REFERENCE,
              Code.BROKEN_REFERENCE,
              Severity.ERROR,
              "the " + stated.constraint().reason() + " names " + gone.get() + ", which is gone",
              stated.location(),
              "move or remove it along with the column");
        }
      } else if (stated.constraint() instanceof Constraint.Unique
          && change.roots.stream().anyMatch(root -> comparison.change(root).doubt.isEmpty())
          && !GrainChange.hasKey(analysis(change, now).result(), columns)
          && GrainChange.hasKey(GrainChange.before(change), columns)
          && told.add(columns.toString())) {
        add(
            change,
            Code.FAN_OUT,
            Code.BROKEN_KEY,
            Severity.WARNING,
            node.name()
                + " is no longer sure to have one row per "
                + Phrases.and(columns)
                + ", as promised by the "
                + stated.constraint().reason(),
            stated.location(),
            "reduce the rows to that key again, or change the key and the joins that rely on it");
      }
    }
  }

  private boolean isTest(Definition.Stated stated) {
    return comparison.head.revision().edges().stream()
        .anyMatch(
            edge ->
                edge.kind() == EdgeKind.TESTS
                    && edge.evidence().location().equals(stated.location()));
  }

  /** Joins that found one row at most, and that an edit upstream lets find several. */
  private void lookUps(Change change, Node node) {
    Compiled now = comparison.head.relation(change.id);
    if (now == null
        || grainChangers(change).isEmpty()
        || change.isEdit()
        || change.broken
        || change.before.isEmpty()
        || change.analyses.isEmpty()) {
      return;
    }
    List<JoinFact> old = change.grainBefore().joins();
    List<JoinFact> joins = change.analyses.getFirst().joins();
    for (int i = 0; i < joins.size() && joins.size() == old.size(); i++) {
      JoinFact join = joins.get(i);
      if (old.get(i).isLookUp()
          && !join.isLookUp()
          && old.get(i).left().strength().atLeast(Strength.DECLARED)) {
        boolean sure = join.left().repeated() == Risk.BY_DESIGN;
        add(
            change,
            Code.FAN_OUT,
            Code.BROKEN_KEY,
            sure ? Severity.ERROR : Severity.WARNING,
            node.name()
                + (sure ? " will" : " may")
                + " repeat its rows: its join to "
                + join.label()
                + " no longer finds one row at most",
            now.queries().getFirst().query().locate(join.span().start()),
            "reduce " + join.label() + " to one row for each match, or join on its whole key");
      }
    }
  }

  /** A change to where a model is built. */
  private void moved(Change change, Node node) {
    Compiled old = comparison.base.relation(change.id);
    Compiled now = comparison.head.relation(change.id);
    // A template that does not render has no config, and so no known place.
    if (old == null
        || now == null
        || now.isSameAs(old)
        || now.queries().isEmpty()
        || old.queries().isEmpty()) {
      return;
    }
    Node was = old.definition().node();
    boolean ephemeral =
        was.attribute("materialized").equals("ephemeral")
            || node.attribute("materialized").equals("ephemeral");
    if (!old.definition().relation().equals(now.definition().relation()) && !ephemeral) {
      boolean shown =
          comparison.head.revision().edges().stream()
              .anyMatch(
                  edge ->
                      edge.from().equals(change.id)
                          && edge.kind() == EdgeKind.READS
                          && comparison.head.relation(edge.to()) == null);
      addOwn(
          change,
          Code.BROKEN_REFERENCE,
          Code.MOVED_TABLE,
          shown ? Severity.WARNING : Severity.NOTE,
          node.name()
              + " moves from "
              + old.definition().relation()
              + " to "
              + now.definition().relation(),
          node.location(),
          "whatever reads the old table by name will keep reading stale rows");
    }
  }

  /** A metric's meaning includes everything upstream that decides who is counted. */
  private void metric(Change change, Node node) {
    if (node.type().label().equals("metric")
        && !node.isField()
        && !change.total.isEmpty()
        && !change.isEdit()
        && !change.broken
        && comparison.base.node(change.id) != null) {
      String what =
          change.total.rows()
              ? " is computed over a different set of rows"
              : " is computed from values that have changed";
      add(
          change,
          change.total.rows() ? Code.POPULATION_CHANGE : Code.DEFINITION_CHANGE,
          Code.METRIC_CHANGE,
          Severity.WARNING,
          "metric " + node.name() + what,
          node.location(),
          "`grainline metric " + node.name() + "` shows its whole definition");
    }
  }
}

package grainline.workspace.change;

import grainline.compiler.Compiled;
import grainline.compiler.Understanding;
import grainline.compiler.view.RevisionView;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.core.Location;
import grainline.core.Severity;
import grainline.diff.Change;
import grainline.diff.Comparison;
import grainline.diff.GrainChange;
import grainline.diff.rules.Findings;
import grainline.graph.Node;
import grainline.sql.diff.Fingerprint;
import grainline.sql.diff.Inputs;
import grainline.sql.diff.RowChange;
import grainline.sql.plan.BoundQuery;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Table;
import grainline.sql.write.SqlBuilder;
import grainline.workspace.warehouse.Trial;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What each edit between two revisions did, in a form that is cached and needs neither of them. */
public record Effects(List<Effects.Effect> edits) {
  /** What an edit does to its own node. */
  public enum Nature {
    REPEATS_ROWS,
    ADMITS_ROWS,
    DROPS_ROWS,
    OTHER_ROWS,
    VALUES,
    BREAKS,
    UNJUDGED,
    CREATES
  }

  /**
   * One node's edit.
   *
   * @param rows whether its rows may differ, and with them every column
   * @param columns the columns that are changed or gone
   * @param reached the nodes that it altered at the time
   * @param spared the nodes downstream that it was proved to leave as they were
   */
  public record Effect(
      String id,
      String kind,
      Nature nature,
      String message,
      Location at,
      boolean rows,
      List<String> columns,
      List<Diagnostic.Place> details,
      List<String> reached,
      List<String> spared,
      Version before,
      Version after) {}

  /**
   * A node on one side of its edit.
   *
   * @param meaning the same for two versions only if they are equivalent; "" if that cannot be told
   * @param key its least key that is known, or none
   */
  public record Version(String meaning, String sql, List<String> columns, List<String> key) {
    static final Version NONE = new Version("", "", List.of(), List.of());
  }

  /** Needs a deep stack. */
  public static Effects between(RevisionView base, RevisionView head) {
    Comparison comparison = new Comparison(base, head);
    Map<String, List<Diagnostic>> findings = Findings.byNode(comparison);
    List<Effect> edits = new ArrayList<>();
    for (Change change : comparison.changes()) {
      Node node = head.node(change.id());
      List<Diagnostic> own = findings.getOrDefault(change.id(), List.of());
      Optional<Diagnostic> main =
          own.stream()
              .filter(
                  finding ->
                      change.roots().contains(change.id())
                          || finding.code() == Code.BUILD_CHANGE
                          || finding.code() == Code.MOVED_TABLE)
              .findFirst();
      if (node != null && base.node(change.id()) == null) {
        edits.add(created(node, own));
      } else if (main.isPresent()) {
        edits.add(effect(change, main.get(), comparison, findings));
      }
    }
    return new Effects(edits);
  }

  /** The effect of a node's first version. */
  public static Effect created(Node node, List<Diagnostic> findings) {
    return new Effect(
        node.id(),
        "created",
        Nature.CREATES,
        node.name() + " was created",
        node.location(),
        true,
        List.of(),
        findings.stream().map(Effects::place).toList(),
        List.of(),
        List.of(),
        Version.NONE,
        Version.NONE);
  }

  private static Diagnostic.Place place(Diagnostic finding) {
    return new Diagnostic.Place(finding.file(), finding.line(), finding.message());
  }

  private static Effect effect(
      Change change,
      Diagnostic main,
      Comparison comparison,
      Map<String, List<Diagnostic>> findings) {
    List<Diagnostic> following = new ArrayList<>();
    List<String> reached = new ArrayList<>();
    List<String> spared = new ArrayList<>();
    Set<String> below = new HashSet<>(List.of(change.id()));
    for (Change other : comparison.changes()) {
      if (other.roots().contains(change.id())) {
        reached.add(other.id());
        findings.getOrDefault(other.id(), List.of()).stream()
            .filter(
                finding ->
                    !finding.equals(main)
                        && (finding.severity() == Severity.ERROR || finding.kind() == Code.FAN_OUT))
            .forEach(following::add);
      }
      if (!Collections.disjoint(comparison.parents(other.id()), below)
          && below.add(other.id())
          && change.isEdit()
          && !other.isAffected()
          && comparison.base.node(other.id()) != null) {
        spared.add(other.id());
      }
    }
    Version before = version(comparison.base, change.id(), change.before());
    Version after = version(comparison.head, change.id(), change.after());
    boolean repeats = following.stream().anyMatch(finding -> finding.kind() == Code.FAN_OUT);
    return new Effect(
        change.id(),
        main.kind().label(),
        nature(change, main, repeats, before.key()),
        main.message(),
        new Location(main.file(), main.line()),
        change.own().rows() || change.own().isEmpty(),
        Stream.concat(change.own().changed().stream(), change.own().removed().stream()).toList(),
        Stream.concat(
                main.because().stream().limit(4), following.stream().limit(3).map(Effects::place))
            .toList(),
        reached,
        spared,
        before,
        after);
  }

  private static Nature nature(
      Change change, Diagnostic main, boolean repeats, List<String> oldKey) {
    if (!change.faults().isEmpty() || main.kind() == Code.BROKEN_REFERENCE) {
      return Nature.BREAKS;
    }
    if (change.own().isEmpty()) {
      return change.doubt().isEmpty() && main.code() != Code.CANNOT_TELL
          ? Nature.OTHER_ROWS
          : Nature.UNJUDGED;
    }
    double factor = GrainChange.factor(change);
    boolean lostKey =
        !oldKey.isEmpty()
            && !change.analyses().isEmpty()
            && !GrainChange.hasKey(change.analyses().getFirst().result(), oldKey);
    if (repeats || factor > 1 || (change.own().rows() && factor == 0 && lostKey)) {
      return Nature.REPEATS_ROWS;
    }
    if (!change.own().rows()) {
      return Nature.VALUES;
    }
    return switch (change.direction()) {
      case FEWER -> Nature.DROPS_ROWS;
      case MORE ->
          change.diff(change.editedQuery()).rows().stream()
                  .allMatch(
                      each ->
                          each instanceof RowChange.FilterRemoved
                              || each instanceof RowChange.FilterReplaced
                              || each instanceof RowChange.ArmChanged)
              ? Nature.ADMITS_ROWS
              : Nature.OTHER_ROWS;
      case EITHER, NONE -> Nature.OTHER_ROWS;
    };
  }

  private static Version version(RevisionView side, String id, List<BoundQuery> plans) {
    Compiled relation = side.relation(id);
    if (relation == null) {
      return new Version(
          Objects.requireNonNull(side.node(id)).definition(), "", List.of(), List.of());
    }
    List<String> columns = relation.table().columns().stream().map(Table.Column::name).toList();
    if (plans.isEmpty() || relation.understanding() != Understanding.ANALYZED) {
      return new Version("", "", columns, List.of());
    }
    Digest meaning = new Digest();
    for (BoundQuery plan : plans) {
      Fingerprint print =
          Fingerprint.of(plan, Inputs.BY_NAME, Fingerprint.Reliance.NONE, Fingerprint.Typing.KNOWN);
      meaning.add(print.rows()).add(new TreeMap<>(print.columns()).toString());
    }
    List<String> key =
        relation.queries().getFirst().analysis().stream()
            .flatMap(analysis -> GrainChange.keys(analysis.result()).stream())
            .map(Constraint.Unique::columns)
            .min(Comparator.comparingInt(List::size))
            .orElse(List.of());
    return new Version(meaning.finish(), relation.queries().getFirst().query().sql(), columns, key);
  }

  /**
   * Runs a query over a revision's relations on the warehouse, and gives its one row of numbers.
   */
  public static List<Optional<BigDecimal>> numbers(String sql, RevisionView side, Trial trial) {
    Inliner inliner = new Inliner(side, Set.of(), trial);
    return trial.numbers(
        inliner.statement(SqlBuilder.select(SqlBuilder.STAR).from(inliner.query(sql))));
  }
}

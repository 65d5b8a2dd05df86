package grainline.diff.edit;

import grainline.compiler.Compiled;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.diff.Change;
import grainline.diff.Comparison;
import grainline.diff.MaterializationChange;
import grainline.diff.Prominence;
import grainline.diff.Unrendered;
import grainline.graph.Node;
import grainline.graph.NodeType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Ties a finding to the edits that caused it, to what it reaches and to who should sign off. */
public final class Attribution {
  private static final Pattern VAR = Pattern.compile("\\bvar\\(\\s*['\"](\\w+)");

  private final Comparison comparison;
  private final Map<String, Edit> edits = new HashMap<>();
  private final Map<String, Node> affected = new HashMap<>();

  /** For each edited node, the name of what a person edited: the node, or its macros or vars. */
  private final Map<String, String> origins = new LinkedHashMap<>();

  private final Map<Move, List<String>> moves = new HashMap<>();

  private final Map<MaterializationChange, List<String>> shared = new HashMap<>();

  private record Move(String file, String from, String to) {}

  public Attribution(Comparison comparison) {
    this.comparison = comparison;
    comparison.affected().forEach(node -> affected.put(node.id(), node));
    for (Change change : comparison.changes()) {
      move(change.id())
          .ifPresent(
              move -> moves.computeIfAbsent(move, key -> new ArrayList<>()).add(change.id()));
    }
    for (Change change : comparison.changes()) {
      change.buildings().stream()
          .filter(building -> !building.origin().isEmpty())
          .forEach(
              building ->
                  shared.computeIfAbsent(building, key -> new ArrayList<>()).add(change.id()));
    }
    for (Change change : comparison.changes()) {
      if (change.isEdit()) {
        origins.put(change.id(), origin(change.id()));
      }
    }
  }

  /** A source and the others in its file that leave the same schema for the same new one. */
  public List<String> movedWith(String id) {
    return move(id).map(moves::get).orElse(List.of(id));
  }

  /** The ids of the tables that one edit of something shared alters in the same way. */
  public List<String> sharing(MaterializationChange building) {
    return shared.getOrDefault(building, List.of());
  }

  /** The edit of something shared that is all that alters a node, if there is one. */
  private Optional<MaterializationChange> onlyShared(String id) {
    Change change = comparison.change(id);
    return change.own().isEmpty()
            && change.doubt().isEmpty()
            && change.buildings().stream().noneMatch(building -> building.origin().isEmpty())
        ? change.buildings().stream().findFirst()
        : Optional.empty();
  }

  /** A node, and the others that the very same edit alters. */
  private List<String> fellows(String id) {
    return onlyShared(id).map(this::sharing).orElseGet(() -> movedWith(id));
  }

  /** The change to how a table is built that its fingerprint tells by the summary alone. */
  private static Optional<MaterializationChange> plain(Change change) {
    return change.buildings().stream()
        .filter(building -> building.identity().isEmpty())
        .findFirst();
  }

  private static boolean hasOwnFingerprint(Change change) {
    return !change.own().isEmpty() || !change.doubt().isEmpty() || plain(change).isPresent();
  }

  /**
   * Beside an edit of the query, any further change has a fingerprint of its own, so that accepting
   * the one does not accept the other.
   */
  public Diagnostic identified(Diagnostic finding, Change change, MaterializationChange building) {
    Diagnostic.Change about = Objects.requireNonNull(finding.change());
    return !hasOwnFingerprint(change) || plain(change).equals(Optional.of(building))
        ? finding
        : finding.brought(
            about.edits(),
            Digest.of(change.id(), building.summary(), building.identity()),
            about.owners());
  }

  private Optional<Move> move(String id) {
    Compiled old = comparison.base.relation(id);
    Compiled now = comparison.head.relation(id);
    if (old == null
        || now == null
        || now.definition().node().type() != NodeType.SOURCE
        || !comparison.change(id).own().rows()) {
      return Optional.empty();
    }
    List<String> from = old.definition().relation().parts();
    List<String> to = now.definition().relation().parts();
    return from.getLast().equals(to.getLast())
        ? Optional.of(new Move(now.definition().node().location().file(), schema(from), schema(to)))
        : Optional.empty();
  }

  private static String schema(List<String> table) {
    return String.join(".", table.subList(0, table.size() - 1));
  }

  /** An edit's headline, which speaks for all the sources that it moves. */
  public String message(Change change) {
    List<String> names = movedWith(change.id()).stream().map(this::name).toList();
    return move(change.id())
        .filter(move -> names.size() > 1)
        .map(
            move ->
                "sources %s now read from %s in place of %s"
                    .formatted(Phrases.some(names, 5), move.to(), move.from()))
        .orElseGet(() -> editOf(change).message());
  }

  private String origin(String id) {
    if (movedWith(id).size() > 1) {
      return "the sources in " + move(id).orElseThrow().from();
    }
    if (onlyShared(id).isPresent()) {
      return onlyShared(id).orElseThrow().origin();
    }
    if (isWritten(id)) {
      return name(id);
    }
    List<Node> macros = Edits.editedMacros(id, comparison);
    if (!macros.isEmpty()) {
      return "macro " + String.join(", ", macros.stream().map(Node::name).toList());
    }
    List<String> vars = editedVars(id);
    if (!vars.isEmpty()) {
      return "var " + String.join(", ", vars);
    }
    Set<String> reshapers = new TreeSet<>();
    findReshapers(id, new HashSet<>(), reshapers);
    return reshapers.isEmpty()
        ? name(id)
        : "the columns of " + Phrases.some(List.copyOf(reshapers), 3);
  }

  /** The vars that a model names and whose line in its project's file is new. */
  private List<String> editedVars(String id) {
    Compiled model = comparison.head.relation(id);
    Node project = model == null ? null : comparison.head.node(model.definition().project());
    if (model == null || project == null) {
      return List.of();
    }
    String file = project.location().file();
    Set<String> lines = new HashSet<>(comparison.head.text(file).lines().toList());
    comparison.base.text(file).lines().forEach(lines::remove);
    return VAR.matcher(comparison.head.text(model.definition().node().location().file()))
        .results()
        .map(call -> call.group(1))
        .filter(name -> lines.stream().anyMatch(line -> line.strip().startsWith(name + ":")))
        .distinct()
        .sorted()
        .toList();
  }

  public boolean isWritten(String id) {
    Node node = comparison.head.node(id);
    String file = node == null ? "" : node.location().file();
    return comparison.files.contains(file);
  }

  /** A star or a macro that lists a parent's columns gives a model new SQL with no edit to it. */
  private void findReshapers(String id, Set<String> seen, Set<String> names) {
    for (String parent : comparison.head.parents(id)) {
      if (comparison.change(parent).reshaped() && seen.add(parent)) {
        if (isWritten(parent)) {
          names.add(name(parent));
        } else {
          findReshapers(parent, seen, names);
        }
      }
    }
  }

  /** The roots, and all others that the same edit of a macro, a var or a schema altered. */
  private List<String> withFellows(Set<String> roots) {
    Set<String> all = new TreeSet<>(roots);
    for (String root : roots) {
      String origin = origins.getOrDefault(root, "");
      all.addAll(fellows(root));
      if (origin.startsWith("macro ") || origin.startsWith("var ")) {
        origins.keySet().stream().filter(id -> origin.equals(origins.get(id))).forEach(all::add);
      }
    }
    return List.copyOf(all);
  }

  public Edit editOf(Change change) {
    return edits.computeIfAbsent(change.id(), id -> Edits.of(change, comparison));
  }

  /** What lies downstream of a node and is affected. */
  public List<Node> reached(String id) {
    Set<String> below = new HashSet<>(fellows(id));
    List<Node> reached = new ArrayList<>();
    // An edit reaches only what it is a cause of, and not all that other edits alter on the way.
    Set<String> own = comparison.change(id).roots();
    Set<String> roots = own.contains(id) ? Set.copyOf(below) : own;
    for (Change change : comparison.changes()) {
      if (change.isAffected()
          && !Collections.disjoint(change.roots(), roots)
          && !Collections.disjoint(comparison.parents(change.id()), below)
          && below.add(change.id())) {
        Optional.ofNullable(affected.get(change.id())).ifPresent(reached::add);
      }
    }
    return reached;
  }

  /** The edits behind a node's change, with the models between each and the node. */
  public List<Diagnostic.Place> causes(Change change, Set<String> roots) {
    List<Diagnostic.Place> places = new ArrayList<>();
    for (String root : Phrases.first(List.copyOf(roots), 3)) {
      if (comparison.change(root).isEdit() && comparison.head.node(root) != null) {
        Edit edit = editOf(comparison.change(root));
        List<String> between = between(root, change.id());
        places.add(
            new Diagnostic.Place(
                edit.at().file(),
                edit.at().line(),
                edit.summary()
                    + (between.isEmpty() ? "" : ", through " + String.join(" → ", between))));
      }
    }
    return places;
  }

  private List<String> between(String root, String id) {
    List<String> names = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    String step = id;
    while (!step.equals(root) && seen.add(step) && !comparison.parents(step).contains(root)) {
      step =
          comparison.parents(step).stream()
              .filter(parent -> comparison.change(parent).roots().contains(root))
              .findFirst()
              .orElse(root);
      names.addFirst(name(step));
    }
    return names;
  }

  /** Whether a node was altered by one of the things that people edited, given by their names. */
  public boolean isFrom(String id, Set<String> edited) {
    return edited.contains(origins.getOrDefault(id, name(id)));
  }

  private String name(String id) {
    return comparison.head.name(id);
  }

  /** A finding about a node, with what it reaches, its fingerprint and its owners. */
  public Diagnostic attribute(Change change, Diagnostic finding, Set<String> roots) {
    Location at = finding.location();
    List<Node> reached = reached(change.id());
    Set<String> owners = new LinkedHashSet<>();
    List<String> ends = new ArrayList<>();
    List<String> models = new ArrayList<>();
    Objects.requireNonNull(comparison.head.node(change.id()))
        .owners()
        .forEach(owner -> owners.add(Phrases.owner(owner)));
    for (Node node :
        reached.stream().sorted(Comparator.comparing(each -> Prominence.of(each))).toList()) {
      node.owners().forEach(owner -> owners.add(Phrases.owner(owner)));

      (Prominence.of(node).compareTo(Prominence.TABLE) >= 0
                  || node.type() == NodeType.SEMANTIC_MODEL
              ? models
              : ends)
          .add(
              node.name()
                  + (node.type().isRelation()
                      ? ""
                      : " ("
                          + node.kind()
                          + (node.owners().isEmpty()
                              ? ""
                              : ", owner " + node.owners().getFirst().name())
                          + ")"));
    }
    ends.addAll(models);
    List<String> causes = withFellows(roots.isEmpty() ? Set.of(change.id()) : roots);
    List<String> hashes = new ArrayList<>();
    for (String root : causes) {
      Change edit = comparison.change(root);
      Compiled now = comparison.head.relation(root);
      hashes.add(
          root
              + edit.own().hash()
              + (now == null
                  ? ""
                  : (hasOwnFingerprint(edit) ? plain(edit).stream() : edit.buildings().stream())
                      .map(building -> building.hash(now.definition()))
                      .collect(Collectors.joining()))
              + (edit.doubt().isEmpty() || now == null
                  ? ""
                  : Unrendered.written(comparison.head, now, true))
              + (edit.isEdit() ? "" : finding.message()));
    }
    String source =
        comparison.head.isQuotable(at.file())
            ? comparison.head.text(at.file()).lines().skip(at.line() - 1L).findFirst().orElse(null)
            : null;
    boolean wholeFile =
        at.equals(Objects.requireNonNull(comparison.head.node(change.id())).location())
            && finding.marked() == null
            && at.line() == 1
            && finding.because().stream()
                .noneMatch(place -> place.line() == 1 && place.file().equals(at.file()));
    return finding
        .about(change.id())
        .in(name(change.id()), wholeFile ? null : source, ends)
        .brought(
            causes.stream().map(id -> origins.getOrDefault(id, name(id))).distinct().toList(),
            Digest.of(hashes.toArray(new String[0])),
            List.copyOf(owners));
  }
}

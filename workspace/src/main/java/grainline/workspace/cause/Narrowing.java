package grainline.workspace.cause;

import grainline.compiler.Revision;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.io.snapshot.Overlay;
import grainline.io.snapshot.Snapshot;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.UpstreamClosure;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Leaves out of past revisions what cannot bear on the subject: other projects, documents, and
 * models and LookML that it is not made from. A model that was read at the time is let back in.
 */
public final class Narrowing {
  private static final Pattern PROSE = Pattern.compile(".*\\.(md|pdf|html?|docx|txt)");
  private static final Pattern LOOKML = Pattern.compile(".*\\.(lkml|lookml)");

  private final Set<String> otherProjects = new HashSet<>();
  private final Set<String> modelFolders = new HashSet<>();
  private final Set<String> files = new TreeSet<>();
  private final Set<String> names = new HashSet<>();
  private final Set<String> readOnce = new HashSet<>();
  private final boolean throughLooker;

  public Narrowing(Index index, UpstreamClosure closure) {
    for (UpstreamClosure.Member member : closure.members()) {
      files.add(member.node().location().file());
      names.add(stem(member.node().location().file()));
    }
    throughLooker = files.stream().anyMatch(LOOKML.asMatchPredicate());
    List<String> projects =
        index.overview().projects().stream()
            .map(project -> project.file().substring(0, project.file().lastIndexOf('/') + 1))
            .toList();
    Set<String> used = new HashSet<>();
    for (Node node : index.relations()) {
      String file = node.location().file();
      String project =
          projects.stream()
              .filter(file::startsWith)
              .max(Comparator.comparingInt(String::length))
              .orElse(null);
      int end = project == null ? -1 : file.indexOf('/', project.length());
      if (project != null && closure.member(node.id()) != null) {
        used.add(project);
      }
      if (end > 0
          && !node.isInstalled()
          && (node.type() == NodeType.MODEL || node.type() == NodeType.SEED)) {
        modelFolders.add(file.substring(0, end + 1));
      }
    }
    // A project with no models may be a package of macros for the others.
    projects.stream()
        .filter(
            project ->
                modelFolders.stream().anyMatch(folder -> folder.startsWith(project))
                    && used.stream().noneMatch(other -> other.startsWith(project))
                    && files.stream().noneMatch(file -> file.startsWith(project)))
        .forEach(
            project ->
                modelFolders.stream()
                    .filter(folder -> folder.startsWith(project))
                    .forEach(otherProjects::add));
  }

  private static String stem(String path) {
    return path.substring(
        path.lastIndexOf('/') + 1, Math.max(path.lastIndexOf('/') + 1, path.lastIndexOf('.')));
  }

  /** Differs between two subjects only if other files bear on them. */
  String key() {
    return Digest.of(files.toString());
  }

  /** Whether an edit to the file could change the subject. */
  public boolean matters(String path) {
    if (files.contains(path)) {
      return true;
    }
    boolean model =
        (path.endsWith(".sql") || path.endsWith(".csv"))
            && modelFolders.stream().anyMatch(path::startsWith);
    return !(model && !names.contains(stem(path)))
        && otherProjects.stream().noneMatch(path::startsWith)
        && (throughLooker || !LOOKML.matcher(path).matches())
        && !PROSE.matcher(path).matches();
  }

  Snapshot narrow(Snapshot whole) {
    return new Overlay(
        whole,
        Map.of(),
        whole.files().stream()
            .filter(
                path ->
                    !matters(path) && !readOnce.contains(stem(path).replaceFirst("_v\\d+$", "")))
            .collect(Collectors.toSet()));
  }

  /** Lets in the models that a revision misses, and says whether there were any. */
  boolean widen(Revision revision) {
    int before = readOnce.size();
    for (Diagnostic problem : revision.problems()) {
      if (problem.code() == Code.MISSING_REF && revision.relations().containsKey(problem.node())) {
        Optional.ofNullable(problem.marked()).ifPresent(readOnce::add);
      }
    }
    return readOnce.size() > before;
  }
}

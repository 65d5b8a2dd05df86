package grainline.workspace.past;

import grainline.core.Address;
import grainline.core.Phrases;
import grainline.graph.Edge;
import grainline.graph.Walk;
import grainline.io.json.Json;
import grainline.io.snapshot.GitException;
import grainline.io.snapshot.GitLog;
import grainline.io.snapshot.Root;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.index.Runs;
import grainline.workspace.lookup.Lookup;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The latest commits to, and runs of, a node and all that it reads. Newest first. */
public record Timeline(List<Timeline.Commit> commits, List<Timeline.Ran> runs, List<String> notes) {
  private static final int MAX = 100;

  /** A commit that touches a file upstream. */
  public record Commit(String hash, String time, String author, String subject) {}

  /** A run, with its status as in {@code describe}. */
  public record Ran(String name, String system, String status, String time) {}

  public static Timeline of(Context context, Index index, String name) {
    Set<String> ids =
        Walk.reach(
            List.of(Address.of(Lookup.node(index, name).id()).node()),
            id -> index.graph().dependencies(id).stream().map(Edge::from));
    Set<String> files = new HashSet<>();
    Set<Ran> runs = new HashSet<>();
    for (String id : ids) {
      index.graph().node(id).ifPresent(node -> files.add(node.location().file()));
      for (var run : Runs.of(context.indexed(), index, id)) {
        String time = run.ended().isEmpty() ? run.started() : run.ended();
        if (!time.isEmpty()) {
          runs.add(new Ran(run.name(), run.system(), Json.label(run.status()), time));
        }
      }
    }
    List<Commit> commits = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    for (Root root : context.indexed().roots().present()) {
      try {
        GitLog.read(root, new GitLog.Bounds(Instant.EPOCH, null, MAX), files::contains)
            .commits()
            .forEach(
                each ->
                    commits.add(
                        new Commit(
                            each.hash(), each.time().toString(), each.author(), each.subject())));
      } catch (GitException e) {
        notes.add("Commits could not be read: " + e.getMessage());
      }
    }
    commits.sort(Comparator.comparing(Commit::time).reversed());
    return new Timeline(
        Phrases.first(commits, MAX),
        runs.stream().sorted(Comparator.comparing(Ran::time).reversed()).limit(MAX).toList(),
        notes);
  }
}

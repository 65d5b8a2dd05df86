package grainline.agent.investigate;

import grainline.agent.loop.LoopTool;
import grainline.core.Address;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.core.UsageException;
import grainline.graph.Node;
import grainline.io.snapshot.GitException;
import grainline.io.snapshot.Past;
import grainline.tools.check.CheckTool;
import grainline.tools.frame.Requests;
import grainline.tools.sql.SqlTool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.cause.Diagnosis;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.Lookup;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jgit.diff.DiffFormatter;
import org.eclipse.jgit.diff.HistogramDiff;
import org.eclipse.jgit.diff.RawText;
import org.eclipse.jgit.diff.RawTextComparator;
import org.eclipse.jgit.merge.MergeAlgorithm;
import org.eclipse.jgit.merge.MergeChunk;
import org.eclipse.jgit.merge.MergeResult;
import org.jspecify.annotations.Nullable;

/** Shows a model's source, and verifies edits to it in memory. It writes no file. */
final class Patcher {
  private static final Pattern SILENCING = Pattern.compile("grainline:\\s*ignore");

  private final Context context;
  private final Index index;
  private final InvestigationTools toolbox;
  private final Map<String, Patch> verified = new HashMap<>();

  Patcher(Context context, Index index, InvestigationTools toolbox) {
    this.context = context;
    this.index = index;
    this.toolbox = toolbox;
  }

  List<LoopTool> tools() {
    Arguments.Field name = new Arguments.Field("name", "A model.");
    return List.of(
        new LoopTool(
            Arguments.spec("source", "Show a model's SQL file as it is written.", name),
            values -> {
              Node node = model(Arguments.text(values, "name"));
              toolbox.note(node.id());
              return text(node);
            },
            false),
        new LoopTool(
            Arguments.spec(
                "propose_patch",
                "Propose an edit that fixes the faulty model. It is checked, and never applied.",
                name,
                new Arguments.Field("old", "Text that stands once in its file."),
                new Arguments.Field("new", "The text to put in its place.")),
            values ->
                "It is attached if you conclude that this model is at fault. "
                    + propose(values).verified(),
            false));
  }

  /** Only SQL that the graph holds can be read, so no name leads to a file of secrets. */
  private Node model(String name) {
    Node node = index.names().node(Address.of(Lookup.node(index, name).id()).node());
    if (!isSql(node)) {
      throw new UsageException(
          node.name() + " has no SQL file of the workspace's own. Use describe.");
    }
    return node;
  }

  private boolean isSql(Node node) {
    return node.location().file().matches(".*\\.sql(\\.\\w+)?")
        && !node.isInstalled()
        && !node.isUndefined()
        && index.files().exists(node.location().file());
  }

  private String text(Node node) {
    return index.files().text(node.location().file());
  }

  private Patch propose(Map<String, Object> values) {
    Node node = model(Arguments.text(values, "name"));
    String text = text(node);
    String old = Arguments.text(values, "old");
    int at = text.indexOf(old);
    if (at < 0 || at != text.lastIndexOf(old)) {
      throw new UsageException(
          "'old' must stand exactly once in "
              + node.location().file()
              + ". `source` shows the file.");
    }
    toolbox.note(node.id());
    return verify(node, text.replace(old, String.valueOf(values.getOrDefault("new", ""))));
  }

  /**
   * The model's patch for a faulty node, or else the undoing of the edit that root_cause blamed.
   */
  Optional<Patch> of(String subject, Consumer<String> notes) {
    Node node = index.graph().node(Address.of(subject).node()).filter(this::isSql).orElse(null);
    if (node == null || verified.containsKey(node.id())) {
      return Optional.ofNullable(node == null ? null : verified.get(node.id()));
    }
    try {
      if (toolbox.suspect(node.id()).isEmpty()) {
        throw new UsageException(
            "The model proposed none that passed, and no edit is known to undo.");
      }
      return Optional.of(verify(node, undone(node)));
    } catch (UsageException | GitException e) {
      notes.accept("No patch is attached. " + e.getMessage());
      return Optional.empty();
    }
  }

  private @Nullable String commit(Node node) {
    return toolbox.suspect(node.id()).map(Diagnosis.Candidate::commit).orElse(null);
  }

  /** The last revision that is taken to be right, with the root's name if it is another root's. */
  private String lastGood(Node node, String revision) {
    String file = node.location().file();
    return context.indexed().roots().present().stream()
            .filter(root -> !root.name().isEmpty() && file.startsWith(root.prefix()))
            .findFirst()
            .map(root -> root.name() + "=")
            .orElse("")
        + revision;
  }

  private String textAt(Node node, String revision) {
    try (Past past =
        Past.base(context.indexed().roots().present(), index.files(), lastGood(node, revision))) {
      if (!past.files().exists(node.location().file())) {
        throw new UsageException(node.name() + " had no earlier version to go back to.");
      }
      return past.files().text(node.location().file());
    }
  }

  /** The file without the suspect commit's edit, and with every later one. */
  private String undone(Node node) {
    String commit = commit(node);
    if (commit == null) {
      return textAt(node, "HEAD");
    }
    MergeResult<RawText> merged =
        new MergeAlgorithm()
            .merge(
                RawTextComparator.DEFAULT,
                raw(textAt(node, commit)),
                raw(text(node)),
                raw(textAt(node, commit + "^")));
    if (merged.containsConflicts()) {
      throw new UsageException(
          "Later commits changed the same lines as " + commit.substring(0, 8) + ".");
    }
    StringBuilder text = new StringBuilder();
    for (MergeChunk chunk : merged) {
      text.append(
          merged
              .getSequences()
              .get(chunk.getSequenceIndex())
              .getString(chunk.getBegin(), chunk.getEnd(), false));
    }
    return text.toString();
  }

  /**
   * A patch passes if it brings no finding of its own and takes one away. Against the present files
   * the undoing of a bad change is itself a change, so the base is the revision before the fault.
   */
  private Patch verify(Node node, String patched) {
    String file = node.location().file();
    if (patched.isBlank() || patched.equals(text(node))) {
      throw new UsageException(
          patched.isBlank()
              ? "A patch may not empty the file."
              : "The patch changes nothing in " + file + ".");
    }
    if (SILENCING.matcher(patched).results().count()
        > SILENCING.matcher(text(node)).results().count()) {
      throw new UsageException("A comment that silences a rule fixes nothing.");
    }
    String commit = commit(node);
    String base = lastGood(node, commit == null ? "HEAD" : commit + "^");
    List<Diagnostic> before = check(base, List.of(), List.of());
    List<Diagnostic> after = check(base, List.of(file), List.of(patched));
    List<Diagnostic> wrongBefore = lint(file, text(node));
    List<Diagnostic> wrongAfter = lint(file, patched);
    List<Diagnostic> fixed = new ArrayList<>(without(before, after));
    boolean restores = !fixed.isEmpty();
    fixed.addAll(without(wrongBefore, wrongAfter));
    // A model that was never right has to change its meaning, so then only errors count against it.
    Stream.concat(
            without(after, before).stream()
                .filter(
                    finding ->
                        restores
                            || finding.kind() == Code.BROKEN_REFERENCE
                            || finding.reaches(Severity.ERROR)),
            without(wrongAfter, wrongBefore).stream())
        .findFirst()
        .ifPresent(
            finding -> {
              throw new UsageException(
                  "check refuses the patch: "
                      + finding.message()
                      + " ("
                      + finding.file()
                      + ":"
                      + finding.line()
                      + ").");
            });
    if (fixed.isEmpty()) {
      throw new UsageException("check finds nothing that the patch fixes.");
    }
    Patch patch =
        new Patch(
            node.id(),
            file,
            diff(file, text(node), patched),
            "With the patch, check against "
                + base.replaceFirst("([0-9a-f]{8})[0-9a-f]{32}", "$1")
                + (restores ? " finds nothing new" : " finds no new error")
                + ", and this is gone: "
                + Phrases.some(fixed.stream().map(Diagnostic::message).distinct().toList(), 2)
                + ".",
            node.owners().stream().map(Phrases::owner).toList());
    verified.put(node.id(), patch);
    return patch;
  }

  private List<Diagnostic> check(String base, List<String> paths, List<String> contents) {
    return grave(
        new CheckTool()
            .run(
                Requests.bind(
                    CheckTool.Request.class,
                    Map.of("base", base, "paths", paths, "contents", contents, "limit", 0),
                    Caller.AGENT),
                context)
            .findings());
  }

  private List<Diagnostic> lint(String file, String sql) {
    return grave(
        new SqlTool()
            .run(
                Requests.bind(
                    SqlTool.Request.class,
                    Map.of("file", file, "sql", sql, "limit", 0),
                    Caller.AGENT),
                context)
            .findings());
  }

  private static List<Diagnostic> grave(List<Diagnostic> findings) {
    return findings.stream().filter(finding -> finding.reaches(Severity.WARNING)).toList();
  }

  private static List<Diagnostic> without(List<Diagnostic> all, List<Diagnostic> others) {
    return all.stream()
        .filter(
            one ->
                others.stream()
                    .noneMatch(
                        other ->
                            other.code().equals(one.code())
                                && other.kind().equals(one.kind())
                                && other.file().equals(one.file())))
        .toList();
  }

  private static RawText raw(String text) {
    return new RawText(text.getBytes(StandardCharsets.UTF_8));
  }

  private String diff(String file, String old, String now) {
    ByteArrayOutputStream hunks = new ByteArrayOutputStream();
    try (DiffFormatter formatter = new DiffFormatter(hunks)) {
      formatter.format(
          new HistogramDiff().diff(RawTextComparator.DEFAULT, raw(old), raw(now)),
          raw(old),
          raw(now));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return "--- a/" + file + "\n+++ b/" + file + "\n" + hunks.toString(StandardCharsets.UTF_8);
  }
}

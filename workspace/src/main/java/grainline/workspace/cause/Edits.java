package grainline.workspace.cause;

import grainline.compiler.Compiler;
import grainline.compiler.Revision;
import grainline.compiler.Sources;
import grainline.compiler.Workers;
import grainline.compiler.cache.DiskCache;
import grainline.compiler.config.Environment;
import grainline.compiler.view.RevisionView;
import grainline.core.Address;
import grainline.core.Digest;
import grainline.io.snapshot.GitException;
import grainline.io.snapshot.GitLog;
import grainline.io.snapshot.Past;
import grainline.io.snapshot.Root;
import grainline.io.snapshot.Snapshot;
import grainline.sources.Cache;
import grainline.sources.Source;
import grainline.workspace.Context;
import grainline.workspace.change.Effects;
import grainline.workspace.findings.FindingStore;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import grainline.workspace.lookup.UpstreamClosure;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The edits upstream of a subject, from the semantic diff of each commit and of the working tree.
 */
final class Edits {

  private final Context context;
  private final Index index;
  private final UpstreamClosure closure;
  private final Snapshot working;
  private final List<Root> roots;
  private final Narrowing narrowing;
  private final Map<String, Revision> last = new HashMap<>();
  private final List<Dated> found = new ArrayList<>();
  final List<String> notes = new ArrayList<>();

  /** How many commits were looked at, and whether there is any history at all. */
  int commits;

  boolean hasHistory;

  private record Dated(Effects.Effect effect, GitLog.@Nullable Commit commit) {}

  Edits(Context context, Index index, UpstreamClosure closure) {
    this.context = context;
    this.index = index;
    this.closure = closure;
    working = context.indexed().workingTree();
    roots = context.indexed().roots().present();
    narrowing = new Narrowing(index, closure);
  }

  List<Clue> find(GitLog.Bounds bounds) {
    List<Source> sources = Sources.all();
    try (DiskCache cache =
        new DiskCache(
            context.indexed().createStateFolder().resolve("cache").resolve("commits.db"),
            DiskCache.DEFAULT_CAPACITY / 4)) {
      context
          .indexed()
          .withCompiler(
              compiler -> {
                for (Root root :
                    roots.stream().filter(each -> each.repository().isPresent()).toList()) {
                  try {
                    GitLog log =
                        GitLog.read(
                            root,
                            bounds,
                            path ->
                                Compiler.watches(sources, path)
                                    && !path.startsWith(FindingStore.FOLDER + "/"));
                    read(root, log, compiler.silent(), cache);
                  } catch (GitException e) {
                    notes.add(String.valueOf(e.getMessage()));
                  }
                }
                return commits;
              });
    }
    return clues();
  }

  private void read(Root root, GitLog log, Compiler compiler, Cache cache) {
    if (!log.cut().isEmpty()) {
      notes.add(
          "Older edits may be missing"
              + (root.name().isEmpty() ? "" : " from " + root.name())
              + ": "
              + log.cut()
              + ".");
    }
    if (GitLog.timeOf(root, "HEAD").isEmpty()) {
      return;
    }
    uncommitted(root, compiler, cache);
    String setting = setting(root);
    for (GitLog.Commit commit : log.commits()) {
      context
          .progress()
          .report("Comparing commits", log.commits().indexOf(commit), log.commits().size());
      commits++;
      hasHistory |= !commit.parent().isEmpty();
      if (commit.parent().isEmpty()) {
        // All began here, so the nearest model stands for the rest.
        closure.members().stream()
            .map(UpstreamClosure.Member::node)
            .filter(
                node -> node.type().isRelation() && commit.files().contains(node.location().file()))
            .findFirst()
            .ifPresent(node -> found.add(new Dated(Effects.created(node, List.of()), commit)));
      } else if (commit.files().stream().anyMatch(narrowing::matters)) {
        effects(
                cache,
                setting + commit.hash(),
                () -> between(root, commit.parent(), commit.hash(), compiler))
            .forEach(effect -> found.add(new Dated(effect, commit)));
      }
    }
  }

  private void uncommitted(Root root, Compiler compiler, Cache cache) {
    try (Past head = Past.only(roots, working, root, "HEAD")) {
      String key = "working " + setting(root) + head.commit() + index.overview().revision();
      effects(cache, key, () -> between(head.commit(), head.files(), "", working, compiler))
          .forEach(effect -> found.add(new Dated(effect, null)));
    }
  }

  private static List<Effects.Effect> effects(Cache cache, String key, Supplier<Effects> compute) {
    return cache
        .get(key, Effects.class)
        .orElseGet(
            () -> {
              Effects effects = Workers.call(compute);
              cache.put(key, effects);
              return effects;
            })
        .edits();
  }

  /**
   * All that decides a commit's effects beside the commit: options, packages and the other roots.
   */
  private String setting(Root root) {
    Digest digest =
        new Digest()
            .add(root.prefix())
            .add(narrowing.key())
            .add(context.indexed().options().values().toString());
    index
        .overview()
        .environment()
        .forEach(name -> digest.add(Environment.state(context.environment(), name)));
    for (String path : working.files()) {
      boolean foreign =
          roots.stream()
              .filter(other -> path.startsWith(other.prefix()))
              .max(Comparator.comparingInt(other -> other.prefix().length()))
              .filter(root::equals)
              .isEmpty();
      if (foreign || path.contains("dbt_packages/")) {
        digest.add(path).add(working.version(path));
      }
    }
    return digest.finish();
  }

  private Effects between(Root root, String parent, String commit, Compiler compiler) {
    try (Past before = Past.only(roots, working, root, parent);
        Past after = Past.only(roots, working, root, commit)) {
      return between(parent, before.files(), commit, after.files(), compiler);
    }
  }

  /** Going back in time, each commit's parent is the next one's revision, and is compiled once. */
  private Effects between(
      String parent, Snapshot before, String commit, Snapshot after, Compiler compiler) {
    while (true) {
      Snapshot old = narrowing.narrow(before);
      Snapshot now = narrowing.narrow(after);
      Revision head =
          Objects.requireNonNullElseGet(last.remove(commit), () -> compiler.compile(now));
      Revision base = compiler.compile(old);
      last.clear();
      boolean widened = narrowing.widen(head);
      if (!narrowing.widen(base) && !widened) {
        last.put(parent, base);
        return Effects.between(new RevisionView(base, old), new RevisionView(head, now));
      }
    }
  }

  private List<Clue> clues() {
    String subject = closure.members().iterator().next().node().id();
    List<Clue> clues = new ArrayList<>();
    Set<String> told = new HashSet<>();
    for (Dated edit : withoutUndone()) {
      Effects.Effect effect = edit.effect();
      UpstreamClosure.Member member = closure.member(effect.id());
      boolean matters =
          member != null
              && (effect.rows()
                  || !member.node().type().isRelation()
                  || member.needsAny(effect.columns())
                  || (effect.nature() == Effects.Nature.BREAKS
                      && effect.reached().contains(subject)));
      if (member != null
          && matters
          && !effect.spared().contains(subject)
          && told.add(effect.id() + (edit.commit() == null ? "" : edit.commit().hash()))) {
        clues.add(
            new Clue(
                member,
                effect.kind(),
                rewritesSubject(member, effect) ? Sign.OWN_VALUES : sign(effect.nature()),
                1,
                effect.message(),
                effect.at(),
                edit.commit() == null ? Instant.now() : edit.commit().time(),
                null,
                true,
                edit.commit(),
                null,
                effect.details(),
                proof(effect)));
      }
    }
    return clues;
  }

  /** Whether the edit computes the very column that is asked about differently. */
  private static boolean rewritesSubject(UpstreamClosure.Member member, Effects.Effect effect) {
    return member.hops() == 0
        && effect.nature() == Effects.Nature.VALUES
        && !member.columns().contains(Address.ANY_COLUMN)
        && member.needsAny(effect.columns());
  }

  /** Leaves out each run of a node's edits that ends where it began, as a revert does. */
  private List<Dated> withoutUndone() {
    Map<String, List<Dated>> standing = new HashMap<>();
    for (Dated edit : found.reversed()) {
      List<Dated> earlier = standing.computeIfAbsent(edit.effect().id(), id -> new ArrayList<>());
      String now = edit.effect().after().meaning();
      int start =
          now.isEmpty()
              ? -1
              : earlier.stream()
                  .map(each -> each.effect().before().meaning())
                  .toList()
                  .indexOf(now);
      if (start < 0 || now.equals(edit.effect().before().meaning())) {
        earlier.add(edit);
      } else {
        earlier
            .subList(start, earlier.size())
            .removeIf(
                each -> !each.effect().before().meaning().equals(each.effect().after().meaning()));
      }
    }
    return found.stream()
        .filter(edit -> standing.getOrDefault(edit.effect().id(), List.of()).contains(edit))
        .toList();
  }

  private static Sign sign(Effects.Nature nature) {
    return switch (nature) {
      case REPEATS_ROWS -> Sign.REPEATED_ROWS;
      case ADMITS_ROWS -> Sign.MORE_ROWS;
      case DROPS_ROWS -> Sign.FEWER_ROWS;
      case OTHER_ROWS -> Sign.OTHER_ROWS;
      case VALUES -> Sign.VALUES;
      case BREAKS -> Sign.NOT_LOADED;
      case UNJUDGED -> Sign.UNJUDGED;
      case CREATES -> Sign.CREATED;
    };
  }

  private @Nullable Proof proof(Effects.Effect effect) {
    Outline outline = index.outline(effect.id()).orElse(null);
    if (outline == null) {
      return null;
    }
    List<String> key = Grains.intended(outline).stream().findFirst().orElse(effect.before().key());
    boolean keyed = !key.isEmpty() && effect.after().columns().containsAll(key);
    boolean comparable =
        !effect.before().sql().isEmpty()
            && !effect.after().sql().isEmpty()
            && !effect.before().sql().equals(effect.after().sql());
    boolean stillKey = !effect.after().key().isEmpty() && key.containsAll(effect.after().key());
    if (effect.nature() == Effects.Nature.REPEATS_ROWS && keyed && !stillKey) {
      return Proof.repeats(outline, key);
    }
    return comparable
        ? Proof.differs(outline, effect)
        : !key.isEmpty() && effect.kind().equals("grain_change")
            ? Proof.repeats(outline, key)
            : null;
  }
}

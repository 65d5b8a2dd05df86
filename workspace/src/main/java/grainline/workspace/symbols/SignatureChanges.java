package grainline.workspace.symbols;

import grainline.code.Ignored;
import grainline.code.Languages;
import grainline.code.link.Linked;
import grainline.code.link.Program;
import grainline.code.link.Ripple;
import grainline.code.unit.Chain;
import grainline.code.unit.Unit;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.io.snapshot.GitBlobs;
import grainline.io.snapshot.Snapshot;
import grainline.workspace.Context;
import grainline.workspace.code.SourceFile;
import grainline.workspace.code.Usage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Signatures that a change altered or removed, with what depends on each. Needs a deep stack. */
public final class SignatureChanges {
  private static final int PLACES = 5;

  private final Codebase code;
  private final NavigableMap<String, Unit> before = new TreeMap<>();
  private final NavigableMap<String, Unit> after = new TreeMap<>();
  private final Set<String> edited = new TreeSet<>();

  /** One revision's symbols and uses, in the files that were linked. */
  private static final class Linking {
    final Map<Long, Linked.Declared> symbols = new LinkedHashMap<>();
    final Map<Long, String> files = new HashMap<>();
    final Map<Long, List<Usage>> uses = new HashMap<>();
    final Set<String> resolved = new HashSet<>();

    Linking(NavigableMap<String, Unit> units, Snapshot snapshot, Set<String> paths) {
      Program program = new Program(units, snapshot);
      for (String path : paths.stream().filter(units::containsKey).toList()) {
        Linked linked = program.link(path, List.of());
        for (Linked.Declared symbol : linked.symbols()) {
          symbols.put(symbol.key(), symbol);
          files.put(symbol.key(), path);
        }
        linked
            .uses()
            .forEach(
                use ->
                    uses.computeIfAbsent(use.target(), key -> new ArrayList<>())
                        .add(
                            new Usage(
                                use.source(),
                                use.target(),
                                use.kind(),
                                path,
                                use.line(),
                                use.strength())));
      }
      uses.forEach(
          (target, all) -> all.forEach(use -> resolved.add(use.source() + " " + name(target))));
    }

    String name(long key) {
      Linked.Declared symbol = symbols.get(key);
      return symbol == null ? "" : symbol.name();
    }
  }

  /** The findings, and how many files of code differ. */
  public record Outcome(List<Diagnostic> findings, int files) {}

  private SignatureChanges(Codebase code) {
    this.code = code;
  }

  /**
   * {@code base} is a commit's files, and {@code head} the working tree's with any proposed edits.
   */
  public static Outcome of(Context context, Snapshot base, Snapshot head) {
    Predicate<String> ignored = new Ignored(context.indexed().roots().present());
    // Most changes touch no code, and that is told without reading any into the graph.
    boolean touched =
        Stream.concat(base.files().stream(), head.files().stream())
            .filter(path -> Languages.of(path) != null)
            .anyMatch(
                path ->
                    !base.version(path).equals(head.version(path))
                        && !ignored.test(path)
                        && !base.version(path).equals(GitBlobs.id(path, head)));
    if (!touched) {
      return new Outcome(List.of(), 0);
    }
    return context.ask(
        index -> {
          try (Codebase code = new Codebase(context, index)) {
            SignatureChanges changes = new SignatureChanges(code);
            return new Outcome(changes.find(base, head), changes.edited.size());
          }
        });
  }

  private List<Diagnostic> find(Snapshot base, Snapshot head) {
    Map<String, SourceFile> stored = code.store.sources(code.graph());
    for (String path :
        Stream.concat(
                stored.keySet().stream(),
                Stream.concat(
                    base.files().stream().filter(each -> !code.files.exists(each)),
                    head.files().stream().filter(each -> !code.files.exists(each))))
            .filter(each -> Languages.of(each) != null)
            .distinct()
            .toList()) {
      SourceFile now = version(path, head, stored.get(path));
      SourceFile old = version(path, base, now);
      if (now != null && now.unit() != null) {
        after.put(path, now.unit());
      }
      if (old != null && old.unit() != null) {
        before.put(path, old.unit());
      }
      if (old == null || now == null || !old.blob().equals(now.blob())) {
        edited.add(path);
      }
    }
    Set<String> names = new HashSet<>();
    for (String path : edited) {
      Set<List<String>> kept = signatures(after.get(path));
      signatures(before.get(path)).stream()
          .filter(each -> !kept.contains(each))
          .forEach(each -> names.add(each.getFirst()));
    }
    Set<String> paths = new TreeSet<>(edited);
    after.forEach(
        (path, unit) -> {
          if (Ripple.namesAny(unit, names)) {
            paths.add(path);
          }
        });
    return names.isEmpty()
        ? List.of()
        : compare(new Linking(before, base, paths), new Linking(after, head, paths), head);
  }

  private static @Nullable SourceFile version(
      String path, Snapshot files, @Nullable SourceFile known) {
    String version = files.version(path);
    return !files.exists(path)
        ? null
        : known != null && (version.equals(known.version()) || version.equals(known.blob()))
            ? known
            : SourceFile.read(path, files);
  }

  private static Set<List<String>> signatures(@Nullable Unit unit) {
    return unit == null
        ? Set.of()
        : unit.declarations().stream()
            .map(
                each ->
                    List.of(
                        each.name(),
                        each.scope() == Unit.FILE
                            ? ""
                            : unit.declarations().get(each.scope()).name(),
                        plain(each.kind(), each.signature())))
            .collect(Collectors.toSet());
  }

  /** Layout, and a variable's value, are no part of a signature. */
  private static String plain(NodeType kind, String signature) {
    String declared =
        kind == NodeType.VARIABLE || kind == NodeType.PROPERTY
            ? signature.replaceFirst("=.*", "")
            : signature;
    return declared.replaceAll("\\s", "").replace(",)", ")").replace('\'', '"');
  }

  private List<Diagnostic> compare(Linking old, Linking now, Snapshot head) {
    Map<String, List<Linked.Declared>> current =
        now.symbols.values().stream().collect(Collectors.groupingBy(Linked.Declared::qualified));
    List<Diagnostic> found = new ArrayList<>();
    for (Linked.Declared symbol : old.symbols.values()) {
      String file = Objects.requireNonNull(old.files.get(symbol.key()));
      List<Linked.Declared> twins = current.getOrDefault(symbol.qualified(), List.of());
      if (!edited.contains(file)
          || symbol.kind() == NodeType.MODULE
          || twins.stream()
              .anyMatch(
                  twin ->
                      plain(twin.kind(), twin.signature())
                          .equals(plain(symbol.kind(), symbol.signature())))) {
        continue;
      }
      List<Usage> users =
          old.uses.getOrDefault(symbol.key(), List.of()).stream()
              .filter(use -> now.symbols.containsKey(use.source()) && use.source() != symbol.key())
              .toList();
      if (twins.isEmpty()) {
        List<Usage> left =
            users.stream()
                .filter(use -> !now.resolved.contains(use.source() + " " + symbol.name()))
                .flatMap(use -> stillThere(use, symbol.name(), now).stream())
                .distinct()
                .toList();
        Linked.Declared owner = old.symbols.get(symbol.owner());
        if (!left.isEmpty()
            && (owner == null
                || owner.kind() == NodeType.MODULE
                || current.containsKey(owner.qualified()))) {
          found.add(
              finding(
                  symbol,
                  Code.BROKEN_REFERENCE,
                  Severity.ERROR,
                  " is gone, and is still named",
                  new Location(left.getFirst().file(), left.getFirst().line()),
                  List.of(),
                  left,
                  now,
                  head));
        }
        continue;
      }
      Linked.Declared twin =
          twins.stream()
              .filter(each -> each.key() == symbol.key())
              .findFirst()
              .orElse(twins.getFirst());
      Location at = new Location(Objects.requireNonNull(now.files.get(twin.key())), twin.line());
      List<Usage> dependents =
          Stream.concat(
                  now.uses.getOrDefault(twin.key(), List.of()).stream()
                      .filter(use -> use.source() != twin.key()),
                  users.stream().filter(use -> !edited.contains(use.file())))
              .distinct()
              .sorted(Comparator.comparing(use -> edited.contains(use.file())))
              .toList();
      if (!dependents.isEmpty()) {
        List<Diagnostic.Place> details =
            List.of(
                new Diagnostic.Place(
                    file, symbol.line(), "was: " + Phrases.brief(symbol.signature(), 200)),
                new Diagnostic.Place(
                    at.file(), at.line(), "now: " + Phrases.brief(twin.signature(), 200)));
        found.add(
            finding(
                symbol,
                Code.DEFINITION_CHANGE,
                edited.contains(dependents.getFirst().file()) ? Severity.NOTE : Severity.WARNING,
                " has a new signature",
                at,
                details,
                dependents,
                now,
                head));
      }
    }
    return found;
  }

  /** Where a user of a symbol that is gone names it in the working tree, if it does. */
  private Optional<Usage> stillThere(Usage use, String name, Linking now) {
    Unit unit = after.get(use.file());
    if (!edited.contains(use.file()) || unit == null) {
      return Optional.of(use).filter(same -> unit != null);
    }
    Predicate<String> names =
        chain ->
            Chain.steps(chain).stream().map(Chain::name).anyMatch(name::equals)
                && !chain.startsWith(Chain.UNKNOWN);
    IntPredicate inside =
        scope ->
            scope == Unit.FILE
                ? use.kind() == EdgeKind.IMPORTS || use.kind() == EdgeKind.REEXPORTS
                : unit.declarations().get(scope).name().equals(now.name(use.source()));
    return Stream.concat(
            unit.imports().stream()
                .filter(
                    item ->
                        inside.test(item.scope())
                            && names.test(item.chain())
                            && !now.resolved.contains(use.source() + " " + name))
                .map(Unit.Import::line),
            unit.references().stream()
                .filter(
                    each ->
                        each.kind() == use.kind()
                            && inside.test(each.scope())
                            && names.test(each.chain())
                            && unit.imports().stream().noneMatch(item -> item.name().equals(name)))
                .map(Unit.Reference::line))
        .findFirst()
        .map(
            line ->
                new Usage(
                    use.source(), use.target(), use.kind(), use.file(), line, use.strength()));
  }

  private Diagnostic finding(
      Linked.Declared symbol,
      Code kind,
      Severity severity,
      String what,
      Location at,
      List<Diagnostic.Place> details,
      List<Usage> uses,
      Linking now,
      Snapshot head) {
    Function<Usage, String> user =
        use -> Objects.requireNonNull(now.symbols.get(use.source())).qualified();
    List<Diagnostic.Place> because = new ArrayList<>(details);
    Phrases.first(uses, PLACES)
        .forEach(
            use ->
                because.add(
                    new Diagnostic.Place(
                        use.file(),
                        use.line(),
                        user.apply(use) + " " + use.kind().label() + " it")));
    List<String> owners =
        uses.stream()
            .flatMap(use -> code.owners(use.file()).stream())
            .map(Phrases::owner)
            .distinct()
            .toList();
    String fingerprint =
        Digest.of(
                symbol.id(),
                details.stream()
                    .map(place -> place.text().replaceAll("\\s", ""))
                    .toList()
                    .toString())
            .substring(0, 12);
    return Diagnostic.at(
            at,
            kind,
            Code.SIGNATURE_CHANGE,
            severity,
            symbol.qualified() + what,
            severity == Severity.ERROR
                ? "restore it, or change what names it"
                : "see that each of these still fits")
        .explained(because)
        .in(
            symbol.qualified(),
            head.text(at.file()).lines().skip(at.line() - 1L).findFirst().orElse(null),
            uses.stream().map(user).distinct().toList())
        .as(
            severity,
            new Diagnostic.Change(List.of(symbol.qualified()), fingerprint, owners, null));
  }
}

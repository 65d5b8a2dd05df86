package grainline.code.link;

import grainline.code.unit.Chain;
import grainline.code.unit.Unit;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Links one file. */
final class FileLinker {
  private final Program program;
  private final Resolver resolver;
  private final String path;
  private final Unit unit;
  private final Set<Link> links = new LinkedHashSet<>();
  private final List<Linked.Alias> aliases = new ArrayList<>();
  private final Set<Linked.Loose> loose = new LinkedHashSet<>();

  private record Link(Symbol source, Symbol target, EdgeKind kind, int line, Strength strength) {}

  FileLinker(Program program, String path) {
    this.program = program;
    this.resolver = program.resolver;
    this.path = path;
    unit = Objects.requireNonNull(program.units.get(path));
  }

  Linked link(List<Sighting> seen) {
    Set<Symbol> symbols = new LinkedHashSet<>();
    for (int scope = Unit.FILE; scope < unit.declarations().size(); scope++) {
      symbols.add(program.symbol(path, scope));
    }
    symbols.removeIf(symbol -> symbol.id.isEmpty());
    symbols.forEach(this::overrides);
    unit.imports().forEach(this::imported);
    unit.bases().forEach(this::reference);
    unit.references().forEach(this::reference);
    refine(seen);
    return new Linked(
        symbols.stream().map(this::declared).toList(),
        links.stream()
            .map(
                link ->
                    new Linked.Use(
                        link.source().key,
                        link.target().key,
                        link.kind(),
                        link.line(),
                        link.strength()))
            .toList(),
        aliases,
        List.copyOf(loose),
        unit.data().stream()
            .map(use -> new Linked.Touch(program.symbol(path, use.scope()).shown().key, use))
            .toList());
  }

  private Linked.Declared declared(Symbol symbol) {
    Unit.Declaration own = symbol.declaration;
    if (own != null) {
      return new Linked.Declared(
          symbol.key,
          symbol.id,
          symbol.kind,
          symbol.name,
          symbol.qualified,
          Objects.requireNonNull(symbol.owner).shown().key,
          own.line(),
          symbol.lastLine,
          own.signature(),
          own.doc(),
          own.visibility());
    }
    int cut =
        symbol.qualified.contains("/")
            ? -1
            : symbol.qualified.lastIndexOf(symbol.language().separator());
    long owner =
        cut <= 0 || symbol.shared != null
            ? 0
            : program.module(symbol.language(), symbol.qualified.substring(0, cut)).key;
    return new Linked.Declared(
        symbol.key,
        symbol.id,
        NodeType.MODULE,
        symbol.name,
        symbol.qualified,
        owner,
        1,
        1,
        "",
        unit.header(),
        "");
  }

  private void add(
      Symbol source, @Nullable Symbol target, EdgeKind kind, int line, Strength strength) {
    if (target != null && !target.id.isEmpty()) {
      links.add(new Link(source.shown(), target, kind, line, strength));
    }
  }

  /** A method implements the one of its name that its trait or its type's supertypes have. */
  private void overrides(Symbol method) {
    Symbol type = method.scope;
    Unit.Declaration own = method.declaration;
    if (method.kind == NodeType.METHOD
        && type != null
        && own != null
        && !type.bases.isEmpty()
        && !(method.name.equals("new") && own.arity() >= 0)) {
      String step =
          method.name
              + (method.language().seesMembers()
                  ? Chain.ARITY + (own.arity() < 0 ? "" : String.valueOf(own.arity()))
                  : "");
      add(
          method,
          resolver.ofBases(type, step, Want.CALLABLE),
          EdgeKind.IMPLEMENTS,
          own.line(),
          Strength.DECLARED);
    }
  }

  private void imported(Unit.Import item) {
    Symbol scope = program.symbol(path, item.scope());
    for (Want want : List.of(Want.TYPE, Want.VALUE)) {
      Symbol target = resolver.scopes.follow(scope, item, item.chain(), want);
      if (target == null || target.id.isEmpty()) {
        continue;
      }
      String name = scope.qualified + scope.language().separator() + item.name();
      if (!name.equals(target.qualified)) {
        add(
            scope,
            target,
            item.exported() ? EdgeKind.REEXPORTS : EdgeKind.IMPORTS,
            item.line(),
            Strength.DECLARED);
        Linked.Alias alias = new Linked.Alias(name, target.key);
        if (item.exported() && !item.name().equals("*") && !aliases.contains(alias)) {
          aliases.add(alias);
        }
      }
    }
  }

  private void reference(Unit.Reference reference) {
    Symbol scope = program.symbol(path, reference.scope());
    String chain = reference.chain();
    Symbol target =
        resolver.resolve(
            scope, chain, reference.kind() == EdgeKind.CALLS ? Want.CALLABLE : Want.VALUE);
    List<Symbol> rivals = resolver.scopes.rivals;
    Symbol source = scope;
    while (reference.kind() == EdgeKind.HOLDS && !source.isType() && source.scope != null) {
      source = source.scope;
    }
    if (target == null) {
      String name = Chain.name(chain.substring(chain.lastIndexOf(' ') + 1));
      if (reference.kind() == EdgeKind.CALLS
          && resolver.lost
          && program.methodNames.contains(name)) {
        loose.add(new Linked.Loose(name, source.shown().key, reference.line()));
      }
    } else if (rivals.size() > 1 && rivals.contains(target)) {
      for (Symbol rival : rivals) {
        add(source, rival, reference.kind(), reference.line(), Strength.ASSUMED);
      }
    } else if (target.kind != NodeType.MODULE) {
      add(source, target, reference.kind(), reference.line(), Strength.DECLARED);
    }
  }

  /** What a compiler saw is proved. It replaces our reading of that name on that line. */
  private void refine(List<Sighting> seen) {
    Map<Integer, List<Link>> byLine = new HashMap<>();
    Map<Symbol, List<Link>> bySource = new HashMap<>();
    for (Link link : seen.isEmpty() ? List.<Link>of() : links) {
      byLine.computeIfAbsent(link.line(), line -> new ArrayList<>()).add(link);
      bySource.computeIfAbsent(link.source(), source -> new ArrayList<>()).add(link);
    }
    for (Sighting sighting : seen) {
      Symbol target = program.at(sighting.to());
      Place from = sighting.from();
      Symbol source = from == null ? enclosing(sighting.line()) : program.at(from);
      if (target == null || source == null) {
        continue;
      }
      List<Link> near =
          from == null
              ? byLine.getOrDefault(sighting.line(), List.of())
              : bySource.getOrDefault(source, List.of());
      List<Link> ours =
          near.stream()
              .filter(
                  link ->
                      link.target().equals(target)
                          && (sighting.kind() == null || link.kind() == sighting.kind()))
              .toList();
      near.stream()
          .filter(
              link ->
                  link.target().name.equals(target.name)
                      && (sighting.kind() == null || link.kind() == sighting.kind()))
          .forEach(links::remove);
      ours.forEach(link -> add(link.source(), target, link.kind(), link.line(), Strength.PROVED));
      boolean called =
          loose.remove(new Linked.Loose(target.name, source.shown().key, sighting.line()));
      if (ours.isEmpty()) {
        add(
            source,
            target,
            Objects.requireNonNullElse(sighting.kind(), called ? EdgeKind.CALLS : EdgeKind.USES),
            sighting.line(),
            Strength.PROVED);
      }
    }
  }

  private Symbol enclosing(int line) {
    for (int i = unit.declarations().size() - 1; i >= 0; i--) {
      Unit.Declaration declaration = unit.declarations().get(i);
      if (declaration.line() <= line && line <= declaration.lastLine()) {
        return program.symbol(path, i);
      }
    }
    return program.symbol(path, Unit.FILE);
  }
}

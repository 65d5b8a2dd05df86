package grainline.code.link;

import grainline.code.Languages;
import grainline.code.unit.Chain;
import grainline.code.unit.Language;
import grainline.code.unit.Layout;
import grainline.code.unit.Unit;
import grainline.graph.NodeType;
import grainline.io.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The symbols of all files, each with its one qualified name. For one thread, with a deep stack.
 */
public final class Program {
  /** What every symbol's id starts with. */
  public static final String SCHEME = "code:";

  final NavigableMap<String, Unit> units;
  final Resolver resolver = new Resolver(this);
  private final Map<Language, Layout> layouts = new HashMap<>();
  private final Map<Language, Map<String, Symbol>> modules = new HashMap<>();

  /** For each file its module, and then a symbol for each declaration. */
  private final Map<String, Symbol[]> byFile = new LinkedHashMap<>();

  private final Map<String, Symbol> byId = new HashMap<>();

  /** Modules that Rust offers to Python, and macros, which are found by their names alone. */
  final Map<String, Symbol> natives = new HashMap<>();

  final Map<String, List<Symbol>> macros = new HashMap<>();
  final Set<String> methodNames = new HashSet<>();

  public Program(NavigableMap<String, Unit> units, Snapshot files) {
    this.units = units;
    for (Language language : Languages.ALL) {
      NavigableMap<String, Unit> own = new TreeMap<>(units);
      own.keySet().removeIf(path -> !language.reads(path));
      if (!own.isEmpty()) {
        layouts.put(language, language.layout(own, files));
        own.forEach((path, unit) -> declare(language, path, unit));
      }
    }
    List<Symbol> all = byFile.values().stream().flatMap(Arrays::stream).toList();
    all.stream().filter(symbol -> symbol.kind == NodeType.IMPL).forEach(this::attach);
    resolver.forget();
    all.forEach(this::identify);
    offerToPython(all);
  }

  Layout layout(Symbol within) {
    return Objects.requireNonNull(layouts.get(within.language()));
  }

  /** The module of this name. One that has no file is made on the spot. */
  Symbol module(Language language, String name) {
    return modules
        .computeIfAbsent(language, key -> new HashMap<>())
        .computeIfAbsent(
            name,
            key -> {
              Symbol module = new Symbol(NodeType.MODULE, name, null, "", null);
              module.language = language;
              module.qualified = name;
              return module;
            });
  }

  /** The symbol of a scope of a file. */
  Symbol symbol(String path, int scope) {
    return Objects.requireNonNull(byFile.get(path))[scope + 1];
  }

  private void declare(Language language, String path, Unit unit) {
    Layout layout = Objects.requireNonNull(layouts.get(language));
    Map<String, Symbol> named = modules.computeIfAbsent(language, key -> new HashMap<>());
    String name = layout.module(path);
    int cut =
        Math.max(
            name.lastIndexOf('/') + 1,
            name.contains(language.separator()) && !name.contains("/")
                ? name.lastIndexOf(language.separator()) + language.separator().length()
                : 0);
    Symbol file = new Symbol(NodeType.MODULE, name.substring(cut), null, path, null);
    file.language = language;
    file.qualified = name;
    String shared = layout.shared(path);
    file.shared = shared == null ? null : module(language, shared);
    named.put(name, file);
    Symbol[] symbols = new Symbol[unit.declarations().size() + 1];
    symbols[0] = file;
    for (int i = 1; i < symbols.length; i++) {
      Unit.Declaration declaration = unit.declarations().get(i - 1);
      symbols[i] = declare(declaration, symbols[declaration.scope() + 1]);
      if (declaration.kind() == NodeType.MODULE) {
        named.putIfAbsent(qualified(symbols[i]), symbols[i]);
      }
    }
    unit.imports().forEach(item -> symbols[item.scope() + 1].add(item));
    unit.bases()
        .forEach(
            base -> symbols[base.scope() + 1].inherit(symbols[base.scope() + 1], base.chain()));
    byFile.put(path, symbols);
  }

  /** Overloads by signature alone, merged interfaces and the twins of two builds are one symbol. */
  private Symbol declare(Unit.Declaration declaration, Symbol scope) {
    for (Symbol twin :
        declaration.arity() < 0
                && !declaration.name().equals("new")
                && !declaration.name().equals("class")
            ? scope.members(declaration.name())
            : List.<Symbol>of()) {
      if (twin.kind == declaration.kind()
          && twin.kind != NodeType.MODULE
          && Objects.requireNonNull(twin.declaration).arity() < 0) {
        twin.lastLine =
            declaration.line() - twin.lastLine < 30 ? declaration.lastLine() : twin.lastLine;
        return twin;
      }
    }
    Symbol symbol =
        new Symbol(declaration.kind(), declaration.name(), scope, scope.path, declaration);
    if (symbol.kind != NodeType.IMPL) {
      scope.add(symbol.name, symbol);
    }
    if (scope.shared != null) {
      scope.shared.add(symbol.name, symbol);
    }
    if (symbol.kind == NodeType.MACRO) {
      macros.computeIfAbsent(symbol.name, name -> new ArrayList<>()).add(symbol);
    } else if (symbol.kind == NodeType.METHOD) {
      methodNames.add(symbol.name);
    }
    return symbol;
  }

  /** Gives an impl's members and trait to the type that it is for. */
  private void attach(Symbol impl) {
    Symbol type = resolver.valueOf(impl);
    for (int hops = 0; type != null && type.kind == NodeType.ALIAS && hops < 8; hops++) {
      Symbol aliased = resolver.valueOf(type);
      if (aliased == null || !aliased.isType()) {
        break;
      }
      type = aliased;
    }
    if (type == null || !type.isType() || type.kind == NodeType.IMPL) {
      return;
    }
    impl.owner = type;
    for (Map.Entry<Symbol, String> base : impl.bases) {
      type.inherit(base.getKey(), base.getValue());
    }
    Symbol[] symbols = Objects.requireNonNull(byFile.get(impl.path));
    for (Symbol member :
        new LinkedHashSet<>(
            Arrays.stream(symbols).filter(each -> impl.equals(each.scope)).toList())) {
      member.owner = type;
      type.add(member.name, member);
    }
  }

  private static String qualified(Symbol symbol) {
    Symbol owner = symbol.owner;
    if (owner == null || !symbol.qualified.isEmpty()) {
      return symbol.qualified;
    }
    String start = qualified(owner.shared != null ? owner.shared : owner);
    String name =
        symbol.kind == NodeType.IMPL
            ? "<" + symbol.name.replace("_for_", " for ") + ">"
            : symbol.name;
    symbol.qualified =
        symbol.shown().equals(symbol)
            ? (start.isEmpty() ? "" : start + symbol.language().separator()) + name
            : start;
    return symbol.qualified;
  }

  private void identify(Symbol symbol) {
    if (!symbol.id.isEmpty() || !symbol.shown().equals(symbol)) {
      return;
    }
    String plain =
        SCHEME
            + qualified(symbol)
            + (symbol.kind == NodeType.FUNCTION || symbol.kind == NodeType.METHOD ? "()" : "");
    symbol.id = plain;
    for (int twin = 2; byId.putIfAbsent(symbol.id, symbol) != null; twin++) {
      symbol.id = plain + "~" + twin;
    }
    symbol.key = key(symbol.id);
  }

  /** The 64-bit FNV-1a hash of an id, by which the store knows it. */
  public static long key(String id) {
    long hash = 0xcbf29ce484222325L;
    for (int i = 0; i < id.length(); i++) {
      hash = (hash ^ id.charAt(i)) * 0x100000001b3L;
    }
    return hash;
  }

  /** A crate's PyO3 module offers all that the crate marks for Python. */
  private void offerToPython(List<Symbol> all) {
    List<Symbol> marked =
        all.stream()
            .filter(symbol -> symbol.declaration != null && !symbol.declaration.foreign().isEmpty())
            .distinct()
            .toList();
    for (Symbol symbol : marked) {
      String name = Objects.requireNonNull(symbol.declaration).foreign();
      if (name.charAt(0) == Chain.MODULE) {
        Symbol module = module(symbol.language(), name);
        natives.putIfAbsent(name.substring(Math.max(1, name.lastIndexOf('.') + 1)), module);
        marked.stream()
            .filter(
                item ->
                    item.owner != null
                        && !item.owner.isType()
                        && layout(item)
                            .product(item.path)
                            .equals(layout(symbol).product(symbol.path)))
            .forEach(item -> module.add(Objects.requireNonNull(item.declaration).foreign(), item));
      } else if (symbol.owner != null && symbol.owner.isType() && !name.equals(symbol.name)) {
        symbol.owner.add(name, symbol);
      }
    }
  }

  /**
   * The symbol that is declared at or just after a place, or has the qualified name that it gives.
   */
  @Nullable Symbol at(Place place) {
    if (place.path().isEmpty()) {
      return byId.get(SCHEME + place.name());
    }
    Unit unit = units.get(place.path());
    Symbol nearest = null;
    int distance = 4;
    for (int i = 0; unit != null && i < unit.declarations().size(); i++) {
      Unit.Declaration declaration = unit.declarations().get(i);
      if (Math.abs(declaration.line() - place.line()) < distance
          && declaration.name().equals(place.name())) {
        distance = Math.abs(declaration.line() - place.line());
        nearest = symbol(place.path(), i);
      }
    }
    return nearest;
  }

  /** One file's symbols and edges, refined by what a compiler saw in it. */
  public Linked link(String path, List<Sighting> seen) {
    return new FileLinker(this, path).link(seen);
  }
}

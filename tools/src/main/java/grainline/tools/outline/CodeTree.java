package grainline.tools.outline;

import grainline.code.link.Program;
import grainline.code.unit.Paths;
import grainline.core.Location;
import grainline.workspace.code.CodeSymbol;
import grainline.workspace.symbols.Codebase;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Code by where it is written: folders, files, and the symbols in each. */
final class CodeTree implements Containment {
  private static final String SCHEME = "file:";

  private final Codebase code;
  private final Map<String, List<CodeSymbol>> byFile = new HashMap<>();
  private @Nullable TreeSet<String> files;

  CodeTree(Codebase code) {
    this.code = code;
  }

  private NavigableSet<String> files() {
    if (files == null) {
      files = new TreeSet<>(code.exists() ? code.graph().files() : List.of());
    }
    return files;
  }

  private Set<String> under(String folder) {
    return files().subSet(folder, folder + Character.MAX_VALUE);
  }

  @Override
  public List<Entry> tops() {
    return files().isEmpty()
        ? List.of()
        : List.of(new Entry(SCHEME + "./", "Code", "folder", null));
  }

  @Override
  public Optional<Entry> find(String name) {
    String path = name.replaceFirst("^" + SCHEME, "").replaceFirst("^\\./|^\\.$", "");
    String folder = path.isEmpty() || path.endsWith("/") ? path : path + "/";
    if (files().contains(path) || !under(folder).isEmpty()) {
      return Optional.of(
          files().contains(path)
              ? place(path)
              : folder.isEmpty() ? tops().getFirst() : place(folder));
    }
    return code.meant(name).map(CodeTree::entry);
  }

  private static Entry place(String path) {
    String name = path.substring(Paths.folder(path).length());
    return path.endsWith("/")
        ? new Entry(SCHEME + path, name.replace("/", ""), "folder", null)
        : new Entry(SCHEME + path, name, "file", new Location(path, 1));
  }

  private static Entry entry(CodeSymbol symbol) {
    return new Entry(
        symbol.id(),
        symbol.name(),
        symbol.kind().label(),
        new Location(symbol.file(), symbol.line()));
  }

  @Override
  public List<Entry> children(Entry parent) {
    if (parent.uri().startsWith(Program.SCHEME)) {
      return code.graph().members(Program.key(parent.uri())).stream().map(CodeTree::entry).toList();
    }
    String path = parent.uri().substring(SCHEME.length()).replaceFirst("^\\./", "");
    if (files().contains(path)) {
      List<CodeSymbol> all = byFile.computeIfAbsent(path, code.graph()::in);
      Set<Long> inner = all.stream().skip(1).map(CodeSymbol::key).collect(Collectors.toSet());
      return all.stream()
          .skip(1)
          .filter(symbol -> !inner.contains(symbol.owner()))
          .map(CodeTree::entry)
          .toList();
    }
    return under(path).stream()
        .map(
            file ->
                file.indexOf('/', path.length()) < 0
                    ? file
                    : file.substring(0, file.indexOf('/', path.length()) + 1))
        .distinct()
        .map(CodeTree::place)
        .toList();
  }
}

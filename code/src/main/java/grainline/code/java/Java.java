package grainline.code.java;

import grainline.code.unit.Language;
import grainline.code.unit.Layout;
import grainline.code.unit.Unit;
import grainline.io.snapshot.Snapshot;
import grainline.io.syntax.Grammar;
import java.util.HashSet;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.treesitter.TreeSitterJava;

/** The language Java. */
public final class Java implements Language {
  private static final class Loaded {
    static final Grammar GRAMMAR = new Grammar(TreeSitterJava::new);
  }

  @Override
  public String name() {
    return "Java";
  }

  @Override
  public boolean reads(String path) {
    return path.endsWith(".java");
  }

  @Override
  public boolean isManifest(String path) {
    return false;
  }

  @Override
  public Unit read(String path, String text) {
    return Loaded.GRAMMAR.parse(text, (root, errorLine) -> new JavaReader().read(root, errorLine));
  }

  @Override
  public Layout layout(NavigableMap<String, Unit> units, Snapshot files) {
    Set<String> packages = new HashSet<>();
    for (Unit unit : units.values()) {
      for (String name = unit.namespace(); !name.isEmpty() && packages.add(name); ) {
        name = name.substring(0, Math.max(0, name.lastIndexOf('.')));
      }
    }
    return new Packages(units, packages);
  }

  @Override
  public boolean seesMembers() {
    return true;
  }

  @Override
  public boolean qualifiesInline() {
    return true;
  }

  /** A file is only a scope for its imports, so it goes by its path. */
  private record Packages(NavigableMap<String, Unit> units, Set<String> names) implements Layout {
    @Override
    public String module(String path) {
      return path;
    }

    @Override
    public @Nullable String find(String written, String path, String module) {
      return names.contains(written) ? written : null;
    }

    @Override
    public @Nullable String child(String module, String name) {
      return find(module + "." + name, "", "");
    }

    @Override
    public String shared(String path) {
      return Objects.requireNonNull(units.get(path)).namespace();
    }
  }
}

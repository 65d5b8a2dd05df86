package grainline.code.rust;

import grainline.code.unit.Language;
import grainline.code.unit.Layout;
import grainline.code.unit.Unit;
import grainline.io.snapshot.Snapshot;
import grainline.io.syntax.Grammar;
import java.util.NavigableMap;
import java.util.Set;
import org.treesitter.TreeSitterRust;

/** The language Rust. */
public final class Rust implements Language {
  private static final Set<String> PASSING =
      Set.of(
          "unwrap",
          "expect",
          "clone",
          "cloned",
          "as_ref",
          "as_mut",
          "as_deref",
          "borrow",
          "borrow_mut",
          "read",
          "write",
          "lock",
          "upgradable_read",
          "blocking_read",
          "blocking_write",
          "to_owned",
          "deref",
          "ok_or",
          "ok_or_else",
          "map_err",
          "ok",
          "unwrap_or_default",
          "unwrap_or",
          "unwrap_or_else",
          "default");

  private static final class Loaded {
    static final Grammar GRAMMAR = new Grammar(TreeSitterRust::new);
  }

  @Override
  public String name() {
    return "Rust";
  }

  @Override
  public boolean reads(String path) {
    return path.endsWith(".rs");
  }

  @Override
  public boolean isManifest(String path) {
    return path.equals("Cargo.toml") || path.endsWith("/Cargo.toml");
  }

  @Override
  public Unit read(String path, String text) {
    return Loaded.GRAMMAR.parse(text, (root, errorLine) -> new RustItems().read(root, errorLine));
  }

  @Override
  public Layout layout(NavigableMap<String, Unit> units, Snapshot files) {
    return new Crates(
        units,
        files.files().stream()
            .filter(this::isManifest)
            .map(path -> Manifest.read(path, files))
            .toList());
  }

  @Override
  public String separator() {
    return "::";
  }

  @Override
  public boolean qualifiesInline() {
    return true;
  }

  @Override
  public boolean passesThrough(String method) {
    return PASSING.contains(method);
  }

  @Override
  public boolean modulesNest() {
    return false;
  }

  @Override
  public boolean offersImports() {
    return true;
  }
}

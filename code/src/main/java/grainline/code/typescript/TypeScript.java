package grainline.code.typescript;

import grainline.code.unit.Language;
import grainline.code.unit.Layout;
import grainline.code.unit.Unit;
import grainline.io.snapshot.Snapshot;
import grainline.io.syntax.Grammar;
import java.util.NavigableMap;
import java.util.regex.Matcher;
import org.treesitter.TreeSitterTsx;
import org.treesitter.TreeSitterTypescript;

/** The language TypeScript, with TSX. */
public final class TypeScript implements Language {
  private static final class Plain {
    static final Grammar GRAMMAR = new Grammar(TreeSitterTypescript::new);
  }

  private static final class Tsx {
    static final Grammar GRAMMAR = new Grammar(TreeSitterTsx::new);
  }

  @Override
  public String name() {
    return "TypeScript";
  }

  @Override
  public boolean reads(String path) {
    return path.endsWith(".ts")
        || path.endsWith(".tsx")
        || path.endsWith(".mts")
        || path.endsWith(".cts");
  }

  @Override
  public boolean isManifest(String path) {
    return path.endsWith("package.json") || path.endsWith("tsconfig.json");
  }

  @Override
  public Unit read(String path, String text) {
    // The grammar does not know variance annotations, and loses the whole declaration to one.
    Matcher variance = TypeScriptReader.VARIANCE.matcher(text);
    String plain =
        text.contains("out ") || text.contains("<in ")
            ? variance.replaceAll(found -> found.group(1) + " ".repeat(found.group(2).length()))
            : text;
    return (path.endsWith(".tsx") ? Tsx.GRAMMAR : Plain.GRAMMAR)
        .parse(plain, (root, errorLine) -> new TypeScriptReader().read(root, errorLine));
  }

  @Override
  public Layout layout(NavigableMap<String, Unit> units, Snapshot files) {
    return new Specifiers(
        units.keySet(), files.files().stream().filter(this::isManifest).toList(), files);
  }
}

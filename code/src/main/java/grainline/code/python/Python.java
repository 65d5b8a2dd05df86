package grainline.code.python;

import grainline.code.unit.Language;
import grainline.code.unit.Layout;
import grainline.code.unit.Paths;
import grainline.code.unit.Unit;
import grainline.io.snapshot.Snapshot;
import grainline.io.syntax.Grammar;
import java.util.NavigableMap;
import java.util.Set;
import java.util.stream.Collectors;
import org.treesitter.TreeSitterPython;

/** The language Python. */
public final class Python implements Language {
  private static final Set<String> MANIFESTS = Set.of("pyproject.toml", "setup.py", "setup.cfg");

  private static final class Loaded {
    static final Grammar GRAMMAR = new Grammar(TreeSitterPython::new);
  }

  @Override
  public String name() {
    return "Python";
  }

  @Override
  public boolean reads(String path) {
    return path.endsWith(".py");
  }

  @Override
  public boolean isManifest(String path) {
    return MANIFESTS.contains(path.substring(path.lastIndexOf('/') + 1));
  }

  @Override
  public Unit read(String path, String text) {
    return Loaded.GRAMMAR.parse(
        text,
        (root, errorLine) -> new PythonReader(path.endsWith("__init__.py")).read(root, errorLine));
  }

  @Override
  public Layout layout(NavigableMap<String, Unit> units, Snapshot files) {
    return new Packages(
        units.keySet(),
        files.files().stream()
            .filter(this::isManifest)
            .map(Paths::folder)
            .collect(Collectors.toSet()));
  }

  @Override
  public boolean runsClassBodies() {
    return true;
  }

  @Override
  public boolean offersImports() {
    return true;
  }
}

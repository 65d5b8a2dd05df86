package grainline.code.unit;

import grainline.io.snapshot.Snapshot;
import java.util.NavigableMap;

/** One programming language. Making one loads no grammar. Thread-safe. */
public interface Language {
  String name();

  boolean reads(String path);

  /** Whether a file says how modules are laid out, as a package's manifest does. */
  boolean isManifest(String path);

  /** Never throws for bad syntax. Needs a deep stack. */
  Unit read(String path, String text);

  /** Takes the units of this language by their paths. */
  Layout layout(NavigableMap<String, Unit> units, Snapshot files);

  /** What stands between the parts of a qualified name. */
  default String separator() {
    return ".";
  }

  /** Whether a method may name its type's members without saying whose they are. */
  default boolean seesMembers() {
    return false;
  }

  /** Whether a class's body is run like a function's, with its names in scope. Only Python's is. */
  default boolean runsClassBodies() {
    return false;
  }

  /** Whether a module sees the names of the one that it is written in. */
  default boolean modulesNest() {
    return true;
  }

  /** Whether any expression may start with a module's name, imported or not. */
  default boolean qualifiesInline() {
    return false;
  }

  /** Whether a call of this method gives the value back, as unwrapping or locking it does. */
  default boolean passesThrough(String method) {
    return false;
  }

  /** Whether a file's imports are members of its module, and not just those that it exports. */
  default boolean offersImports() {
    return false;
  }
}

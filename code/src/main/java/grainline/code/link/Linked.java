package grainline.code.link;

import grainline.code.unit.Unit;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import java.util.List;

/** One file's part of the code graph. Symbols are known by {@link Program#key}. */
public record Linked(
    List<Linked.Declared> symbols,
    List<Linked.Use> uses,
    List<Linked.Alias> aliases,
    List<Linked.Loose> loose,
    List<Linked.Touch> touches) {
  /** A symbol. {@code owner} is 0 if nothing holds it. */
  public record Declared(
      long key,
      String id,
      NodeType kind,
      String name,
      String qualified,
      long owner,
      int line,
      int lastLine,
      String signature,
      String doc,
      String visibility) {}

  /** {@code source} depends on {@code target}. */
  public record Use(long source, long target, EdgeKind kind, int line, Strength strength) {}

  /** A further qualified name that a re-export gives a symbol. */
  public record Alias(String name, long target) {}

  /** A call of a method on a value whose type is not known. */
  public record Loose(String name, long source, int line) {}

  /** SQL or a table's name in a symbol. */
  public record Touch(long source, Unit.DataUse use) {}
}

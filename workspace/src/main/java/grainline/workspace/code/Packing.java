package grainline.workspace.code;

import grainline.code.link.Linked;
import grainline.code.link.Program;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Keeps all uses of one symbol in one file as one value, since a row for each is slow to write. */
final class Packing {
  private static final int WIDTH = Long.BYTES + Integer.BYTES + 2;
  private static final List<EdgeKind> KINDS = List.of(EdgeKind.values());
  private static final List<Strength> STRENGTHS = List.of(Strength.values());

  private Packing() {}

  /** What the codes of the relations and strengths stand for, for those who read the file. */
  static Map<String, String> legend() {
    return Map.of("kinds", names(KINDS), "strengths", names(STRENGTHS));
  }

  private static String names(List<? extends Enum<?>> constants) {
    return constants.stream().map(Enum::name).collect(Collectors.joining(" "));
  }

  /** What stands for every method of a name. */
  static long looseKey(String name) {
    return Program.key("any " + name);
  }

  static byte[] pack(List<Linked.Use> uses) {
    ByteBuffer bytes = ByteBuffer.allocate(uses.size() * WIDTH);
    for (Linked.Use use : uses) {
      bytes
          .putLong(use.source())
          .putInt(use.line())
          .put((byte) KINDS.indexOf(use.kind()))
          .put((byte) STRENGTHS.indexOf(use.strength()));
    }
    return bytes.array();
  }

  static List<Usage> unpack(byte[] packed, long target, String file) {
    List<Usage> uses = new ArrayList<>();
    for (ByteBuffer bytes = ByteBuffer.wrap(packed); bytes.hasRemaining(); ) {
      long source = bytes.getLong();
      int line = bytes.getInt();
      uses.add(
          new Usage(
              source, target, KINDS.get(bytes.get()), file, line, STRENGTHS.get(bytes.get())));
    }
    return uses;
  }
}

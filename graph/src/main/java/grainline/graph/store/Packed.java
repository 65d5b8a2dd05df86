package grainline.graph.store;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;

/** Several strings in one, each after its length. */
public final class Packed {
  private Packed() {}

  public static String pack(List<String> pieces) {
    StringBuilder packed = new StringBuilder();
    for (String piece : pieces) {
      packed.append(piece.length()).append(':').append(piece);
    }
    return packed.toString();
  }

  /** A JSON array, as SQLite's {@code json_each} takes it. */
  static String json(Collection<String> pieces) {
    StringBuilder json = new StringBuilder("[");
    for (String piece : pieces) {
      json.append(json.length() == 1 ? "\"" : ",\"");
      for (int i = 0; i < piece.length(); i++) {
        char c = piece.charAt(i);
        if (c < ' ' || c == '"' || c == '\\') {
          json.append("\\u").append(HexFormat.of().toHexDigits(c));
        } else {
          json.append(c);
        }
      }
      json.append('"');
    }
    return json.append(']').toString();
  }

  public static List<String> unpack(String packed) {
    List<String> pieces = new ArrayList<>();
    int at = 0;
    while (at < packed.length()) {
      int colon = packed.indexOf(':', at);
      at = colon + 1 + Integer.parseInt(packed, at, colon, 10);
      pieces.add(packed.substring(colon + 1, at));
    }
    return pieces;
  }
}

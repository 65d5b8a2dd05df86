package grainline.io.syntax;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.treesitter.TSInputEncoding;
import org.treesitter.TSLanguage;
import org.treesitter.TSNode;
import org.treesitter.TSParser;
import org.treesitter.TSTree;
import org.treesitter.TSTreeCursor;

/** One tree-sitter grammar. Thread-safe. */
public final class Grammar {
  private static final String PUNCTUATION = "(){}[];,.:=<>&|!+-?%^~*";
  private static final int CHUNK = 1 << 16;
  // Each accessor of a node is a native call that costs more than parsing it did. The start is in
  // the node itself, as it is in tree-sitter's C struct.
  private static final VarHandle START = handle("context0");
  private static final VarHandle ROW = handle("context1");

  private final TSLanguage language;
  private final String dropped;
  private final String[] kinds;
  private final String[] roles;

  /** A grammar whose trees have no nodes for punctuation. */
  public Grammar(Supplier<TSLanguage> loader) {
    this(loader, PUNCTUATION);
  }

  /** A grammar whose trees have a node for every token. */
  public static Grammar withPunctuation(Supplier<TSLanguage> loader) {
    return new Grammar(loader, "");
  }

  private Grammar(Supplier<TSLanguage> loader, String dropped) {
    this.dropped = dropped;
    language = loader.get();
    kinds = new String[language.symbolCount()];
    Arrays.setAll(kinds, id -> language.symbolName(id).intern());
    roles = new String[language.fieldCount() + 1];
    Arrays.setAll(roles, id -> id == 0 ? "" : language.fieldNameForId(id).intern());
  }

  private static VarHandle handle(String field) {
    try {
      return MethodHandles.privateLookupIn(TSNode.class, MethodHandles.lookup())
          .findVarHandle(TSNode.class, field, int.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(
          "This version of the tree-sitter binding lays out its nodes differently", e);
    }
  }

  /** Gives the reader a file's tree, and the line of its first syntax error or 0. */
  public <T> T parse(String text, BiFunction<Syntax, Integer, T> reader) {
    byte[] source = text.getBytes(StandardCharsets.UTF_8);
    try (TSParser parser = new TSParser()) {
      parser.setLanguage(language);
      try (TSTree tree =
          parser.parse(
              new byte[Math.clamp(source.length, 16, CHUNK)],
              null,
              (buffer, offset, position) -> fill(buffer, source, offset),
              TSInputEncoding.TSInputEncodingUTF8)) {
        return reader.apply(copy(tree.getRootNode(), source), firstError(tree.getRootNode()));
      }
    }
  }

  private static int fill(byte[] buffer, byte[] source, int offset) {
    int count = Math.clamp(source.length - (long) offset, 0, buffer.length);
    System.arraycopy(source, Math.min(offset, source.length), buffer, 0, count);
    return count;
  }

  private static int firstError(TSNode node) {
    if (!node.hasError()) {
      return 0;
    }
    for (int i = 0; i < node.getChildCount() && !node.isError(); i++) {
      int line = firstError(node.getChild(i));
      if (line > 0) {
        return line;
      }
    }
    return (int) ROW.get(node) + 1;
  }

  private Syntax copy(TSNode top, byte[] source) {
    Syntax root = new Syntax("", "", 0, 1, top, source);
    try (TSTreeCursor cursor = new TSTreeCursor(top)) {
      if (cursor.gotoFirstChild()) {
        copyChildren(cursor, root, source);
      }
    }
    return root;
  }

  private void copyChildren(TSTreeCursor cursor, Syntax parent, byte[] source) {
    do {
      TSNode node = cursor.currentNode();
      int start = (int) START.get(node);
      int role = cursor.currentFieldId();
      boolean inner = cursor.gotoFirstChild();
      if (inner || (start < source.length && dropped.indexOf(source[start]) < 0)) {
        int symbol = node.getSymbol();
        Syntax child =
            new Syntax(
                symbol < kinds.length ? kinds[symbol] : "ERROR",
                roles[role],
                start,
                (int) ROW.get(node) + 1,
                node,
                source);
        parent.add(child);
        if (inner) {
          copyChildren(cursor, child, source);
          cursor.gotoParent();
        }
      }
    } while (cursor.gotoNextSibling());
  }
}

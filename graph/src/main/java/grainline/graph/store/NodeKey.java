package grainline.graph.store;

import grainline.graph.Node;
import grainline.graph.NodeType;
import java.util.List;

/**
 * A node's key in the store: a serial number, and below it what search needs to guess the node's
 * rank. The word index gives only keys, so thousands of matches are ranked without reading a node.
 */
public final class NodeKey {
  /** The bits of a hash of a name's words. */
  public static final int HASH_BITS = 10;

  private static final int HASH = (1 << HASH_BITS) - 1;
  private static final int OWN_NAME = HASH_BITS;
  private static final int WORDS = 2 * HASH_BITS;
  private static final int MAX_WORDS = 15;
  private static final long INSTALLED = 1L << (WORDS + 4);
  private static final long DOCUMENTED = INSTALLED << 1;
  private static final long DOTTED = DOCUMENTED << 1;
  private static final int TYPE = WORDS + 7;
  private static final int SERIAL = TYPE + 6;
  private static final NodeType[] TYPES = NodeType.values();

  private NodeKey() {}

  /** {@code own} is a column's bare name, or else the node's name. */
  @SuppressWarnings("EnumOrdinal") // Another build writes the store anew.
  static long of(long serial, Node node, String own, boolean installed) {
    List<String> words = Words.of(own);
    return serial << SERIAL
        | (long) node.type().ordinal() << TYPE
        | (node.name().contains(".") ? DOTTED : 0)
        | (node.description().isEmpty() ? 0 : DOCUMENTED)
        | (installed ? INSTALLED : 0)
        | (long) Math.min(MAX_WORDS, words.size()) << WORDS
        | (long) hash(words) << OWN_NAME
        | hash(Words.of(node.name()));
  }

  static long serial(long key) {
    return key >>> SERIAL;
  }

  /** Whether so many serial numbers are used up that the store should start again. */
  static boolean isLate(long key) {
    return key > Long.MAX_VALUE / 2;
  }

  public static int hash(List<String> words) {
    return (words.hashCode() * 0x9E3779B9) >>> (Integer.SIZE - HASH_BITS);
  }

  public static NodeType type(long key) {
    return TYPES[(int) (key >>> TYPE) & 63];
  }

  public static boolean isInstalled(long key) {
    return (key & INSTALLED) != 0;
  }

  public static boolean isDocumented(long key) {
    return (key & DOCUMENTED) != 0;
  }

  public static boolean hasDottedName(long key) {
    return (key & DOTTED) != 0;
  }

  /** Its own name has at least so many words. */
  public static int words(long key) {
    return (int) (key >>> WORDS) & MAX_WORDS;
  }

  /** The hash of the words of its whole name. */
  public static int nameHash(long key) {
    return (int) key & HASH;
  }

  /** False if neither its own name nor its whole name has the words with this hash. */
  public static boolean mayBeNamed(long key, int hash) {
    return nameHash(key) == hash || ((key >>> OWN_NAME) & HASH) == hash;
  }
}

package grainline.documents.store;

import java.nio.charset.StandardCharsets;

/**
 * The URIs of the library. {@code doc:/} is the library, {@code doc:/manuals/} a folder, {@code
 * doc:/manuals/engine.md} a document and {@code doc:/manuals/engine.md#coils/removal} a section.
 * Another root starts with one {@code @} for each {@code ../} of its path, or with {@code ~} if it
 * is cloned.
 */
public final class Uris {
  public static final String LIBRARY = "doc:/";

  /** The folder that holds the roots which were given by URL. */
  public static final String CLONED = ".grainline/roots/";

  private Uris() {}

  /** The URI of a path in the workspace. Only what would split or end a URI is escaped. */
  public static String of(String path) {
    String rest = path.replace("%", "%25").replace("#", "%23").replace(" ", "%20");
    if (rest.startsWith("@") || rest.startsWith("~")) {
      return LIBRARY + (rest.startsWith("@") ? "%40" : "%7E") + rest.substring(1);
    }
    int up = 0;
    while (rest.startsWith("../", 3 * up)) {
      up++;
    }
    return LIBRARY
        + (rest.startsWith(CLONED)
            ? "~" + rest.substring(CLONED.length())
            : "@".repeat(up) + rest.substring(3 * up));
  }

  /** The path of the document or folder that a URI lies in. */
  public static String path(String uri) {
    String rest = document(uri).substring(LIBRARY.length());
    int up = 0;
    while (rest.startsWith("@", up)) {
      up++;
    }
    return decode(
        rest.startsWith("~") ? CLONED + rest.substring(1) : "../".repeat(up) + rest.substring(up));
  }

  /** The URI without its section. */
  public static String document(String uri) {
    int mark = uri.indexOf('#');
    return mark < 0 ? uri : uri.substring(0, mark);
  }

  /** The URI of the folder that holds a document or folder. */
  public static String folder(String uri) {
    String whole = document(uri);
    return whole.substring(0, whole.lastIndexOf('/', whole.length() - 2) + 1);
  }

  /** Whether a URI is this other one or lies inside it. */
  public static boolean isWithin(String uri, String outer) {
    return uri.equals(outer)
        || uri.startsWith(outer.endsWith("/") ? outer : outer + (outer.contains("#") ? "/" : "#"));
  }

  /** Undoes percent escapes. Text with a stray percent sign stays as it is. */
  public static String decode(String text) {
    try {
      return text.indexOf('%') < 0
          ? text
          : java.net.URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException e) {
      return text;
    }
  }
}

package grainline.documents.index;

import grainline.documents.read.Format;
import grainline.documents.store.Library;
import grainline.documents.store.Place;
import grainline.documents.store.Uris;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The documents of a library by their paths, file names, aliases and titles, in any letter case.
 */
final class Titles {
  private static final List<String> ENDINGS =
      List.of("", ".md", ".mdx", ".html", "/README.md", "/index.md", "/index.html");

  private final Set<String> paths = new HashSet<>();
  private final Set<String> folders = new HashSet<>();
  private final Map<String, String> folded = new HashMap<>();
  private final Map<String, List<String>> byStem = new HashMap<>();
  private final Map<String, List<String>> byAlias = new HashMap<>();
  private final Map<String, List<String>> byTitle = new HashMap<>();

  Titles(Library library) {
    for (Place document : library.documents(Uris.LIBRARY)) {
      String path = Uris.path(document.uri());
      paths.add(path);
      folded.putIfAbsent(fold(path), path);
      put(byStem, stem(name(path)), path);
      put(byTitle, document.name(), path);
      String folder = Selection.folder(path);
      while (!folder.isEmpty() && folders.add(folder)) {
        folder = Selection.folder(folder.substring(0, folder.length() - 1));
      }
    }
    for (Map.Entry<String, String> alias : library.aliases()) {
      put(byAlias, alias(alias.getKey()), Uris.path(alias.getValue()));
    }
  }

  private static void put(Map<String, List<String>> map, String name, String path) {
    map.computeIfAbsent(fold(name), key -> new ArrayList<>(1)).add(path);
  }

  private static String alias(String written) {
    String name =
        written.startsWith("http") && written.contains("//") ? Sites.bare(written) : written;
    // GitHub numbers issues and pull requests together, and shows either under both addresses.
    return Sites.join("", name.replace("/pull/", "/issues/"));
  }

  /** macOS stores accents apart from their letters, and people type them together. */
  static String fold(String name) {
    return java.text.Normalizer.normalize(name, java.text.Normalizer.Form.NFC)
        .toLowerCase(Locale.ROOT);
  }

  static String name(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** The path without the ending of a document's format. */
  static String stem(String path) {
    return Format.of(path) == null || !path.contains(".")
        ? path
        : path.substring(0, path.lastIndexOf('.'));
  }

  boolean isFolder(String path) {
    return folders.contains(path + "/");
  }

  /**
   * The document at a path, which may lack its ending, end as its web page does, or be a folder.
   */
  @Nullable String at(String path) {
    if (paths.contains(path)) {
      return path;
    }
    for (String base : List.of(path, path.replaceFirst("(?:/index)?\\.html?$", ""))) {
      for (String ending : ENDINGS) {
        String whole = base.isEmpty() ? ending.replace("/", "") : base + ending;
        String found = paths.contains(whole) ? whole : folded.get(fold(whole));
        if (found != null) {
          return found;
        }
      }
    }
    return null;
  }

  List<String> aliased(String name) {
    return byAlias.getOrDefault(fold(alias(name)), List.of());
  }

  /** The documents whose path ends in this, with or without the ending of their format. */
  List<String> endingIn(String name) {
    for (String bare : List.of(name, stem(name))) {
      String tail = "/" + fold(bare);
      List<String> found =
          byStem.getOrDefault(fold(name(bare)), List.of()).stream()
              .filter(path -> ("/" + fold(stem(path))).endsWith(tail))
              .filter(path -> bare.equals(name) || fold(path).endsWith(fold(name(name))))
              .toList();
      if (!found.isEmpty()) {
        return found;
      }
    }
    return List.of();
  }

  List<String> titled(String name) {
    return byTitle.getOrDefault(fold(name), List.of());
  }

  /** Of several paths, the one that shares most folders with another, and then the shallowest. */
  static @Nullable String nearest(List<String> candidates, String from) {
    return candidates.stream()
        .min(
            Comparator.comparingInt((String path) -> -shared(path, from))
                .thenComparingLong(path -> path.chars().filter(c -> c == '/').count())
                .thenComparing(path -> Format.of(path) != Format.of(from))
                .thenComparing(path -> path))
        .orElse(null);
  }

  private static int shared(String one, String other) {
    int folders = 0;
    for (int i = 0;
        i < Math.min(one.length(), other.length()) && one.charAt(i) == other.charAt(i);
        i++) {
      folders += one.charAt(i) == '/' ? 1 : 0;
    }
    return folders;
  }
}

package grainline.documents.index;

import grainline.core.RelativePaths;
import grainline.documents.store.Uris;
import grainline.io.snapshot.Snapshot;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What GitBook's and MkDocs' settings say: where a site's pages lie, and in which order. */
final class Sites {
  private static final Pattern ROOT =
      Pattern.compile("(?m)^(?:docs_dir|root): *[\"']?([^\"'#\\n]+?)[\"']?\\s*$");
  private static final Pattern ADDRESS =
      Pattern.compile("(?m)^site_url: *[\"']?(https?://[^\"'\\s]+)");
  private static final Pattern REDIRECT =
      Pattern.compile("(?m)^ +[\"']?([\\w./-]+)[\"']?: +[\"']?([\\w./-]+\\.md)\\b");
  private static final Pattern LISTED =
      Pattern.compile("(?m)^ *- +(?:.*: +)?[\"']?([^\"':\\n]+?\\.md|[\\w./-]+/)[\"']?\\s*$");
  private static final Pattern SUMMARISED = Pattern.compile("\\]\\(<?([^)#>]+)");

  /** The folders that a link with a leading slash may start from, the innermost first. */
  final List<String> roots = new ArrayList<>();

  /** The web address of each site, without its scheme, and the folder of its pages. */
  final Map<String, String> addresses = new TreeMap<>();

  /** The folders that MkDocs publishes. */
  final List<String> published = new ArrayList<>();

  final Map<String, String> redirects = new HashMap<>();

  /** The paths that tables of contents list, in their order. */
  final List<String> order = new ArrayList<>();

  Sites(Snapshot files, Disk disk) {
    for (String path : files.files()) {
      if (isSettings(path) && disk.isInside(path)) {
        read(Selection.folder(path), path, text(files, path));
      }
    }
    disk.roots().forEach(root -> roots.add(root.prefix()));
    roots.sort(Comparator.comparingInt(String::length).reversed());
  }

  static boolean isSettings(String path) {
    return path.endsWith("mkdocs.yml")
        || path.endsWith("mkdocs.yaml")
        || path.endsWith(".gitbook.yaml")
        || path.endsWith("SUMMARY.md");
  }

  /** mkdocs.yml has Python tags that a YAML parser refuses, so these files are read by line. */
  private void read(String folder, String path, String text) {
    if (path.endsWith(".md")) {
      roots.add(folder);
      SUMMARISED
          .matcher(text)
          .results()
          .forEach(m -> order.add(join(folder, Uris.decode(m.group(1)))));
      return;
    }
    Matcher given = ROOT.matcher(text);
    String joined =
        join(folder, given.find() ? given.group(1) : path.contains("mkdocs.") ? "docs" : "");
    String root = joined.isEmpty() ? "" : joined + "/";
    roots.add(root);
    published.addAll(path.contains("mkdocs.") ? List.of(root) : List.of());
    ADDRESS.matcher(text).results().forEach(m -> addresses.put(bare(m.group(1)) + "/", root));
    REDIRECT
        .matcher(text)
        .results()
        .forEach(m -> redirects.put(join(root, m.group(1)), join(root, m.group(2))));
    LISTED.matcher(text).results().forEach(m -> order.add(join(root, m.group(1))));
  }

  /** A web address without its scheme, "www." and closing slash. */
  static String bare(String address) {
    String rest = address.substring(address.indexOf("//") + 2);
    rest = rest.startsWith("www.") ? rest.substring("www.".length()) : rest;
    return rest.endsWith("/") ? rest.substring(0, rest.length() - 1) : rest;
  }

  /** A path followed from a folder, with no dots but those that lead out of the workspace. */
  static String join(String folder, String path) {
    return RelativePaths.normalize(folder + path);
  }

  static String text(Snapshot files, String path) {
    try {
      return files.text(path);
    } catch (UncheckedIOException e) {
      return "";
    }
  }
}

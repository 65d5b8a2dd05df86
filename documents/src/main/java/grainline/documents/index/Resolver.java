package grainline.documents.index;

import grainline.documents.store.Library;
import grainline.documents.store.LibraryWriter.Target;
import grainline.documents.store.Link;
import grainline.documents.store.Page;
import grainline.documents.store.Uris;
import grainline.io.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds where a link leads. */
public final class Resolver {
  private static final Pattern SCHEME = Pattern.compile("([a-zA-Z][\\w+.-]+):(/*)");
  private static final Pattern SITE =
      Pattern.compile("[^/]+/(?:[^/]+/[^/]+/(?:-/)?(?:blob|tree)/[^/]+/)?");
  private static final Set<String> OWN_SCHEMES =
      Set.of("doc", "docs", "document", "kb", "wiki", "xref");
  private static final Set<String> OTHER_SCHEMES =
      Set.of(
          "mailto",
          "tel",
          "sms",
          "data",
          "javascript",
          "file",
          "ftp",
          "ssh",
          "git",
          "s3",
          "gs",
          "jdbc",
          "obsidian",
          "slack",
          "vscode",
          "zoommtg",
          "chrome",
          "about");
  private static final Target EXTERNAL = new Target(Link.State.EXTERNAL, "");
  private static final int VOTES = 3;
  private static final int KEPT_OPEN = 20_000;

  private final Library library;
  private final Snapshot files;
  private final Disk disk;
  private final Sites sites;
  private final Titles titles;
  private final Map<String, Anchors> anchors = new HashMap<>();
  private @Nullable Map<String, List<String>> filesByName;

  public Resolver(Library library, Snapshot files, Disk disk) {
    this.library = library;
    this.files = files;
    this.disk = disk;
    this.sites = new Sites(files, disk);
    this.titles = new Titles(library);
  }

  /** The paths that tables of contents list, in their order. */
  List<String> order() {
    return sites.order;
  }

  /**
   * Pages often link to each other by their published address. A host is the library's own if at
   * least half of the deep addresses on it are paths of documents. Gives the sites, as text.
   */
  String learnSites(List<String> addresses) {
    Map<String, Integer> asked = new HashMap<>();
    Map<List<String>, Integer> found = new HashMap<>();
    for (String address : addresses) {
      String bare = Sites.bare(address.replaceFirst("[?#].*", ""));
      Matcher site = SITE.matcher(bare);
      if (site.lookingAt() && bare.indexOf('/', site.end()) > 0) {
        asked.merge(site.group(), 1, Integer::sum);
        for (String root : new HashSet<>(sites.roots)) {
          if (page(Sites.join(root, Uris.decode(bare.substring(site.end())))) != null) {
            found.merge(List.of(site.group(), root), 1, Integer::sum);
          }
        }
      }
    }
    found.entrySet().stream()
        .filter(
            e ->
                e.getValue() >= VOTES
                    && 2 * e.getValue() >= asked.getOrDefault(e.getKey().getFirst(), 0))
        .map(Map.Entry::getKey)
        .sorted(Comparator.comparing(List::getLast))
        .forEach(site -> sites.addresses.putIfAbsent(site.getFirst(), site.getLast()));
    return sites.addresses.toString();
  }

  /** Where a link leads that is written in the place with this URI. */
  public Target resolve(String fromUri, Page.Style style, String written) {
    String from = Uris.path(fromUri);
    if (style == Page.Style.KEY) {
      List<String> tickets =
          titles.aliased(written).stream()
              .filter(
                  path ->
                      !written.startsWith("#")
                          || Selection.folder(path).equals(Selection.folder(from)))
              .toList();
      String ticket = Titles.nearest(tickets, from);
      return ticket == null ? new Target(Link.State.NO_LINK, "") : into(ticket, "", false);
    }
    int mark = written.indexOf('#');
    String name = (mark < 0 ? written : written.substring(0, mark)).strip();
    String fragment = mark < 0 ? "" : Uris.decode(written.substring(mark + 1)).strip();
    if (name.isEmpty()) {
      return into(from, fragment, false);
    }
    if (style == Page.Style.WIKI) {
      return wiki(name, fragment, from);
    }
    int query = name.indexOf('?');
    String bare = query < 0 ? name : name.substring(0, query);
    Matcher scheme = SCHEME.matcher(bare);
    if (bare.startsWith("//")
        || (bare.regionMatches(true, 0, "http", 0, 4) && bare.contains("://"))) {
      return web(bare, fragment, from);
    }
    if (scheme.lookingAt()) {
      String kind = scheme.group(1).toLowerCase(Locale.ROOT);
      return OTHER_SCHEMES.contains(kind)
          ? EXTERNAL
          : identified(kind, Uris.decode(bare.substring(scheme.end())), fragment, from);
    }
    // A template fills in such an address when the site is built.
    return written.contains("{{")
        ? EXTERNAL
        : path(Uris.decode(bare).replace('\\', '/'), fragment, from, style);
  }

  private Target web(String address, String fragment, String from) {
    String found = Titles.nearest(titles.aliased(Sites.bare(address)), from);
    if (found != null) {
      return new Target(Link.State.RESOLVED, into(found, fragment, false).to());
    }
    String bare = Uris.decode(Sites.bare(address)) + "/";
    for (Map.Entry<String, String> site : sites.addresses.entrySet()) {
      if (found == null && bare.startsWith(site.getKey())) {
        found = page(Sites.join(site.getValue(), bare.substring(site.getKey().length())));
      }
    }
    return found == null ? EXTERNAL : into(found, fragment, false);
  }

  private Target identified(String scheme, String id, String fragment, String from) {
    String name = Sites.join("", id);
    String found = Titles.nearest(titles.aliased(name), from);
    found = found == null && OWN_SCHEMES.contains(scheme) ? titles.at(name) : found;
    found = found == null ? Titles.nearest(titles.endingIn(name), from) : found;
    if (found != null) {
      return into(found, fragment, true);
    }
    return OWN_SCHEMES.contains(scheme) ? byFileName(name, from) : EXTERNAL;
  }

  private Target wiki(String name, String fragment, String from) {
    String path = Sites.join(name.startsWith(".") ? Selection.folder(from) : "", name);
    for (List<String> found :
        List.of(
            titles.endingIn(path),
            titles.aliased(name),
            titles.endingIn(path.replace(' ', '-')),
            titles.titled(name))) {
      String nearest = Titles.nearest(found, from);
      if (nearest != null) {
        return into(nearest, fragment, false);
      }
    }
    return byFileName(path, from);
  }

  /** An attachment, or a document that could not be read. */
  private Target byFileName(String name, String from) {
    for (String ending : List.of("", ".md", ".pdf", ".docx")) {
      String file = Titles.nearest(namesakes(name + ending), from);
      if (file != null) {
        return new Target(Link.State.FILE, file);
      }
    }
    return new Target(Link.State.BROKEN, "");
  }

  private Target path(String path, String fragment, String from, Page.Style style) {
    // A ticket lies in its export as in a folder, and its links start beside that file.
    String folder = Sites.join(Selection.folder(from), "");
    List<String> candidates = candidates(path, files.exists(folder) ? folder : from);
    for (String candidate : candidates) {
      String page = page(candidate);
      if (page != null) {
        return into(page, fragment, false);
      }
      if (titles.isFolder(candidate) && !candidate.endsWith("..")) {
        return new Target(Link.State.RESOLVED, Uris.of(candidate + "/"));
      }
      if (files.exists(candidate)
          || !files.filesUnder(candidate).isEmpty()
          || disk.hasHidden(candidate)) {
        return new Target(Link.State.FILE, candidate);
      }
    }
    String aliased = Titles.nearest(titles.aliased(path), from);
    if (aliased != null) {
      return into(aliased, fragment, false);
    }

    if (!path.startsWith(".") && (style == Page.Style.PATH_OR_NAME || isInVault(from))) {
      return wiki(path, fragment, from);
    }
    List<String> moved = namesakes(path);
    return (candidates.getFirst().startsWith("../") && moved.isEmpty())
            || path.matches("(?:www\\.|[^/]+@)[^/]+\\..*")
        ? EXTERNAL
        : new Target(Link.State.BROKEN, moved.size() == 1 ? moved.getFirst() : "");
  }

  private List<String> candidates(String path, String from) {
    List<String> candidates = new ArrayList<>();
    if (path.startsWith("/")) {
      sites.roots.stream()
          .filter(from::startsWith)
          .forEach(root -> candidates.add(Sites.join(root, path)));
      // A repository or a site may start in any folder above the page.
      for (int at = from.indexOf('/'); at >= 0; at = from.indexOf('/', at + 1)) {
        candidates.add(Sites.join(from.substring(0, at + 1), path));
      }
    } else {
      candidates.add(Sites.join(Selection.folder(from), path));
      // MkDocs publishes a page as a folder, and an address that it does not rewrite starts there.
      if (!path.endsWith(".md") && sites.published.stream().anyMatch(from::startsWith)) {
        candidates.add(Sites.join(Titles.stem(from) + "/", path));
      }
    }
    return candidates;
  }

  /** Obsidian finds a file by its name alone, in any kind of link. */
  private boolean isInVault(String from) {
    int at = -1;
    do {
      if (disk.hasHidden(from.substring(0, at + 1) + ".obsidian")) {
        return true;
      }
      at = from.indexOf('/', at + 1);
    } while (at >= 0);
    return false;
  }

  private @Nullable String page(String path) {
    String found = titles.at(path);
    String redirect = sites.redirects.get(path);
    return found == null && redirect != null ? titles.at(redirect) : found;
  }

  private List<String> namesakes(String path) {
    if (filesByName == null) {
      filesByName =
          files.files().stream()
              .collect(Collectors.groupingBy(file -> Titles.fold(Titles.name(file))));
    }
    return filesByName.getOrDefault(Titles.fold(Titles.name(path)), List.of());
  }

  private Target into(String path, String fragment, boolean isPath) {
    String uri = Uris.of(path);
    if (fragment.isEmpty() || path.isEmpty()) {
      return new Target(Link.State.RESOLVED, uri);
    }
    if (anchors.size() > KEPT_OPEN) {
      anchors.clear();
    }
    return anchors
        .computeIfAbsent(uri, key -> new Anchors(library.parts(key)))
        .find(fragment, isPath);
  }
}

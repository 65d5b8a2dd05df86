package grainline.documents.index;

import grainline.documents.read.Slugs;
import grainline.documents.store.LibraryWriter;
import grainline.documents.store.Link;
import grainline.documents.store.Place;
import grainline.graph.Property;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the section of one document that the part of a link after its '#' means. */
final class Anchors {
  private static final Pattern REPEAT = Pattern.compile("(.+)[-_](\\d{1,4})");
  private static final Pattern NO_SECTION = Pattern.compile("(?i)|top|readme|L\\d+(-L\\d+)?|:~:.*");

  private final Place document;
  private final Map<Long, Place> byKey = new HashMap<>();
  private final Map<String, Place> byUri = new HashMap<>();
  private final Map<String, Place> byAnchor = new HashMap<>();
  private final Map<String, List<Place>> byHeading = new HashMap<>();

  Anchors(List<Place> parts) {
    document = parts.getFirst();
    for (Place part : parts) {
      byKey.put(part.key(), part);
      byUri.put(part.uri(), part);
      part.anchors().forEach(anchor -> byAnchor.putIfAbsent(anchor.toLowerCase(Locale.ROOT), part));
      if (part.parent() != 0) {
        keys(part).forEach(key -> byHeading.computeIfAbsent(key, k -> new ArrayList<>()).add(part));
      }
    }
    keys(document).forEach(key -> byHeading.putIfAbsent(key, List.of(document)));
  }

  /** GitBook spells an ampersand out, and puts "id" before a digit. */
  private static Set<String> keys(Place place) {
    String name = place.name();
    String key = Slugs.key(name);
    return new HashSet<>(
        List.of(
            key,
            "id" + key,
            name.contains("&") ? Slugs.key(name.replace("&", "and")) : key,
            Slugs.key(Slugs.unnumbered(name))));
  }

  /**
   * {@code isPath} says that a bare heading is one at the top, if there are several of its name.
   */
  LibraryWriter.Target find(String fragment, boolean isPath) {
    Place found =
        isPath || fragment.contains("/") ? byUri.get(document.uri() + "#" + fragment) : null;
    found = found == null ? place(fragment) : found;
    if (found != null) {
      return new LibraryWriter.Target(Link.State.RESOLVED, found.uri());
    }
    boolean whole =
        NO_SECTION.matcher(fragment).matches() || document.get(Property.PARTLY_GENERATED);
    return new LibraryWriter.Target(
        whole ? Link.State.RESOLVED : Link.State.NO_SECTION, document.uri());
  }

  private @Nullable Place place(String written) {
    String fragment = written.replaceFirst("^(?:user-content-|nameddest=)", "");
    Place anchored = byAnchor.get(fragment.toLowerCase(Locale.ROOT));
    if (anchored != null || fragment.isEmpty()) {
      return anchored;
    }
    List<Place> headed = headed(fragment);
    if (!headed.isEmpty()) {
      return headed.getFirst();
    }
    Matcher repeat = REPEAT.matcher(fragment);
    if (repeat.matches()) {
      List<Place> repeats = headed(repeat.group(1));
      int earlier = Integer.parseInt(repeat.group(2));
      // A title is a heading too, and takes the anchor without a number.
      earlier -= earlier > 0 && keys(document).contains(Slugs.key(repeat.group(1))) ? 1 : 0;
      if (earlier < repeats.size()) {
        return repeats.get(earlier);
      }
    }
    List<String> steps = List.of(fragment.split(fragment.contains("#") ? "#" : "/", -1));
    List<Place> last = headed(steps.getLast());
    // A heading that has been moved to another level is still the only one of its name.
    return last.stream()
        .filter(place -> liesBelow(place, steps.subList(0, steps.size() - 1)))
        .findFirst()
        .orElse(last.size() == 1 ? last.getFirst() : null);
  }

  private List<Place> headed(String heading) {
    return byHeading.getOrDefault(Slugs.key(heading), List.of());
  }

  /** A heading path may leave out levels. */
  private boolean liesBelow(Place place, List<String> headings) {
    int left = headings.size();
    for (Place above = byKey.get(place.parent());
        above != null && left > 0;
        above = byKey.get(above.parent())) {
      left -= keys(above).contains(Slugs.key(headings.get(left - 1))) ? 1 : 0;
    }
    return left == 0;
  }
}

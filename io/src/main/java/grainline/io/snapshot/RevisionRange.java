package grainline.io.snapshot;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Two revisions to compare, each written as {@link Past} reads it. The notation is that of {@code
 * git diff}: {@code A..B}, {@code A...B} from their merge base, and {@code C^!} for one commit.
 */
public record RevisionRange(String base, String head) {
  private static final Pattern PART =
      Pattern.compile("([^=]*=)?\\s*(?:(.*?)(\\.\\.\\.?)(.*)|(.+)\\^!)");

  /** Empty if it names no range. Throws {@link GitException} if only some roots have one. */
  public static Optional<RevisionRange> parse(String written) {
    List<String> bases = new ArrayList<>();
    List<String> heads = new ArrayList<>();
    List<String> parts = List.of(written.split(",", -1));
    for (String part : parts) {
      Matcher found = PART.matcher(part.strip());
      if (found.matches()) {
        String root = found.group(1) == null ? "" : found.group(1);
        String commit = found.group(5);
        String head = commit != null ? commit : orHead(found.group(4));
        String base = commit != null ? commit + "^" : orHead(found.group(2));
        bases.add(root + ("...".equals(found.group(3)) ? base + "..." + head : base));
        heads.add(root + head);
      }
    }
    if (!heads.isEmpty() && heads.size() < parts.size()) {
      throw new GitException("Give a range for each root that is named, or for none.");
    }
    return heads.isEmpty()
        ? Optional.empty()
        : Optional.of(new RevisionRange(String.join(",", bases), String.join(",", heads)));
  }

  /** A range, or a commit taken as the range from its first parent. */
  public static RevisionRange of(String written) {
    List<String> ranges = new ArrayList<>();
    for (String part : written.split(",", -1)) {
      ranges.add(PART.matcher(part.strip()).matches() ? part : orHead(part.strip()) + "^!");
    }
    return parse(String.join(",", ranges))
        .orElseThrow(() -> new GitException("Name a commit, or a range such as main..feature."));
  }

  private static String orHead(String end) {
    return end.isEmpty() ? "HEAD" : end;
  }
}

package grainline.compiler.view;

import grainline.core.Location;
import grainline.io.snapshot.GitBlobs;
import grainline.io.snapshot.SharedVersions;
import grainline.io.snapshot.Snapshot;
import grainline.sources.dbt.DbtSource;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files whose content differs between two revisions. */
public final class ChangedFiles {
  private static final int MAX_REMEMBERED = 100_000;

  /** Whether two versions of a file are the same, which a server asks again after each edit. */
  private static final Map<List<String>, Boolean> SAME = new ConcurrentHashMap<>();

  private final RevisionView base;
  private final RevisionView head;
  private final Snapshot shared;
  private final Set<String> paths = new TreeSet<>();

  public ChangedFiles(RevisionView base, RevisionView head) {
    this.base = base;
    this.head = head;
    shared = new SharedVersions(base.files(), head.files());
    if (SAME.size() > MAX_REMEMBERED) {
      SAME.clear();
    }
    base.files().files().stream().filter(path -> !head.files().exists(path)).forEach(paths::add);
    paths.addAll(head.files().files().parallelStream().filter(this::differs).toList());
  }

  /** Git and the disk name a file's versions differently, and may end its lines differently. */
  private boolean differs(String path) {
    if (!base.files().exists(path)) {
      return true;
    }
    String old = shared.version(path);
    String now = head.files().version(path);
    return !old.equals(now)
        && !SAME.computeIfAbsent(
            List.of(path, old, now),
            versions ->
                old.equals(GitBlobs.id(path, head.files()))
                    || (DbtSource.isInput(path) && base.text(path).equals(head.text(path))));
  }

  public Set<String> paths() {
    return paths;
  }

  public boolean contains(String path) {
    return paths.contains(path);
  }

  /** Where a word was edited: its new line in the first of the files that has or had one. */
  public @Nullable Location locate(List<String> files, String word) {
    Pattern pattern = Pattern.compile(Pattern.quote(word).replace("_", "\\E[-_]\\Q"));
    for (String file : files.stream().filter(paths::contains).toList()) {
      Set<String> old = base.text(file).lines().collect(Collectors.toSet());
      List<String> lines = head.text(file).lines().toList();
      List<Integer> naming =
          IntStream.range(0, lines.size())
              .filter(at -> pattern.matcher(lines.get(at)).find())
              .boxed()
              .toList();
      if (!naming.isEmpty() || pattern.matcher(base.text(file)).find()) {
        return new Location(
            file,
            1
                + naming.stream()
                    .min(Comparator.comparing(at -> old.contains(lines.get(at))))
                    .orElse(0));
      }
    }
    return null;
  }

  /** Whether a text has one of these words, which are in lower case, in any case. */
  public static boolean names(String text, Set<String> words) {
    return !words.isEmpty() && words(text).anyMatch(words::contains);
  }

  public static Stream<String> words(String text) {
    return Stream.of(text.toLowerCase(Locale.ROOT).split("[^\\p{L}\\p{N}_]+", -1));
  }
}

package grainline.compiler;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.core.Location;
import grainline.io.json.JsonTree;
import grainline.io.snapshot.Snapshot;
import grainline.io.text.TextDecoder;
import grainline.io.yaml.YamlException;
import grainline.sources.BadFileException;
import grainline.sources.Cache;
import grainline.sources.FileKind;
import grainline.sources.LinkContext;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds and parses the files of BI tools and pipelines, and remembers what each last held. */
final class SourceFiles {
  private static final int START_BYTES = 64 << 10;

  private final Snapshot snapshot;
  private final Cache cache;
  private final List<Diagnostic> problems;
  private final Map<String, String> ages = new HashMap<>();
  private @Nullable Map<FileKind, List<String>> byKind;

  record Seen(String version, @Nullable FileKind kind) {}

  record Kinds(Map<String, Seen> files) {}

  /** The cache key of what a file last held, and when that was read. */
  record Last(String key, String time) {}

  SourceFiles(Snapshot snapshot, Cache cache, List<Diagnostic> problems) {
    this.snapshot = snapshot;
    this.cache = cache;
    this.problems = problems;
  }

  /** When the facts of a file that can no longer be read were read, or null. */
  @Nullable String age(String path) {
    return ages.get(path);
  }

  List<String> of(FileKind kind) {
    if (byKind == null) {
      byKind = sort();
    }
    return byKind.getOrDefault(kind, List.of());
  }

  private Map<FileKind, List<String>> sort() {
    List<String> paths =
        snapshot.files().stream()
            .filter(path -> FileKind.Form.of(path) != FileKind.Form.OTHER)
            .toList();
    if (paths.isEmpty()) {
      return Map.of();
    }
    // A commit's versions are not the working tree's, so each has a list of its own.
    String key = "kinds:" + paths.stream().allMatch(snapshot::isLive);
    Map<String, Seen> before = cache.get(key, Kinds.class).map(Kinds::files).orElse(Map.of());
    Map<String, Seen> now = new TreeMap<>();
    Map<FileKind, List<String>> sorted = new EnumMap<>(FileKind.class);
    for (String path : paths) {
      Seen seen = before.get(path);
      if (seen == null || !seen.version().equals(snapshot.version(path))) {
        seen =
            new Seen(
                snapshot.version(path),
                sniff(path, seen == null || !snapshot.isLive(path) ? null : seen.kind()));
      }
      now.put(path, seen);
      if (seen.kind() != null) {
        sorted.computeIfAbsent(seen.kind(), kind -> new ArrayList<>()).add(path);
      }
    }
    if (!now.equals(before)) {
      cache.put(key, new Kinds(now));
    }
    return sorted;
  }

  /** A JSON file that is damaged past recognition is taken to be what it was. */
  private @Nullable FileKind sniff(String path, @Nullable FileKind earlier) {
    FileKind.Form form = FileKind.Form.of(path);
    try (InputStream in = snapshot.open(path)) {
      String start =
          TextDecoder.decode(
              form == FileKind.Form.JSON ? in.readNBytes(START_BYTES) : in.readAllBytes());
      FileKind kind = FileKind.of(form, start).orElse(null);
      if (kind == null && earlier != null && form == FileKind.Form.JSON) {
        JsonTree.parse(snapshot.text(path));
      }
      return kind;
    } catch (IOException | UncheckedIOException e) {
      return earlier;
    }
  }

  <T extends Record> Optional<T> read(String path, Class<T> type, LinkContext.Parser<T> parser) {
    String lastKey = "last:" + Digest.of(type.getName(), path);
    String key = "parsed:" + Digest.of(type.getName(), path, snapshot.version(path));
    Optional<T> cached = cache.get(key, type);
    if (cached.isPresent()) {
      return cached;
    }
    int line = 1;
    String reason;
    try {
      T parsed = parser.parse(path);
      cache.put(key, parsed);
      if (snapshot.isLive(path)) {
        cache.put(lastKey, new Last(key, Instant.now().truncatedTo(ChronoUnit.SECONDS).toString()));
      }
      return Optional.of(parsed);
    } catch (YamlException e) {
      line = e.line();
      reason = e.reason();
    } catch (BadFileException e) {
      line = e.line();
      reason = String.valueOf(e.getMessage());
    } catch (EOFException e) {
      reason = "it ends too early";
    } catch (IOException e) {
      line = JsonTree.line(e);
      reason = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
    } catch (UncheckedIOException e) {
      reason = String.valueOf(e.getMessage());
    } catch (StackOverflowError e) {
      reason = "it is nested too deeply";
    }
    Optional<Last> last = snapshot.isLive(path) ? cache.get(lastKey, Last.class) : Optional.empty();
    Optional<T> earlier = last.flatMap(found -> cache.get(found.key(), type));
    String help = "Fix the file or export it again. Until then what it defines is unknown.";
    if (earlier.isPresent()) {
      String time = last.orElseThrow().time();
      ages.put(path, time);
      help =
          "Fix the file or export it again. Until then its facts are those read at " + time + ".";
    }
    problems.add(
        Diagnostic.problem(
            "", Code.UNREADABLE, new Location(path, line), "cannot be read: " + reason, help));
    return earlier;
  }
}

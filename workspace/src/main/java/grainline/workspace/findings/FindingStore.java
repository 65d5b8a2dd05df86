package grainline.workspace.findings;

import grainline.code.Ignored;
import grainline.core.Address;
import grainline.core.Digest;
import grainline.core.UsageException;
import grainline.io.file.AtomicFiles;
import grainline.io.text.TextDecoder;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The folder of findings, read beside one revision of the graph. For one thread. */
public final class FindingStore {
  public static final String FOLDER = "grainline-findings";
  private static final int LONGEST_ID = 200;

  /** A file lock is the whole process's, so threads take turns here first. */
  private static final Object WRITING = new Object();

  private final Context context;
  private final Index index;
  private final Path folder;
  private final Staleness staleness;

  private final List<String> unreadable = new ArrayList<>();

  public FindingStore(Context context, Index index) {
    this.context = context;
    this.index = index;
    folder = context.workspace().resolve(FOLDER);
    staleness = new Staleness(context, index);
  }

  public static boolean exists(Context context) {
    return Files.isDirectory(context.workspace().resolve(FOLDER));
  }

  private Map<Path, FindingFile> files() {
    Map<Path, FindingFile> files = new TreeMap<>();
    unreadable.clear();
    if (!Files.isDirectory(folder)) {
      return files;
    }
    try (Stream<Path> listed = Files.list(folder)) {
      for (Path path :
          listed
              .filter(each -> each.toString().endsWith(".md") && !each.endsWith("README.md"))
              .filter(this::isShown)
              .sorted()
              .toList()) {
        try {
          files.put(path, FindingFile.parse(TextDecoder.read(path)));
        } catch (IOException | IllegalArgumentException e) {
          unreadable.add(name(path) + " is left out: " + e.getMessage());
        }
      }
    } catch (IOException e) {
      throw new UsageException("Cannot read " + folder + ": " + e.getMessage());
    }
    return files;
  }

  /** A server also shows the findings that its callers record, which nobody has committed yet. */
  private boolean isShown(Path path) {
    return !context.indexed().isPublished()
        || index.files().exists(name(path))
        || (!context.isExporting()
            && !Files.isSymbolicLink(path)
            && !new Ignored(context.indexed().roots().present()).test(name(path)));
  }

  private static String name(Path path) {
    return FOLDER + "/" + path.getFileName();
  }

  /** The files that the last listing could not read, each with the reason. */
  public List<String> unreadable() {
    return List.copyOf(unreadable);
  }

  /** The findings that pass the test, newest first. */
  public List<SavedFinding> list(Predicate<SavedFinding> wanted) {
    List<SavedFinding> found = new ArrayList<>();
    files()
        .forEach(
            (path, file) -> {
              SavedFinding finding = file.finding(name(path));
              if (wanted.test(finding)) {
                found.add(finding.judged(staleness.isStale(file, finding)));
              }
            });
    found.sort(Comparator.comparing(SavedFinding::time).reversed());
    return found;
  }

  /** The findings whose subject or evidence is one of these nodes, or a column of one. */
  public List<SavedFinding> on(Collection<String> ids) {
    Set<String> nodes = ids.stream().map(id -> Address.of(id).node()).collect(Collectors.toSet());
    return list(
        finding ->
            finding.grounds().stream().anyMatch(id -> nodes.contains(Address.of(id).node())));
  }

  /** Adds the finding, or updates the one with its id, which must be about the same thing. */
  public SavedFinding save(Draft draft) {
    return store(draft, null, false);
  }

  /** The same for a finding whose id stands for a question, and whose subject may change. */
  public SavedFinding replace(Draft draft) {
    return store(draft, null, true);
  }

  /** An id that no finding on another subject has, as when a model and a metric share a name. */
  public String idFor(String prefix, String subject) {
    String plain = prefix + subject.replaceFirst("^\\w+:", "");
    return list(each -> each.id().equals(plain) && !each.subject().equals(subject)).isEmpty()
        ? plain
        : prefix + subject;
  }

  /** The hashes of what a finding was about, in the present algorithm; none if it has no such. */
  public List<String> meaning(SavedFinding finding) {
    return files().values().stream()
        .filter(file -> file.field("id").equals(finding.id()))
        .flatMap(file -> staleness.saved(file, finding).meaning().stream())
        .toList();
  }

  /** Saves a finding that was made elsewhere, when its subject had this meaning. */
  public void adopt(Draft draft, List<String> meaning) {
    store(draft, meaning, false);
  }

  private SavedFinding store(Draft draft, @Nullable List<String> given, boolean moves) {
    if (draft.id().isBlank()
        || draft.id().length() > LONGEST_ID
        || draft.id().chars().anyMatch(Character::isISOControl)
        || draft.title().isBlank()) {
      throw new UsageException(
          "A finding needs a title, and an id of one line and at most "
              + LONGEST_ID
              + " characters.");
    }
    synchronized (WRITING) {
      try (FileChannel lock =
          FileChannel.open(
              context.indexed().createStateFolder().resolve("findings.lock"),
              StandardOpenOption.CREATE,
              StandardOpenOption.WRITE)) {
        lock.lock();
        return write(draft, given, moves);
      } catch (IOException e) {
        throw new UsageException(
            "Cannot write to "
                + folder
                + ": "
                + e.getMessage()
                + ". The earlier findings are as they were.");
      }
    }
  }

  private SavedFinding write(Draft draft, @Nullable List<String> given, boolean moves)
      throws IOException {
    Map<Path, FindingFile> files = files();
    Path path =
        files.keySet().stream()
            .filter(each -> Objects.requireNonNull(files.get(each)).field("id").equals(draft.id()))
            .findFirst()
            .orElse(null);
    if (path == null) {
      path = folder.resolve(fileName(draft.id()));
      if (Files.exists(path)) {
        throw new UsageException(
            name(path)
                + " is in the way, and is no finding with this id. Fix or move it, or choose another id.");
      }
    }
    FindingFile old = files.getOrDefault(path, FindingFile.EMPTY);
    if (!moves && files.containsKey(path) && !old.field("subject").equals(draft.subject())) {
      throw new UsageException(
          "The finding '%s' is about %s, and stays as it is. Choose another id, or edit %s."
              .formatted(draft.id(), old.field("subject"), name(path)));
    }
    List<String> evidence = draft.evidence().isEmpty() ? old.list("evidence") : draft.evidence();
    List<String> grounds = Stream.concat(Stream.of(draft.subject()), evidence.stream()).toList();
    Hashes hashes = given != null ? new Hashes(given, List.of()) : staleness.hashes(grounds);
    String text =
        old.updated(draft, evidence, hashes.meaning(), hashes.exact(), index.head(), Instant.now());
    SavedFinding saved = FindingFile.parse(text).finding(name(path));
    AtomicFiles.write(path, text);
    return saved;
  }

  /** An id that is no safe file name, or differs from another only by case, gets a hash as well. */
  private static String fileName(String id) {
    String plain =
        id.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]+", "-").replaceAll("^-|-$", "");
    return (plain.equals(id) ? id : plain + "-" + Digest.of(id).substring(0, 8))
            .replaceFirst("^-", "")
        + ".md";
  }
}

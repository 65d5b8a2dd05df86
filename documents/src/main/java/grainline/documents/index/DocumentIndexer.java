package grainline.documents.index;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.core.Location;
import grainline.documents.read.Format;
import grainline.documents.read.SqlComments;
import grainline.documents.read.Unreadable;
import grainline.documents.store.Library;
import grainline.documents.store.LibraryWriter;
import grainline.documents.store.Page;
import grainline.documents.store.Uris;
import grainline.graph.store.Graph;
import grainline.io.snapshot.Snapshot;
import grainline.io.text.TextDecoder;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Brings a library up to date with a snapshot. Only files that changed are read. */
public final class DocumentIndexer {
  /** The meta value that hashes the content of all documents. */
  public static final String CONTENT = "content";

  /** The meta value that lists paths in the order of the tables of contents, one a line. */
  public static final String ORDER = "order";

  private static final String DOCUMENTS = "documents";
  private static final String COMMENTS = "comments";
  private static final String GRAPH = "graph";
  private static final String SURROUNDINGS = "surroundings";
  private static final int BATCH = 64;

  private final Snapshot files;
  private final Disk disk;
  private final boolean comments;
  private final Map<String, Format> wanted = new LinkedHashMap<>();
  private final String documentsVersion;
  private final String commentsVersion;
  private final String layout;

  private record Read(
      String path,
      String hash,
      List<Page> pages,
      List<SqlComments.Comment> comments,
      @Nullable Diagnostic problem) {}

  /**
   * {@code comments} says whether the comments of SQL files are needed too, as only search does.
   */
  public DocumentIndexer(Snapshot files, Disk disk, boolean comments) {
    this.files = files;
    this.disk = disk;
    this.comments = comments;
    Selection selection = new Selection(files);
    StringBuilder documents = new StringBuilder();
    StringBuilder sql = new StringBuilder();
    StringBuilder paths = new StringBuilder();
    for (String path : files.files()) {
      Format format = selection.format(path);
      if (format != null && (comments || format != Format.SQL)) {
        wanted.put(path, format);
        (format == Format.SQL ? sql : documents)
            .append(path)
            .append('\0')
            .append(files.version(path))
            .append('\0');
      }
      if (!Selection.isState(path)) {
        paths.append(path).append('\0').append(Sites.isSettings(path) ? files.version(path) : "");
      }
    }
    layout = Digest.of(paths.toString());
    documentsVersion = Digest.of(documents.toString(), documents.isEmpty() ? "" : layout);
    commentsVersion = Digest.of(sql.toString());
  }

  /** The paths of the files to read. */
  public Set<String> paths() {
    return wanted.keySet();
  }

  /** Whether a library holds these files, linked to a graph of this {@link Graph#naming}. */
  public boolean isCurrent(Library library, String naming) {
    return library.meta(DOCUMENTS).equals(documentsVersion)
        && (!comments || library.meta(COMMENTS).equals(commentsVersion))
        && library.meta(GRAPH).equals(naming);
  }

  /** Gives how many documents' files were read. {@code progress} gets the done and the total. */
  public int refresh(LibraryWriter writer, Graph graph, BiConsumer<Integer, Integer> progress) {
    Library library = writer.library();
    Map<String, Format> unread = new LinkedHashMap<>(wanted);
    List<LibraryWriter.Open> incoming = new ArrayList<>();
    List<Library.File> stale = new ArrayList<>();
    for (Library.File file : library.files()) {
      if (wanted.containsKey(file.path()) && files.version(file.path()).equals(file.version())) {
        unread.remove(file.path());
      } else if (comments || Format.of(file.path()) != Format.SQL) {
        stale.add(file);
      }
    }
    stale.forEach(writer::remove);
    stale.forEach(file -> incoming.addAll(writer.linksInto(Uris.of(file.path()))));
    List<String> paths = List.copyOf(unread.keySet());
    CompletableFuture<List<Read>> next = read(paths, 0);
    for (int start = 0; start < paths.size(); start += BATCH) {
      progress.accept(start, paths.size());
      List<Read> batch = next.join();
      next = read(paths, start + BATCH);
      batch.forEach(read -> add(read, writer));
    }
    if (!library.meta(DOCUMENTS).equals(documentsVersion)) {
      resolve(
          writer,
          incoming,
          stale.stream().anyMatch(file -> Format.of(file.path()) == Format.TICKETS));
      KeyValues.find(library, library.keyValues(), writer.firstNew())
          .forEach((mention, place) -> writer.mentionValue(place, mention));
      writer.meta(DOCUMENTS, documentsVersion);
    }
    boolean sameGraph =
        library.meta(GRAPH).equals(graph.naming())
            || graph
                .renamedSince(library.meta(GRAPH))
                .filter(renamed -> !DataNames.usesAny(library, renamed))
                .isPresent();
    if (!sameGraph) {
      writer.clearMentions();
    }
    new DataNames(graph).link(writer, sameGraph ? writer.firstNew() : 0);
    writer.meta(GRAPH, graph.naming());
    if (comments) {
      writer.meta(COMMENTS, commentsVersion);
    }
    return (int) unread.values().stream().filter(format -> format != Format.SQL).count();
  }

  private void add(Read read, LibraryWriter writer) {
    // A file that could not be opened is tried again, since a new permission changes no version.
    boolean locked = read.problem() != null && read.problem().code() == Code.UNREADABLE;
    long file =
        writer.addFile(
            read.path(), locked ? "" : files.version(read.path()), read.hash(), read.problem());
    read.pages().forEach(page -> writer.add(file, page));
    read.comments()
        .forEach(comment -> writer.addComment(file, read.path(), comment.line(), comment.text()));
  }

  /** While no path, alias or title changes, only links from and into changed files can move. */
  private void resolve(
      LibraryWriter writer, List<LibraryWriter.Open> incoming, boolean everything) {
    Library library = writer.library();
    Resolver resolver = new Resolver(library, files, disk);
    String titles =
        library.documents(Uris.LIBRARY).stream()
            .map(d -> d.uri() + d.name())
            .collect(Collectors.joining("\0"));
    String surroundings =
        Digest.of(
            layout, titles, library.aliases().toString(), resolver.learnSites(writer.addresses()));
    boolean same = !everything && surroundings.equals(library.meta(SURROUNDINGS));
    List<LibraryWriter.Open> open = new ArrayList<>(writer.links(same ? writer.firstNew() : 0));
    open.addAll(same ? incoming : List.of());
    for (LibraryWriter.Open link : open) {
      writer.resolve(link, resolver.resolve(link.from(), link.style(), link.written()));
    }
    writer.meta(SURROUNDINGS, surroundings);
    writer.meta(ORDER, String.join("\n", resolver.order()));
    Digest content = new Digest().add(library.linkCounts().toString()).add(library.meta(ORDER));
    library.files().stream()
        .filter(file -> !file.hash().isEmpty())
        .forEach(file -> content.add(file.path()).add(file.hash()));
    writer.meta(CONTENT, content.finish());
  }

  private CompletableFuture<List<Read>> read(List<String> paths, int start) {
    List<String> batch =
        paths.subList(Math.min(start, paths.size()), Math.min(start + BATCH, paths.size()));
    return CompletableFuture.supplyAsync(() -> batch.parallelStream().map(this::read).toList());
  }

  private Read read(String path) {
    Format format = Objects.requireNonNull(wanted.get(path));
    Diagnostic problem;
    try {
      if (disk.isInside(path)) {
        byte[] bytes = bytes(path, format.limit());
        if (format == Format.SQL) {
          return new Read(path, "", List.of(), SqlComments.in(TextDecoder.decode(bytes)), null);
        }
        Format.Parsed reading = format.read(path, bytes);
        return new Read(path, blobId(bytes), reading.pages(), List.of(), reading.gap());
      }
      problem =
          Diagnostic.problem(
              "",
              Code.OUTSIDE_WORKSPACE,
              new Location(path, 1),
              "skipped: it is a link to a file outside the workspace",
              "Copy it in, or list its folder as a root in grainline.yml.");
    } catch (Unreadable e) {
      problem = e.problem(path);
    } catch (IOException | UncheckedIOException e) {
      problem = Diagnostic.unreadable(path);
    }
    // The compiler says what is wrong with a SQL file.
    return new Read(path, "", List.of(), List.of(), format == Format.SQL ? null : problem);
  }

  private byte[] bytes(String path, int limit) throws IOException {
    try (InputStream in = files.open(path)) {
      byte[] bytes = in.readNBytes(limit + 1);
      if (bytes.length > limit) {
        throw Unreadable.tooLarge(limit);
      }
      return bytes;
    }
  }

  /** The id that git gives this content, which tells whether a file is as it was committed. */
  private static String blobId(byte[] bytes) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-1");
      digest.update(("blob " + bytes.length + "\0").getBytes(StandardCharsets.US_ASCII));
      return HexFormat.of().formatHex(digest.digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}

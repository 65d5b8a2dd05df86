package grainline.workspace.library;

import grainline.compiler.cache.Build;
import grainline.compiler.config.CodeOwners;
import grainline.compiler.config.Configuration;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Owner;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.documents.index.Changes;
import grainline.documents.index.Disk;
import grainline.documents.index.DocumentIndexer;
import grainline.documents.index.Resolver;
import grainline.documents.store.Library;
import grainline.documents.store.LibraryStore;
import grainline.documents.store.LibraryWriter;
import grainline.documents.store.Link;
import grainline.documents.store.Page;
import grainline.documents.store.Place;
import grainline.documents.store.Uris;
import grainline.graph.Property;
import grainline.io.snapshot.Snapshot;
import grainline.io.snapshot.Tracked;
import grainline.io.store.StoreException;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.Stamp;
import grainline.workspace.search.Search;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The library and the graph of one revision, open for one question. */
public final class DocumentSession {
  private static final Pattern OF_ANY_PROJECT =
      Pattern.compile(
          "(?i)(.*/)?((models|macros|seeds|snapshots|\\.\\w+)/.*|(readme|changelog|contributing|license|agents|claude)[^/]*)");

  private final Context context;
  private final Index index;
  private final Library library;
  private final Snapshot files;
  private final Disk disk;
  private final int filesRead;
  private @Nullable Resolver resolver;
  private @Nullable CodeOwners codeOwners;

  private DocumentSession(
      Context context, Index index, Library library, Snapshot files, Disk disk, int filesRead) {
    this.context = context;
    this.index = index;
    this.library = library;
    this.files = files;
    this.disk = disk;
    this.filesRead = filesRead;
  }

  /** Answers a question, after bringing the graph and the library up to date. */
  public static <R> R ask(Context context, Function<DocumentSession, R> question) {
    return context.ask(index -> ask(context, index, false, question));
  }

  /** The same beside an open index. {@code comments} reads the comments of SQL files too. */
  public static <R> R ask(
      Context context, Index index, boolean comments, Function<DocumentSession, R> question) {
    Snapshot files = visible(context, index);
    Disk disk = disk(context);
    DocumentIndexer indexer =
        context.ofFiles(
            index,
            comments ? "comment indexer" : "document indexer",
            DocumentIndexer.class,
            () -> new DocumentIndexer(files, disk, comments));
    if (indexer.paths().isEmpty() || index.isPast()) {
      try (Library none = LibraryStore.empty()) {
        return question.apply(new DocumentSession(context, index, none, files, disk, 0));
      }
    }
    LibraryStore store = store(context);
    String naming = index.graph().naming();
    try {
      try (Library stored = store.read(index.graph().neighbours()).orElse(null)) {
        if (stored != null && indexer.isCurrent(stored, naming)) {
          return question.apply(new DocumentSession(context, index, stored, files, disk, 0));
        }
      }
      // A server answers from its last revision while it writes the next one's library.
      Library held = store.heldIn(index.graph().neighbours()).orElse(null);
      if (held != null && indexer.isCurrent(held, naming)) {
        return question.apply(new DocumentSession(context, index, held, files, disk, 0));
      }
      int read =
          store.write(
              writer ->
                  indexer.refresh(
                      writer,
                      index.graph(),
                      (done, total) ->
                          context.progress().report("Reading documents", done, total)));
      try (Library library = store.read(index.graph().neighbours()).orElseThrow()) {
        if (!context.indexed().isPublished() || indexer.isCurrent(library, naming)) {
          return question.apply(new DocumentSession(context, index, library, files, disk, read));
        }
      }
      // Another process has written the library of all files since.
      return ask(context, index, comments, question);
    } catch (StoreException e) {
      if (e.isDamage()) {
        store.delete();
      }
      throw e;
    }
  }

  /** Whether the workspace has any document. Reads none. */
  public static boolean hasDocuments(Context context) {
    return !paths(context).isEmpty();
  }

  /** Whether it has documents besides those of any dbt project: READMEs and docs blocks. */
  public static boolean hasLibrary(Context context) {
    return !paths(context).stream().allMatch(OF_ANY_PROJECT.asMatchPredicate());
  }

  private static Set<String> paths(Context context) {
    return new DocumentIndexer(visible(context.workingTree()), disk(context), false).paths();
  }

  /** The files of an index that are not excluded. */
  public static Snapshot visible(Context context, Index index) {
    return context.ofFiles(index, "visible", Snapshot.class, () -> visible(index.files()));
  }

  /** The files that are neither excluded nor withheld. */
  public static Snapshot visible(Snapshot files) {
    return Tracked.shown(included(files));
  }

  /** Most workspaces exclude nothing, and need not load a YAML parser to learn that. */
  private static Snapshot included(Snapshot files) {
    try {
      boolean excludes =
          files.exists(Configuration.FILE) && files.text(Configuration.FILE).contains("exclude");
      return excludes ? Configuration.read(files).visible(files) : files;
    } catch (java.io.UncheckedIOException e) {
      // The compiler reports it.
      return files;
    }
  }

  public static LibraryStore store(Context context) {
    return new LibraryStore(
        context.indexed().createStateFolder().resolve("documents.db"), Build.STAMP);
  }

  private static Disk disk(Context context) {
    return new Disk(context.workspace(), () -> context.indexed().roots().present());
  }

  public Index index() {
    return index;
  }

  public Library library() {
    return library;
  }

  /** How many files had to be read to bring the library up to date. */
  public int filesRead() {
    return filesRead;
  }

  /** The revision of the graph and the documents together. */
  public Stamp stamp() {
    Stamp graph = Stamp.of(index);
    String content = library.meta(DocumentIndexer.CONTENT);
    return content.isEmpty() || !library.hasDocuments(Uris.LIBRARY)
        ? graph
        : graph.withDocuments(content);
  }

  /** What an answer about all documents has to own up to. */
  public List<String> caveats() {
    if (index.isPast()) {
      return List.of(
          "Documents and SQL comments are read only in the working tree, and are left out.");
    }
    List<String> unread =
        Stream.concat(
                library.unread().stream(),
                index.graph().problems("").stream()
                    .filter(problem -> problem.code() == Code.OUTSIDE_WORKSPACE))
            .map(problem -> problem.location().file())
            .toList();
    return unread.isEmpty()
        ? List.of()
        : List.of("Not read, or only in part: " + Phrases.some(unread, 3) + ". `status` says why.");
  }

  /** Whether a name is written as only the name of a document or of a folder of them can be. */
  public static boolean isUri(String name) {
    return name.startsWith("doc:");
  }

  /**
   * Whether a name that means nothing was meant for a document, as any is where there is no data.
   */
  public boolean isMeantFor(String name) {
    return isUri(name)
        || (index.overview().counts().isEmpty() && library.hasDocuments(Uris.LIBRARY));
  }

  /**
   * The URI of the folder, document, section or term that a name means: a URI, a path, a document's
   * id or title, or a link as a document would write it.
   */
  public Optional<String> find(String written) {
    String name = written.strip();
    String root = disk.path("").toAbsolutePath().normalize() + "/";
    String path =
        name.replaceFirst("^(?:doc:/?|file:(?://)?)(?!/\\w)", "")
            .replace(root, "")
            .replaceFirst("^\\.?/|^\\.$", "");
    for (String uri : List.of(name, Uris.LIBRARY + path, Uris.of(path))) {
      String folder = uri.endsWith("/") ? uri : uri + "/";
      if (uri.startsWith(Uris.LIBRARY) && library.place(uri).isPresent()) {
        return Optional.of(uri);
      }
      if (folder.startsWith(Uris.LIBRARY) && library.hasDocuments(folder)) {
        return Optional.of(folder);
      }
    }
    if (!library.hasDocuments(Uris.LIBRARY) || name.isEmpty() || name.startsWith("#")) {
      return Optional.empty();
    }
    List<Place> named = library.named(name);
    if (named.size() > 1) {
      throw new UsageException(
          "'%s' could mean %d things. Use one of:\n  %s"
              .formatted(
                  name,
                  named.size(),
                  String.join("\n  ", Phrases.first(named, 12).stream().map(Place::uri).toList())));
    }
    return named.isEmpty() ? follow(name) : Optional.of(named.getFirst().uri());
  }

  private Optional<String> follow(String name) {
    if (resolver == null) {
      resolver = new Resolver(library, files, disk);
    }
    LibraryWriter.Target target =
        resolver.resolve(
            Uris.LIBRARY,
            Page.Style.PATH,
            isUri(name) || name.contains("://") ? name : "doc://" + name);
    if (target.state() == Link.State.NO_SECTION) {
      throw new UsageException(
          "There is no such section in "
              + target.to()
              + ". `outline "
              + target.to()
              + "` lists them.");
    }
    for (Diagnostic problem : library.unread()) {
      if (target.state() == Link.State.FILE && problem.location().file().equals(target.to())) {
        throw new UsageException(target.to() + ": " + problem.message() + ". " + problem.help());
      }
    }
    return target.state() == Link.State.RESOLVED ? Optional.of(target.to()) : Optional.empty();
  }

  /** Like {@link #find}, with an error that offers near matches. */
  public String require(String name) {
    if (index.isPast()) {
      throw new UsageException("Documents are read only in the working tree. Leave out 'at'.");
    }
    return find(name)
        .orElseThrow(
            () -> {
              List<String> near =
                  new Search(index.graph(), library)
                      .find(
                          name.replaceFirst("^\\w+:", ""),
                          match -> match.id().startsWith(Uris.LIBRARY))
                      .ids();
              return new UsageException(
                  "No document or section is called '"
                      + Phrases.brief(name, 200)
                      + "'. "
                      + (near.isEmpty()
                          ? "`outline` shows what there is."
                          : "Did you mean " + String.join(", ", Phrases.first(near, 3)) + "?"));
            });
  }

  /** Who answers for a document: whom it names, else CODEOWNERS, else its author. */
  public List<Owner> owners(Place document) {
    if (codeOwners == null) {
      codeOwners = context.indexed().codeOwners(index.files());
    }
    List<Owner> owners = new ArrayList<>(codeOwners.of(document.file()));
    if (!document.get(Property.OWNER).isEmpty()) {
      owners.addFirst(new Owner(document.get(Property.OWNER), "", "the document"));
    } else if (owners.isEmpty() && !document.get(Property.AUTHOR).isEmpty()) {
      owners.add(new Owner(document.get(Property.AUTHOR), "", "the document's author"));
    }
    return owners;
  }

  /**
   * Each document's last change by URI: its last commit, else the date it gives, else its file's.
   */
  public Map<String, Changes.Change> changes(List<Place> documents) {
    Set<String> paths = documents.stream().map(Place::file).collect(Collectors.toSet());
    Map<String, Changes.Change> committed =
        context.isServed()
            ? Map.of()
            : Changes.committed(
                library.files().stream().filter(file -> paths.contains(file.path())).toList(),
                disk);
    Map<String, Changes.Change> changes = new HashMap<>();
    for (Place document : documents) {
      String stated = document.get(Property.UPDATED);
      Changes.Change change =
          document.get(Property.TICKET).isEmpty() ? committed.get(document.file()) : null;
      if (change == null) {
        change =
            stated.isEmpty()
                ? Changes.written(document.file(), disk)
                : new Changes.Change(stated, null, null);
      }
      changes.put(document.uri(), change);
    }
    return changes;
  }

  /** A document's title, and after it the heading if the place is a section. */
  public String title(String uri) {
    String document = library.place(Uris.document(uri)).map(Place::name).orElse(uri);
    return uri.contains("#")
        ? document + " › " + library.place(uri).map(Place::name).orElse("")
        : document;
  }
}

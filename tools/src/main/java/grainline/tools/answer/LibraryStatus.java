package grainline.tools.answer;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Phrases;
import grainline.documents.store.Library;
import grainline.documents.store.Link;
import grainline.graph.NodeType;
import grainline.tools.frame.Text;
import grainline.workspace.library.DocumentSession;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the library holds.
 *
 * @param resolvedLinks links that lead to a document, section or folder
 * @param brokenLinks links to a file or section that does not exist
 * @param otherLinks links to other files and to the web
 * @param unread files that were skipped or read in part
 * @param filesRead files that were read to bring it up to date
 */
public record LibraryStatus(
    int documents,
    int sections,
    int terms,
    int resolvedLinks,
    int brokenLinks,
    int otherLinks,
    List<String> unread,
    int filesRead) {
  /** Null if the workspace has no documents. */
  public static @Nullable LibraryStatus of(DocumentSession session) {
    Library library = session.library();
    Map<NodeType, Integer> counts = library.counts();
    Map<Link.State, Integer> links = library.linkCounts();
    List<String> unread =
        library.unread().stream()
            .map(problem -> problem.location().file() + ": " + problem.message())
            .toList();
    return counts.isEmpty() && unread.isEmpty()
        ? null
        : new LibraryStatus(
            counts.getOrDefault(NodeType.DOCUMENT, 0),
            counts.getOrDefault(NodeType.SECTION, 0),
            counts.getOrDefault(NodeType.TERM, 0),
            links.getOrDefault(Link.State.RESOLVED, 0),
            links.getOrDefault(Link.State.BROKEN, 0) + links.getOrDefault(Link.State.NO_SECTION, 0),
            links.getOrDefault(Link.State.FILE, 0) + links.getOrDefault(Link.State.EXTERNAL, 0),
            unread,
            session.filesRead());
  }

  /** The files that could not be read, and the broken links. */
  public static List<Diagnostic> problems(Library library) {
    List<Diagnostic> problems = new ArrayList<>(library.unread());
    for (Link link : library.links(Link.State.BROKEN)) {
      problems.add(
          Diagnostic.problem(
              "",
              Code.BROKEN_LINK,
              link.location(),
              Phrases.brief(link.written(), 200)
                  + " leads to nothing"
                  + (link.to().isEmpty() ? "" : "; there is a file of that name at " + link.to()),
              "Correct the link or remove it."));
    }
    for (Link link : library.links(Link.State.NO_SECTION)) {
      problems.add(
          Diagnostic.problem(
              "",
              Code.BROKEN_ANCHOR,
              link.location(),
              Phrases.brief(link.written(), 200) + " names no section of " + link.to(),
              "`outline URI` lists a document's sections."));
    }
    return problems;
  }

  /** Writes the totals on a line, and names the first few files that were not read. */
  public void print(int mostUnread, Text out) {
    out.add(Text.Style.STRONG, Phrases.count(documents, "document"));
    out.add(": " + Phrases.count(sections, "section"));
    out.add(terms == 0 ? "" : ", " + Phrases.count(terms, "glossary term"));
    out.add(", " + Phrases.count(resolvedLinks, "link") + " resolved, ");
    out.add(
        brokenLinks > 0 ? Text.Style.WARNING : Text.Style.DIM,
        Phrases.number(brokenLinks) + " broken");
    out.line(
        unread.isEmpty() ? "" : "; " + Phrases.count(unread.size(), "file") + " not read in full");
    unread.stream().limit(mostUnread).forEach(file -> out.line("  " + file));
  }
}

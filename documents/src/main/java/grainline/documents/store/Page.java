package grainline.documents.store;

import grainline.graph.Node;
import grainline.graph.NodeType;
import java.util.List;

/**
 * One document as it was read, with its links as written.
 *
 * @param aliases other names by which a link may call it, such as its id
 * @param parts the document itself and then its sections, in reading order
 */
public record Page(List<String> aliases, List<Node.Attribute> attributes, List<Page.Part> parts) {
  /**
   * A document's opening, a section or a glossary term.
   *
   * @param parent the position of the part that holds it, or -1 for the document
   * @param body its own text, without that of the parts inside it
   * @param anchors the ids that its author gave to it or to places in its text
   * @param names what its text writes like the name of a table, column or metric
   */
  public record Part(
      String uri,
      NodeType type,
      String name,
      int parent,
      int line,
      String body,
      List<String> anchors,
      List<Reference> references,
      List<Name> names) {}

  /** How a link names its target. */
  public enum Style {
    /** A URL, or a path from the document's folder. */
    PATH,
    /** A path on a page that has wikilinks, where a file's name alone will do. */
    PATH_OR_NAME,
    /** A page's name, as in {@code [[Page#Heading]]}. */
    WIKI,
    /** A ticket's key in running text, which is a link only if that ticket exists. */
    KEY
  }

  /** A link as written. */
  public record Reference(String target, String label, Style style, int line) {}

  /** How a text comes to name something in the data. */
  public enum Naming {
    /** It is written as an identifier, or called a table, column or metric. */
    IDENTIFIER,
    /** It is a glossary term, which may be spelled like a column or metric. */
    TERM,
    /** It is the text of a dbt docs block, and so some description. */
    DESCRIPTION
  }

  /** A possible name of something in the data. */
  public record Name(String text, Naming naming, int line) {}
}

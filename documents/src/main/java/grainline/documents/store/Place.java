package grainline.documents.store;

import grainline.core.Location;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import java.util.List;

/**
 * A stored document, section or glossary term. Keys are only good within one {@link Library}.
 *
 * @param parent the key of the place that holds it, or 0 for a document
 * @param line its first line; in a PDF, its page
 */
public record Place(
    long key,
    long document,
    long parent,
    String uri,
    NodeType type,
    String name,
    String file,
    int line,
    List<String> anchors,
    List<Node.Attribute> attributes) {
  public Location location() {
    return new Location(file, line);
  }

  /** Where an offset of its text lies. Only Markdown and text keep their lines as written. */
  public Location locate(String text, int offset) {
    boolean asWritten = file.matches("(?i).*\\.(md|markdown|mdx|mdown|txt|rst|sql)");
    long below = asWritten ? text.chars().limit(offset).filter(c -> c == '\n').count() : 0;
    return new Location(file, line + (int) below);
  }

  public <T> T get(Property<T> property) {
    return property.in(attributes);
  }
}

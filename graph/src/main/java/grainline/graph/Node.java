package grainline.graph;

import grainline.core.Location;
import grainline.core.Owner;
import java.util.List;
import java.util.stream.Stream;

/**
 * A thing in the workspace.
 *
 * @param id the stable full id, from {@link NodeType#id}
 * @param name the name that a person uses
 * @param attributes labelled values that are shown and searched. The few that are reasoned about
 *     have methods of their own.
 */
public record Node(
    String id,
    NodeType type,
    String name,
    Location location,
    String description,
    List<Owner> owners,
    List<Node.Attribute> attributes) {
  /** Marks a table that SQL reads and that nothing defines. */
  public static final Attribute UNDEFINED = new Attribute("defined", "nowhere, only read");

  /** The attribute of a BI tool's field or measure that names its dataset. */
  public static final String FIELD_OF = "field of";

  /** The attribute that lists, with commas between them, more names that a node goes by. */
  public static final String ALSO = "also called";

  /** The attribute of a stream that is a load's files, with their path. */
  public static final String RAW_FILE = "raw file";

  /** A labelled value, such as {@code materialized: table}. */
  public record Attribute(String name, String value) {}

  /** The value of the first attribute with this name, or "". */
  public String attribute(String label) {
    for (Attribute attribute : attributes) {
      if (attribute.name().equals(label)) {
        return attribute.value();
      }
    }
    return "";
  }

  /**
   * What its own tool calls it, such as {@code dashboard}, {@code measure} or {@code unique}, or
   * else its type's label.
   */
  public String kind() {
    return attribute("type").isEmpty() ? type.label() : attribute("type");
  }

  /** How a metric, a field or the like is defined, or "". Two that read alike mean the same. */
  public String definition() {
    return attribute("definition");
  }

  /** The other names that it goes by. */
  public List<String> aliases() {
    return attribute(ALSO).isEmpty() ? List.of() : List.of(attribute(ALSO).split(", ", -1));
  }

  /** The installed package that it comes from, or "". */
  public String installedPackage() {
    return attribute("package");
  }

  /** Whether it is a BI tool's field or measure. */
  public boolean isField() {
    return !attribute(FIELD_OF).isEmpty();
  }

  public Node with(Attribute attribute) {
    List<Attribute> all =
        Stream.concat(attributes.stream(), Stream.of(attribute)).distinct().toList();
    return new Node(id, type, name, location, description, owners, all);
  }

  public Node with(Owner owner) {
    List<Owner> all = Stream.concat(owners.stream(), Stream.of(owner)).distinct().toList();
    return new Node(id, type, name, location, description, all, attributes);
  }

  /** Whether it comes from an installed package rather than from the workspace's own files. */
  public boolean isInstalled() {
    return !installedPackage().isEmpty();
  }

  /** Whether it is a table that SQL reads and that nothing in the workspace defines. */
  public boolean isUndefined() {
    return attributes.contains(UNDEFINED);
  }
}

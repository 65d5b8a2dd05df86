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
 * @param attributes labelled values that are shown and searched. Those that are reasoned about are
 *     read as a {@link Property}.
 */
public record Node(
    String id,
    NodeType type,
    String name,
    Location location,
    String description,
    List<Owner> owners,
    List<Node.Attribute> attributes) {

  /** A node with no description, owners or attributes. */
  public Node(String id, NodeType type, String name, Location location) {
    this(id, type, name, location, "", List.of(), List.of());
  }

  /** A labelled value, such as {@code materialized: table}. */
  public record Attribute(String name, String value) {}

  public <T> T get(Property<T> property) {
    return property.in(attributes);
  }

  /** For display, the value of the first attribute with this name, or "". */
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
    return get(Property.TYPE).isEmpty() ? type.label() : get(Property.TYPE);
  }

  /** How a metric, a field or the like is defined, or "". Two that read alike mean the same. */
  public String definition() {
    return get(Property.DEFINITION);
  }

  /** The other names that it goes by. */
  public List<String> aliases() {
    return get(Property.ALIASES);
  }

  /** The installed package that it comes from, or "". */
  public String installedPackage() {
    return get(Property.PACKAGE);
  }

  /** Whether it is a BI tool's field or measure. */
  public boolean isField() {
    return !get(Property.FIELD_OF).isEmpty();
  }

  public <T> Node with(Property<T> property, T value) {
    return with(property.of(value));
  }

  public Node with(Attribute attribute) {
    return with(List.of(attribute));
  }

  public Node with(List<Attribute> more) {
    List<Attribute> all = Stream.concat(attributes.stream(), more.stream()).distinct().toList();
    return new Node(id, type, name, location, description, owners, all);
  }

  public Node ownedBy(List<Owner> all) {
    return new Node(id, type, name, location, description, all, attributes);
  }

  public Node describedAs(String text) {
    return new Node(id, type, name, location, text, owners, attributes);
  }

  public Node with(Owner owner) {
    return ownedBy(Stream.concat(owners.stream(), Stream.of(owner)).distinct().toList());
  }

  /** Whether it comes from an installed package rather than from the workspace's own files. */
  public boolean isInstalled() {
    return !installedPackage().isEmpty();
  }

  /** Whether it is a table that SQL reads and that nothing in the workspace defines. */
  public boolean isUndefined() {
    return get(Property.UNDEFINED);
  }
}

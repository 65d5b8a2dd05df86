package grainline.sources.bi;

import grainline.core.Location;
import grainline.core.Owner;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.sources.LinkContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A node that is being put together. */
public final class Draft {
  private final String id;
  private final NodeType type;
  private final String name;
  private final Location at;
  private final List<Owner> owners = new ArrayList<>();
  private final List<Node.Attribute> attributes = new ArrayList<>();
  private String description = "";
  private BiDefinition definition = BiDefinition.NONE;

  public Draft(String id, NodeType type, String name, Location at) {
    this.id = id;
    this.type = type;
    this.name = name;
    this.at = at;
  }

  /** An id from names that may hold any character. */
  public static String id(NodeType type, String... parts) {
    return type.id(String.join(".", parts).replace('#', '_'));
  }

  /** Adds an attribute, unless its value is empty. */
  public Draft with(String attribute, String value) {
    if (!value.isBlank()) {
      attributes.add(new Node.Attribute(attribute, value));
    }
    return this;
  }

  public <T> Draft with(Property<T> property, T value) {
    if (!(value instanceof String text && text.isBlank())) {
      attributes.addAll(property.of(value));
    }
    return this;
  }

  public Draft defined(BiDefinition meaning) {
    definition = meaning;
    return with(Property.DEFINITION, meaning.text()).with("sql", meaning.sql());
  }

  /** Adds the node, with its definition, and gives it unless its id is taken. */
  public Optional<Node> addTo(LinkContext linking) {
    Node node = node();
    if (!linking.add(node)) {
      return Optional.empty();
    }
    linking.attach(id, BiDefinition.NAME, definition);
    return Optional.of(node);
  }

  public Draft described(String text) {
    description = text.strip();
    return this;
  }

  /** Adds an owner, unless both the name and the contact are empty. */
  public Draft owned(String owner, String contact, String source) {
    if (!owner.isBlank() || !contact.isBlank()) {
      owners.add(new Owner(owner.isBlank() ? contact : owner, contact, source));
    }
    return this;
  }

  public Node node() {
    return new Node(id, type, name, at, description, List.copyOf(owners), List.copyOf(attributes));
  }
}

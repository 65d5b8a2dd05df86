package grainline.workspace.export;

import grainline.workspace.Context;
import grainline.workspace.library.DocumentSession;
import grainline.workspace.projection.Projection;
import grainline.workspace.projection.Relationship;
import grainline.workspace.projection.Vertex;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Writes GraphML, for Gephi, yEd, NetworkX and the like. */
public final class GraphMl {

  private static final Pattern NOT_XML =
      Pattern.compile("[^\\t\\n\\r\\x20-\\uD7FF\\uE000-\\uFFFD\\x{10000}-\\x{10FFFF}]");

  private final XMLStreamWriter xml;

  private GraphMl(XMLStreamWriter xml) {
    this.xml = xml;
  }

  public static Written write(Writer out, DocumentSession session, Context context)
      throws IOException {
    List<Vertex> vertices = new ArrayList<>();
    List<Relationship> relationships = new ArrayList<>();
    Projection.walk(session, context, vertices::add, relationships::add);
    try {
      new GraphMl(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out))
          .write(vertices, relationships);
    } catch (XMLStreamException e) {
      throw new IOException(e.getMessage(), e);
    }
    return new Written(vertices.size(), relationships.size(), 0);
  }

  private void write(List<Vertex> vertices, List<Relationship> relationships)
      throws XMLStreamException {
    xml.writeStartDocument("UTF-8", "1.0");
    open("graphml");
    xml.writeDefaultNamespace("http://graphml.graphdrawing.org/xmlns");
    declare("node", vertices.stream().map(GraphMl::data).toList());
    declare("edge", relationships.stream().map(GraphMl::data).toList());
    open("graph", "edgedefault", "directed");
    for (Vertex vertex : vertices) {
      open("node", "id", vertex.id());
      close("node", data(vertex));
    }
    int number = 0;
    for (Relationship relationship : relationships) {
      open(
          "edge", "id", "e" + ++number, "source", relationship.from(), "target", relationship.to());
      close("edge", data(relationship));
    }
    xml.writeEndDocument();
    xml.flush();
  }

  private static Map<String, Object> data(Vertex vertex) {
    Map<String, Object> data = new TreeMap<>(vertex.properties());
    data.remove("id");
    data.put("labels", ":" + vertex.label());
    return data;
  }

  private static Map<String, Object> data(Relationship relationship) {
    Map<String, Object> data = new TreeMap<>(relationship.properties());
    data.put("type", relationship.type());
    return data;
  }

  private void declare(String owner, List<Map<String, Object>> all) throws XMLStreamException {
    Map<String, Boolean> integers = new TreeMap<>();
    all.forEach(
        data ->
            data.forEach(
                (name, value) ->
                    integers.merge(name, value instanceof Integer, Boolean::logicalAnd)));
    for (Map.Entry<String, Boolean> key : integers.entrySet()) {
      open(
          "key",
          "id",
          owner + "_" + key.getKey(),
          "for",
          owner,
          "attr.name",
          key.getKey(),
          "attr.type",
          key.getValue() ? "int" : "string");
      xml.writeEndElement();
    }
  }

  private void open(String element, String... attributes) throws XMLStreamException {
    xml.writeCharacters(element.equals("data") ? "" : "\n");
    xml.writeStartElement(element);
    for (int i = 0; i < attributes.length; i += 2) {
      xml.writeAttribute(attributes[i], legal(attributes[i + 1]));
    }
  }

  private void close(String owner, Map<String, Object> data) throws XMLStreamException {
    for (Map.Entry<String, Object> property : data.entrySet()) {
      open("data", "key", owner + "_" + property.getKey());
      xml.writeCharacters(legal(property.getValue().toString()));
      xml.writeEndElement();
    }
    xml.writeEndElement();
  }

  private static String legal(String text) {
    return NOT_XML.matcher(text).replaceAll("\uFFFD");
  }
}

package grainline.documents.read;

import grainline.documents.store.Page;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A document while it is being read: lines of text, and what is known at each line. */
final class Draft {
  final List<Line> lines = new ArrayList<>();
  final List<String> aliases = new ArrayList<>();
  final Map<String, String> attributes = new LinkedHashMap<>();
  String title = "";

  /** What kept a part of the text from being read, or "". */
  String gap = "";

  /** The start of a section or a term. A smaller level holds the larger ones that follow it. */
  record Heading(int level, String title, NodeType type) {}

  /** A line of text. {@code number} is its line in the file, or its page. */
  static final class Line {
    final int number;
    final List<String> anchors = new ArrayList<>(0);
    final List<Page.Reference> references = new ArrayList<>(0);
    String text;
    @Nullable Heading heading;
    boolean code;
    boolean docsBlock;

    Line(String text, int number) {
      this.text = text;
      this.number = number;
    }

    /** Makes it a heading. The line stays, empty, so that those below keep their numbers. */
    void head(int level, String title) {
      heading = new Heading(level, squeeze(title), NodeType.SECTION);
      text = "";
    }

    void link(String target, String label, Page.Style style) {
      if (!target.isBlank()) {
        references.add(new Page.Reference(target.strip(), squeeze(label), style, number));
      }
    }
  }

  Line add(String text, int number) {
    Line line = new Line(text, number);
    lines.add(line);
    return line;
  }

  /** Keeps the first value that is given for a name. */
  <T> void set(Property<T> property, T value) {
    property.of(value).forEach(this::add);
  }

  void attribute(String name, String value) {
    add(new Node.Attribute(name, value));
  }

  private void add(Node.Attribute attribute) {
    String name = attribute.name();
    String value = attribute.value();
    if (!value.isBlank()) {
      attributes.putIfAbsent(name, squeeze(value));
    }
  }

  /** The text on one line, with single spaces. */
  static String squeeze(String text) {
    StringBuilder line = new StringBuilder(text.length());
    boolean space = false;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (Character.isWhitespace(c) || c == '\u00a0') {
        space = !line.isEmpty();
      } else {
        line.append(space ? " " : "").append(c);
        space = false;
      }
    }
    return line.toString();
  }
}

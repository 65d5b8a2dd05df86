package grainline.tools.cypher;

import grainline.core.Phrases;
import grainline.tools.answer.Print;
import grainline.tools.frame.Text;
import grainline.workspace.projection.GraphSchema;

/** Writes the labels and relationship types of the property graph. */
final class SchemaText {
  private SchemaText() {}

  static void print(GraphSchema schema, Text out) {
    out.add(Text.Style.STRONG, "Nodes").line();
    for (GraphSchema.Label label : schema.labels()) {
      out.add(Text.Style.NAME, "(:" + label.label() + ")").add(" " + Phrases.number(label.count()));
      out.add("  {" + Phrases.some(label.properties(), 30) + "}")
          .add(Text.Style.DIM, "  such as " + label.example())
          .line();
    }
    Print.heading("Relationships", out);
    for (GraphSchema.Type type : schema.types()) {
      out.add("(:" + String.join("|", type.from()) + ")-")
          .add(Text.Style.NAME, "[:" + type.type() + "]");
      out.add("->(:" + String.join("|", type.to()) + ") " + Phrases.number(type.count()));
      out.line(
          type.properties().isEmpty() ? "" : "  {" + String.join(", ", type.properties()) + "}");
    }
  }
}

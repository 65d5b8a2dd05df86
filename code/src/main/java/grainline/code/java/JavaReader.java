package grainline.code.java;

import grainline.code.unit.Chain;
import grainline.code.unit.Unit;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.graph.store.Words;
import grainline.io.syntax.Syntax;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads Java's declarations. A constructor is named {@code new}. */
final class JavaReader extends JavaCode {
  private static final Map<String, NodeType> TYPES =
      Map.of(
          "class_declaration",
          NodeType.CLASS,
          "record_declaration",
          NodeType.CLASS,
          "enum_declaration",
          NodeType.ENUM,
          "interface_declaration",
          NodeType.INTERFACE,
          "annotation_type_declaration",
          NodeType.INTERFACE);
  private static final Pattern NO_COLUMN =
      Pattern.compile(
          "\\b(static|transient)\\b|@(Transient|OneToMany|ManyToMany|Embedded)\\b|mappedBy");

  /** The table that the entity being read is mapped to, or "". */
  private String table = "";

  Unit read(Syntax root, int errorLine) {
    for (Syntax item : root.all("import_declaration")) {
      String name =
          item.text().replaceFirst("^import\\s+(static\\s+)?", "").replaceAll("[\\s;]", "");
      imported(
          name.substring(name.lastIndexOf('.') + 1),
          Chain.MODULE + name.replaceFirst("\\.\\*$", "").replace('.', ' '),
          false,
          item.line);
    }
    members(root);
    return unit(
        "", root.child("package_declaration").last().text().replaceAll("\\s", ""), errorLine);
  }

  @Override
  void members(Syntax body) {
    String doc = "";
    for (Syntax node : body.children()) {
      if (node.kind.endsWith("comment")) {
        doc = node.is("block_comment") ? starred(node.text()) : doc;
        continue;
      }
      if (node.is("enum_body_declarations") || node.is("ERROR")) {
        members(node);
      } else if (!member(node, doc)
          && !node.is("import_declaration")
          && !node.is("package_declaration")
          && !node.is("module_declaration")) {
        value(node);
      }
      doc = "";
    }
  }

  private Draft start(NodeType kind, String name, int line, Syntax node, Syntax body, String doc) {
    Draft draft = draft(kind, name, line, node);
    draft.signature =
        node.before(body)
            .replaceAll("^(@[\\w.]+(\\((?:[^()]|\\([^()]*\\))*\\))? )+(?<!@interface )", "")
            .replaceFirst("\\s*[;=]$", "");
    draft.doc = doc;
    draft.visibility =
        Stream.of("public", "protected", "private")
            .filter(word -> node.child("modifiers").child(word).exists())
            .findFirst()
            .orElse(
                kindOf(scope) == NodeType.INTERFACE || kind == NodeType.VARIANT
                    ? "public"
                    : "package");
    return draft;
  }

  /** The value of an annotation's element, or "". */
  private static String annotated(Syntax node, String annotation, String element) {
    return node.child("modifiers").all("annotation").stream()
        .filter(each -> each.get("name").text().endsWith(annotation))
        .flatMap(each -> each.get("arguments").all("element_value_pair").stream())
        .filter(pair -> pair.get("key").text().equals(element))
        .map(pair -> unquote(pair.get("value").text()))
        .findFirst()
        .orElse("");
  }

  /** Spring's and Hibernate's usual naming. */
  private static String stored(String written, String name) {
    return written.isEmpty() ? String.join("_", Words.of(name)) : written;
  }

  @Override
  boolean member(Syntax node, String doc) {
    Syntax name = node.get("name");
    Syntax body = node.get("body");
    NodeType type = TYPES.get(node.kind);
    if (type != null) {
      start(type, name.text(), name.line, node, body, doc).enter(() -> nominal(node, body));
      return true;
    }
    switch (node.kind) {
      case "method_declaration",
          "constructor_declaration",
          "compact_constructor_declaration",
          "annotation_type_element_declaration" -> {
        Draft draft =
            start(
                NodeType.METHOD,
                node.kind.contains("constructor") ? "new" : name.text(),
                name.line,
                node,
                body,
                doc);
        Syntax parameters = node.get("parameters");
        draft.arity =
            parameters.child("spread_parameter").exists() || node.kind.startsWith("compact")
                ? -1
                : parameters.all("formal_parameter").size();
        draft.enter(
            () -> {
              head(node);
              draft.type = type(node.get("type"), EdgeKind.RETURNS);
              parameters.children().forEach(parameter -> variables(parameter, EdgeKind.TAKES));
              type(node.child("throws"), EdgeKind.USES);
              value(body);
            });
      }
      case "field_declaration", "constant_declaration" ->
          node.all("variable_declarator").forEach(variable -> field(node, variable, doc));
      case "enum_constant" -> {
        Draft draft = start(NodeType.VARIANT, name.text(), name.line, node, body, doc);
        draft.type = Chain.SELF;
        draft.enter(
            () -> {
              value(node.get("arguments"));
              members(body);
            });
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private void head(Syntax node) {
    value(node.child("modifiers"));
    List<Syntax> parameters = node.get("type_parameters").all("type_parameter");
    parameters.forEach(
        parameter -> generics.put(parameter.child("type_identifier").text(), Chain.UNKNOWN));
    parameters.forEach(
        parameter ->
            generics.put(
                parameter.child("type_identifier").text(),
                type(parameter.child("type_bound"), EdgeKind.USES)));
  }

  private void nominal(Syntax node, Syntax body) {
    head(node);
    type(node.get("superclass"), EdgeKind.EXTENDS);
    type(node.child("extends_interfaces"), EdgeKind.EXTENDS);
    type(node.get("interfaces"), EdgeKind.IMPLEMENTS);
    String outer = table;
    String schema = annotated(node, "Table", "schema");
    boolean entity =
        node.child("modifiers").children().stream()
            .anyMatch(each -> each.get("name").text().matches("(.*\\.)?(Entity|Table)"));
    table =
        entity
            ? (schema.isEmpty() ? "" : schema + ".")
                + stored(annotated(node, "Table", "name"), node.get("name").text())
            : "";
    if (entity) {
      uses(Unit.DataUse.Form.MAPPED, table, List.of(), node.get("name").line);
    }
    node.get("parameters")
        .all("formal_parameter")
        .forEach(component -> field(component, component, ""));
    members(body);
    table = outer;
  }

  private void field(Syntax node, Syntax variable, String doc) {
    Syntax name = variable.get("name");
    Draft draft =
        start(NodeType.PROPERTY, name.text(), name.line, node, variable.get("value"), doc);
    // A record's component is also its accessor.
    draft.arity = node.equals(variable) ? 0 : -1;
    draft.enter(
        () -> {
          value(node.child("modifiers"));
          draft.type = type(node.get("type"), EdgeKind.HOLDS);
          value(variable.get("value"));
          String modifiers = node.child("modifiers").text();
          if (!table.isEmpty() && !NO_COLUMN.matcher(modifiers).find()) {
            uses(
                Unit.DataUse.Form.MAPPED,
                table,
                List.of(
                    stored(
                        annotated(node, "Column", "name"),
                        name.text() + (modifiers.contains("ToOne") ? "Id" : ""))),
                name.line);
          }
        });
  }
}

package grainline.code.typescript;

import grainline.code.unit.Chain;
import grainline.code.unit.Unit;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.io.syntax.Syntax;
import java.util.regex.Pattern;

/** Reads TypeScript's declarations, imports and exports. */
final class TypeScriptReader extends TypeScriptCode {
  /** The {@code in} and {@code out} before a type parameter. */
  static final Pattern VARIANCE =
      Pattern.compile(
          "([<,]\\s*(?:/\\*[^*]*(?:\\*+[^*/][^*]*){0,9}\\*+/\\s*)?)((?:in out|out|in) +)(?=[A-Z_]\\w*\\s*(?:[,>=]|extends\\b))");

  private String doc = "";
  private int docEnd = -1;
  private boolean exported;

  /** The statements whose variables are symbols: those of a module or a namespace. */
  private boolean atTop;

  Unit read(Syntax root, int errorLine) {
    top(root);
    return unit("", "", errorLine);
  }

  private void top(Syntax body) {
    for (Syntax node : body.children()) {
      atTop = true;
      statement(node);
    }
    atTop = false;
  }

  private Draft start(NodeType kind, Syntax name, Syntax whole, Syntax body) {
    boolean quoted = name.is("string");
    Draft draft =
        draft(
            kind,
            !name.exists() ? "default" : quoted ? unquote(name.text()) : name.text(),
            name.exists() ? name.line : whole.line,
            whole);
    draft.signature = whole.before(body).replaceFirst("\\s*(=>|[;=,])$", "");
    draft.doc = whole.line <= docEnd + 2 ? doc : "";
    boolean member =
        kind == NodeType.METHOD || kind == NodeType.PROPERTY || kind == NodeType.VARIANT;
    Syntax access = whole.child("accessibility_modifier");
    draft.visibility =
        !member
            ? (exported ? "export" : "private")
            : access.exists()
                ? access.text()
                : name.is("private_property_identifier") ? "private" : "public";
    draft.hidden = !member && !exported;
    locals.remove(member ? "" : name.text());
    doc = "";
    exported = false;
    return draft;
  }

  @Override
  void statement(Syntax node) {
    boolean top = atTop;
    atTop = false;
    Syntax name = node.get("name");
    Syntax body = node.get("body");
    switch (node.kind) {
      case "comment" -> {
        doc =
            starred(node.text()).isEmpty() && node.line == docEnd + 1 ? doc : starred(node.text());
        docEnd = node.lastLine();
      }
      case "import_statement" -> imports(node);
      case "export_statement" -> export(node, top);
      case "ambient_declaration", "ERROR", "expression_statement" -> {
        boolean offered = exported;
        for (Syntax child : node.children()) {
          atTop = top;
          exported = offered;
          statement(child);
        }
      }
      case "function_declaration", "generator_function_declaration", "function_signature" ->
          callable(start(NodeType.FUNCTION, name, node, body), node);
      case "class_declaration", "abstract_class_declaration" ->
          nominal(start(NodeType.CLASS, name, node, body), node);
      case "class" -> {
        if (node.children().isEmpty()) {
          return;
        }
        nominal(
            start(NodeType.CLASS, name.exists() ? name : node.child("class"), node, body), node);
      }
      case "interface_declaration" -> nominal(start(NodeType.INTERFACE, name, node, body), node);
      case "enum_declaration" ->
          start(NodeType.ENUM, name, node, body)
              .enter(
                  () ->
                      body.children().stream()
                          .filter(each -> !each.is("comment"))
                          .forEach(
                              each ->
                                  start(
                                          NodeType.VARIANT,
                                          each.is("enum_assignment") ? each.get("name") : each,
                                          each,
                                          Syntax.NONE)
                                      .enter(() -> value(each.get("value")))));
      case "type_alias_declaration" -> {
        Syntax value = node.get("value");
        Draft alias =
            start(NodeType.ALIAS, name, node, value.is("object_type") ? value : Syntax.NONE);
        alias.enter(
            () -> {
              typeParameters(node.get("type_parameters"));
              if (value.is("object_type")) {
                members(value);
              } else {
                alias.type = type(value, EdgeKind.USES);
              }
            });
      }
      case "internal_module", "module" -> {
        if (name.exists()) {
          start(NodeType.MODULE, name, node, body).enter(() -> top(body));
        }
      }
      case "lexical_declaration", "variable_declaration" -> {
        boolean offered = exported;
        for (Syntax variable : node.all("variable_declarator")) {
          exported = offered;
          variable(variable, top);
        }
      }
      default -> value(node);
    }
    exported = false;
  }

  private void callable(Draft draft, Syntax function) {
    draft.enter(() -> draft.type = function(function, EdgeKind.TAKES, EdgeKind.RETURNS));
  }

  private void variable(Syntax variable, boolean top) {
    Syntax name = variable.get("name");
    Syntax value = variable.get("value");
    if (!top || !name.is("identifier")) {
      exported = false;
      bind(name, held(variable, EdgeKind.USES));
    } else if (value.is("arrow_function") || value.is("function_expression")) {
      Draft draft = start(NodeType.FUNCTION, name, variable, value.get("body"));
      draft.enter(
          () -> {
            type(variable.get("type"), EdgeKind.USES);
            draft.type = function(value, EdgeKind.TAKES, EdgeKind.RETURNS);
          });
    } else {
      Draft draft = start(NodeType.VARIABLE, name, variable, value);
      draft.enter(() -> draft.type = held(variable, EdgeKind.USES));
    }
  }

  private String held(Syntax variable, EdgeKind kind) {
    String value = value(variable.get("value"));
    return variable.get("type").exists() ? type(variable.get("type"), kind) : value;
  }

  private void nominal(Draft draft, Syntax node) {
    draft.enter(
        () -> {
          node.all("decorator").forEach(this::value);
          typeParameters(node.get("type_parameters"));
          type(node.child("extends_type_clause"), EdgeKind.EXTENDS);
          Syntax heritage = node.child("class_heritage");
          Syntax parent = heritage.child("extends_clause");
          refer(
              EdgeKind.EXTENDS,
              parent.exists() ? named(parent.get("value")) : "",
              parent.get("value").line);
          type(parent.get("type_arguments"), EdgeKind.USES);
          type(heritage.child("implements_clause"), EdgeKind.IMPLEMENTS);
          members(node.get("body"));
        });
  }

  private void members(Syntax body) {
    for (Syntax member : body.children()) {
      Syntax name = member.get("name");
      boolean accessor = member.child("get").exists() || member.child("set").exists();
      if (member.is("comment") || member.is("decorator") || member.is("class_static_block")) {
        statement(member);
      } else if (!name.exists()
          || name.is("computed_property_name")
          || member.is("index_signature")) {
        type(member, EdgeKind.HOLDS);
        value(member.get("body"));
      } else if (member.kind.contains("method")) {
        for (Syntax parameter : member.get("parameters").children()) {
          if (parameter.child("accessibility_modifier").exists()
              || parameter.child("readonly").exists()) {
            property(parameter, parameter.get("pattern"));
          }
        }
        callable(
            start(accessor ? NodeType.PROPERTY : NodeType.METHOD, name, member, member.get("body")),
            member);
      } else if (member.get("value").is("arrow_function") && !member.get("type").exists()) {
        callable(
            start(NodeType.METHOD, name, member, member.get("value").get("body")),
            member.get("value"));
      } else {
        property(member, name);
      }
    }
  }

  private void property(Syntax member, Syntax name) {
    Draft draft = start(NodeType.PROPERTY, name, member, member.get("value"));
    draft.enter(
        () -> {
          member.all("decorator").forEach(this::value);
          draft.type = held(member, EdgeKind.HOLDS);
        });
  }

  private void imports(Syntax node) {
    String module = Chain.module(unquote(node.get("source").text()));
    for (Syntax part : node.child("import_clause").children()) {
      if (part.is("identifier")) {
        imported(part.text(), module + " default", false, part.line);
      } else if (part.is("namespace_import")) {
        imported(part.last().text(), module, false, part.line);
      } else {
        part.all("import_specifier").forEach(name -> specifier(name, module + " ", false));
      }
    }
  }

  private void specifier(Syntax name, String prefix, boolean offered) {
    imported(
        (name.get("alias").exists() ? name.get("alias") : name.get("name")).text(),
        prefix + name.get("name").text(),
        offered,
        name.line);
  }

  private void export(Syntax node, boolean top) {
    String module =
        node.get("source").exists() ? Chain.module(unquote(node.get("source").text())) : "";
    Syntax declaration = node.get("declaration");
    node.all("decorator").forEach(this::value);
    if (declaration.exists()) {
      if (node.child("default").exists()) {
        imported("default", declaration.get("name").text(), true, node.line);
      }
      exported = true;
      atTop = top;
      statement(declaration);
    } else if (node.child("export_clause").exists()) {
      node.child("export_clause")
          .all("export_specifier")
          .forEach(name -> specifier(name, module.isEmpty() ? "" : module + " ", true));
    } else if (!module.isEmpty()) {
      imported(
          node.child("namespace_export").exists()
              ? node.child("namespace_export").last().text()
              : "*",
          module,
          true,
          node.line);
    } else if (node.get("value").is("identifier")) {
      imported("default", node.get("value").text(), true, node.line);
    } else if (node.get("value").exists()) {
      exported = true;
      Draft draft = start(NodeType.VARIABLE, Syntax.NONE, node, node.get("value"));
      draft.enter(() -> draft.type = value(node.get("value")));
    }
  }
}

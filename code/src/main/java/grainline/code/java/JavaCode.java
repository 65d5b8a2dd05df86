package grainline.code.java;

import grainline.code.unit.Chain;
import grainline.code.unit.Reader;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.io.syntax.Syntax;
import java.util.List;

/** Reads Java's types, statements and expressions. */
abstract class JavaCode extends Reader {
  /** Reads a declaration of a type or a member, and says whether the node was one. */
  abstract boolean member(Syntax node, String doc);

  /** Reads the members in a type's body. */
  abstract void members(Syntax body);

  /** Refers to each type that is named, and gives the chain of a value of the whole. */
  final String type(Syntax node, EdgeKind kind) {
    boolean base = kind == EdgeKind.EXTENDS || kind == EdgeKind.IMPLEMENTS;
    switch (node.kind) {
      case "type_identifier", "scoped_type_identifier" -> {
        String bound = node.children().isEmpty() ? generics.get(node.text()) : null;
        return bound != null
            ? bound
            : node.text().equals("var")
                ? ""
                : refer(kind, Chain.then(path(node), Chain.INSTANCE), node.line);
      }
      case "annotation", "marker_annotation" -> value(node);
      default -> {
        String first = Chain.UNKNOWN;
        for (Syntax child : node.children()) {
          String chain = type(child, base && child.is("type_arguments") ? EdgeKind.USES : kind);
          first = first.equals(Chain.UNKNOWN) && !child.is("type_arguments") ? chain : first;
        }
        return node.is("array_type") ? Chain.UNKNOWN : first;
      }
    }
    return Chain.UNKNOWN;
  }

  private String path(Syntax node) {
    if (node.children().isEmpty()) {
      return node.text();
    }
    String outer = path(node.first().is("generic_type") ? node.first().first() : node.first());
    refer(EdgeKind.USES, Chain.then(outer, Chain.CONTAINER), node.line);
    return Chain.then(outer, node.last().text());
  }

  /** Refers to all that a statement or an expression names, and gives its chain. */
  final String value(Syntax node) {
    switch (node.kind) {
      case "identifier" -> {
        String local = locals.get(node.text());
        return local != null ? local : refer(EdgeKind.USES, node.text(), node.line);
      }
      case "this" -> {
        return Chain.SELF;
      }
      case "super" -> {
        return Chain.SUPER;
      }
      case "field_access" -> {
        return refer(
            EdgeKind.USES,
            Chain.then(value(node.get("object")), node.get("field").text()),
            node.get("field").line);
      }
      case "method_invocation" -> {
        String name = node.get("name").text() + Chain.ARITY + arguments(node);
        type(node.get("type_arguments"), EdgeKind.USES);
        String callee =
            refer(
                EdgeKind.CALLS,
                node.get("object").exists() ? Chain.then(value(node.get("object")), name) : name,
                node.get("name").line);
        return Chain.then(callee, Chain.CALL);
      }
      case "method_reference" -> {
        String owner =
            node.first().kind.contains("type")
                ? type(node.first(), EdgeKind.USES)
                : value(node.first());
        refer(
            EdgeKind.CALLS,
            Chain.then(owner, node.last().is("new") ? "new" : node.last().text() + Chain.ARITY),
            node.last().line);
      }
      case "object_creation_expression" -> {
        return creation(node);
      }
      case "local_variable_declaration",
          "resource",
          "enhanced_for_statement",
          "formal_parameter",
          "catch_formal_parameter",
          "spread_parameter" ->
          variables(node, EdgeKind.USES);
      case "cast_expression" -> {
        value(node.get("value"));
        return type(node.get("type"), EdgeKind.USES);
      }
      case "instanceof_expression" -> {
        value(node.get("left"));
        value(node.get("pattern"));
        locals.put(node.get("name").text(), type(node.get("right"), EdgeKind.USES));
      }
      case "type_pattern", "record_pattern_component" ->
          locals.put(node.last().text(), type(node.first(), EdgeKind.USES));
      case "parenthesized_expression" -> {
        return value(node.first());
      }
      case "lambda_expression" ->
          nested(
              () -> {
                Syntax parameters = node.get("parameters");
                (parameters.is("identifier") ? List.of(parameters) : parameters.all("identifier"))
                    .forEach(name -> locals.put(name.text(), Chain.UNKNOWN));
                parameters.all("formal_parameter").forEach(this::value);
                value(node.get("body"));
              });
      case "annotation", "marker_annotation" -> {
        refer(
            EdgeKind.USES,
            Chain.then(node.get("name").text().replaceAll("[.\\s]+", " "), Chain.INSTANCE),
            node.line);
        value(node.get("arguments"));
      }
      case "element_value_pair" -> value(node.get("value"));
      case "block",
          "for_statement",
          "catch_clause",
          "switch_rule",
          "try_with_resources_statement" ->
          nested(() -> node.children().forEach(this::value));
      case "string_literal", "binary_expression" -> {
        String text = concatenation(node, node.line);
        string(text, node.line);
      }
      case "type_identifier", "scoped_type_identifier", "generic_type" -> type(node, EdgeKind.USES);
      case "break_statement", "continue_statement" -> {}
      default -> {
        if (!member(node, "")) {
          node.children().forEach(this::value);
        }
      }
    }
    return Chain.UNKNOWN;
  }

  private String creation(Syntax node) {
    String type = type(node.get("type"), EdgeKind.USES);
    refer(
        EdgeKind.CALLS,
        Chain.then(type, "new" + Chain.ARITY + arguments(node)),
        node.get("type").line);
    if (node.child("class_body").exists()) {
      Draft anonymous = draft(NodeType.CLASS, "new", node.line, node);
      anonymous.signature = node.before(node.child("class_body"));
      anonymous.enter(
          () -> {
            refer(EdgeKind.IMPLEMENTS, type, node.get("type").line);
            members(node.child("class_body"));
          });
    }
    return type;
  }

  /** SQL is often written as strings that are added together, a line each. */
  private String concatenation(Syntax node, int line) {
    if (node.is("string_literal")) {
      return "\n".repeat(node.line > line ? 1 : 0) + unquote(node.text());
    }
    if (!node.is("binary_expression")) {
      value(node);
      return HOLE;
    }
    return concatenation(node.get("left"), line)
        + concatenation(node.get("right"), node.get("left").last().line);
  }

  private int arguments(Syntax call) {
    List<Syntax> arguments =
        call.get("arguments").children().stream()
            .filter(child -> !child.kind.endsWith("comment"))
            .toList();
    arguments.forEach(this::value);
    return arguments.size();
  }

  /** Binds the variables that a node declares, with their written or inferred type. */
  final void variables(Syntax node, EdgeKind kind) {
    value(node.child("modifiers"));
    Syntax written =
        node.get("type").exists()
            ? node.get("type")
            : node.children().stream()
                .filter(child -> child.kind.contains("type"))
                .findFirst()
                .orElse(Syntax.NONE);
    String type = type(written, kind);
    for (Syntax variable :
        node.get("name").exists() ? List.of(node) : node.all("variable_declarator")) {
      String held = value(variable.get("value"));
      locals.put(
          variable.get("name").text(),
          node.is("spread_parameter") || (type.isEmpty() && node.is("enhanced_for_statement"))
              ? Chain.UNKNOWN
              : type.isEmpty() ? held : type);
    }
    value(node.get("body"));
  }
}

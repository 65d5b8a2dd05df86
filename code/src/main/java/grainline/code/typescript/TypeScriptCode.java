package grainline.code.typescript;

import grainline.code.unit.Chain;
import grainline.code.unit.Reader;
import grainline.graph.EdgeKind;
import grainline.io.syntax.Syntax;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads TypeScript's types and expressions. */
abstract class TypeScriptCode extends Reader {
  private static final Set<String> WRAPPERS =
      Set.of("Promise", "Readonly", "Partial", "Required", "NonNullable", "Awaited");

  /** Reads a statement or a member that may declare something. */
  abstract void statement(Syntax node);

  /** Refers to each type that is named, and gives the chain of a value of the whole. */
  final String type(Syntax node, EdgeKind kind) {
    EdgeKind inner = kind == EdgeKind.EXTENDS || kind == EdgeKind.IMPLEMENTS ? EdgeKind.USES : kind;
    switch (node.kind) {
      case "type_identifier" -> {
        String bound = generics.get(node.text());
        return bound != null
            ? bound
            : refer(kind, Chain.then(node.text(), Chain.INSTANCE), node.line);
      }
      case "nested_type_identifier" -> {
        refer(
            EdgeKind.USES,
            Chain.then(node.first().text().replaceAll("[.\\s]+", " "), Chain.CONTAINER),
            node.line);
        return refer(
            kind,
            Chain.then(node.text().replaceAll("[.\\s]+", " "), Chain.INSTANCE),
            node.last().line);
      }
      case "generic_type" -> {
        String whole = type(node.get("name"), kind);
        String held = type(node.get("type_arguments"), inner);
        return WRAPPERS.contains(node.get("name").text()) ? held : whole;
      }
      case "this_type" -> {
        return Chain.SELF;
      }
      case "type_query" -> {
        return value(node.last());
      }
      case "type_parameters" -> typeParameters(node);
      case "infer_type", "mapped_type_clause" -> {
        Syntax name = node.child("type_identifier");
        generics.put(name.text(), Chain.UNKNOWN);
        node.children().stream()
            .filter(child -> !child.equals(name))
            .forEach(child -> type(child, inner));
      }
      case "computed_property_name" -> value(node);
      default -> {
        Map<String, String> outer = generics;
        boolean binds =
            node.kind.endsWith("signature")
                || node.is("function_type")
                || node.is("conditional_type")
                || node.is("constructor_type");
        generics = binds ? new HashMap<>(generics) : generics;
        List<String> chains =
            node.children().stream()
                .map(child -> type(child, node.kind.endsWith("clause") ? kind : inner))
                .filter(chain -> !chain.equals(Chain.UNKNOWN))
                .toList();
        generics = outer;
        boolean whole =
            node.is("type_annotation")
                || node.is("union_type")
                || node.is("parenthesized_type")
                || node.is("type_arguments")
                || node.is("constraint")
                || node.is("readonly_type");
        return whole && chains.size() == 1 ? chains.getFirst() : Chain.UNKNOWN;
      }
    }
    return Chain.UNKNOWN;
  }

  final void typeParameters(Syntax list) {
    list.all("type_parameter")
        .forEach(parameter -> generics.put(parameter.get("name").text(), Chain.UNKNOWN));
    for (Syntax parameter : list.all("type_parameter")) {
      generics.put(parameter.get("name").text(), type(parameter.get("constraint"), EdgeKind.USES));
      type(parameter.get("value"), EdgeKind.USES);
    }
  }

  private boolean isLocal(Syntax node) {
    return node.is("identifier") && locals.containsKey(node.text());
  }

  /** The chain of a name or a member, with references to what comes before its last part. */
  final String named(Syntax node) {
    if (node.is("identifier") || node.is("shorthand_property_identifier")) {
      return locals.getOrDefault(node.text(), node.text());
    }
    if (!node.is("member_expression")) {
      return value(node);
    }
    Syntax object = node.get("object");
    if (object.is("as_expression") || object.is("satisfies_expression")) {
      // The grammar reads `x as a.b.C` as the member C of `x as a.b`.
      value(object.first());
      return Chain.then(
          object.last().text().replaceAll("[.\\s]+", " ") + " " + node.get("property").text(),
          Chain.INSTANCE);
    }
    String start = named(object);
    if ((object.is("identifier") && !isLocal(object)) || object.is("member_expression")) {
      refer(EdgeKind.USES, start, object.last().exists() ? object.last().line : object.line);
    }
    return Chain.then(start, node.get("property").text());
  }

  /** Refers to all that an expression names, and gives its chain. */
  final String value(Syntax node) {
    switch (node.kind) {
      case "identifier", "shorthand_property_identifier", "member_expression" -> {
        boolean local = node.children().isEmpty() && locals.containsKey(node.text());
        return local
            ? named(node)
            : refer(
                EdgeKind.USES, named(node), node.last().exists() ? node.last().line : node.line);
      }
      case "this" -> {
        return Chain.SELF;
      }
      case "super" -> {
        return Chain.SUPER;
      }
      case "call_expression", "new_expression" -> {
        Syntax function =
            node.is("new_expression") ? node.get("constructor") : node.get("function");
        String callee = named(function);
        if (function.is("member_expression") || (function.is("identifier") && !isLocal(function))) {
          refer(
              EdgeKind.CALLS,
              callee,
              function.last().exists() ? function.last().line : function.line);
        }
        type(node.get("type_arguments"), EdgeKind.USES);
        value(node.get("arguments"));
        return Chain.then(callee, Chain.CALL);
      }
      case "as_expression", "satisfies_expression" -> {
        String held = value(node.first());
        String type = type(node.last(), EdgeKind.USES);
        return node.is("as_expression") && !node.last().is("const") ? type : held;
      }
      case "await_expression", "parenthesized_expression", "non_null_expression" -> {
        return value(node.last());
      }
      case "arrow_function", "function_expression", "generator_function", "method_definition" ->
          nested(
              () -> {
                Map<String, String> outer = generics;
                generics = new HashMap<>(generics);
                function(node, EdgeKind.USES, EdgeKind.USES);
                generics = outer;
              });
      case "for_in_statement", "catch_clause" ->
          nested(
              () -> {
                value(node.get("right"));
                bind(
                    node.is("catch_clause") ? node.get("parameter") : node.get("left"),
                    Chain.UNKNOWN);
                value(node.get("body"));
              });
      case "statement_block", "for_statement" ->
          nested(() -> node.children().forEach(this::statement));
      case "type_arguments", "type_annotation" -> type(node, EdgeKind.USES);
      case "string", "template_string" -> {
        String text = node.text();
        for (Syntax hole : node.all("template_substitution")) {
          value(hole);
          text = text.replace(hole.text(), HOLE);
        }
        string(unquote(text), node.line);
      }
      case "jsx_closing_element" -> {}
      default -> node.children().forEach(this::statement);
    }
    return Chain.UNKNOWN;
  }

  /** Reads a function's parameters and body, and gives the chain of what it returns. */
  final String function(Syntax node, EdgeKind takes, EdgeKind returns) {
    typeParameters(node.get("type_parameters"));
    bind(node.get("parameter"), Chain.UNKNOWN);
    for (Syntax parameter : node.get("parameters").children()) {
      parameter.all("decorator").forEach(this::value);
      value(parameter.get("value"));
      bind(parameter.get("pattern"), type(parameter.get("type"), takes));
    }
    String type = type(node.get("return_type"), returns);
    value(node.get("body"));
    return type;
  }

  final void bind(Syntax pattern, String held) {
    switch (pattern.kind) {
      case "identifier" -> locals.put(pattern.text(), held);
      case "shorthand_property_identifier_pattern" ->
          locals.put(pattern.text(), Chain.then(held, pattern.text()));
      case "object_pattern" ->
          pattern
              .children()
              .forEach(child -> bind(child, child.is("rest_pattern") ? Chain.UNKNOWN : held));
      case "pair_pattern" -> bind(pattern.get("value"), Chain.UNKNOWN);
      case "assignment_pattern", "object_assignment_pattern" -> {
        value(pattern.get("right"));
        bind(pattern.get("left"), held);
      }
      default -> pattern.children().forEach(child -> bind(child, Chain.UNKNOWN));
    }
  }
}

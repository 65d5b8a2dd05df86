package grainline.code.rust;

import grainline.code.unit.Chain;
import grainline.code.unit.Reader;
import grainline.graph.EdgeKind;
import grainline.io.syntax.Syntax;
import java.util.List;
import java.util.Set;

/** Reads Rust's types, expressions and patterns. */
abstract class RustCode extends Reader {
  /** Types whose methods are mostly those of what they hold, once it is unwrapped. */
  private static final Set<String> WRAPPERS =
      Set.of(
          "Box",
          "Arc",
          "Rc",
          "Option",
          "Mutex",
          "RwLock",
          "RefCell",
          "AtomicRefCell",
          "Cow",
          "Pin");

  private static final Set<String> PATHS =
      Set.of(
          "identifier",
          "type_identifier",
          "scoped_identifier",
          "scoped_type_identifier",
          "generic_type",
          "generic_type_with_turbofish");

  /** Reads what stands in a module, a trait, an impl or a block, and gives the last one's value. */
  abstract String items(Syntax parent);

  /** The chain of a path, with a reference to each part but the last. */
  final String path(Syntax node, EdgeKind kind) {
    return switch (node.kind) {
      case "identifier", "type_identifier" -> {
        String name = node.text();
        yield name.equals("Self") ? Chain.SELF : generics.getOrDefault(name, name);
      }
      case "crate", "self", "super" -> Chain.module(node.kind);
      case "scoped_identifier", "scoped_type_identifier" -> {
        Syntax before = node.get("path");
        String name = node.get("name").text();
        if (!before.exists()) {
          yield Chain.module(name);
        }
        String start = path(before, kind);
        if (!start.equals(Chain.SELF)
            && !generics.containsKey(before.children().isEmpty() ? before.text() : "")) {
          refer(EdgeKind.USES, Chain.then(start, Chain.CONTAINER), before.line);
        }
        yield Chain.then(start, name);
      }
      case "generic_type", "generic_type_with_turbofish", "generic_function" -> {
        type(node.get("type_arguments"), kind);
        yield path(node.first(), kind);
      }
      default -> type(node, EdgeKind.USES);
    };
  }

  /** Refers to each type that is named, and gives the chain of a value of the whole. */
  final String type(Syntax node, EdgeKind kind) {
    EdgeKind inner = kind == EdgeKind.IMPLEMENTS || kind == EdgeKind.EXTENDS ? EdgeKind.USES : kind;
    switch (node.kind) {
      case "type_identifier", "scoped_type_identifier", "scoped_identifier" -> {
        String chain = path(node, inner);
        boolean bound =
            chain.equals(Chain.SELF)
                || (node.children().isEmpty() && generics.containsKey(node.text()));
        return bound
            ? chain
            : refer(
                kind,
                Chain.then(chain, Chain.INSTANCE),
                node.last().exists() ? node.last().line : node.line);
      }
      case "generic_type" -> {
        String whole = type(node.get("type"), kind);
        String held = type(node.get("type_arguments"), inner);
        String name =
            (node.get("type").children().isEmpty() ? node.get("type") : node.get("type").last())
                .text();
        return WRAPPERS.contains(name)
                || name.endsWith("Guard")
                || (name.endsWith("Result")
                    && kind == EdgeKind.RETURNS
                    && !held.equals(Chain.UNKNOWN))
            ? held
            : whole;
      }
      case "type_binding" -> type(node.get("type"), inner);
      case "lifetime", "primitive_type" -> {}
      case "block", "macro_invocation" -> value(node);
      default -> {
        String first = Chain.UNKNOWN;
        for (Syntax child : node.children()) {
          String chain = type(child, node.is("trait_bounds") ? kind : inner);
          first = first.equals(Chain.UNKNOWN) ? chain : first;
        }
        return node.is("tuple_type") || node.is("array_type") || node.is("function_type")
            ? Chain.UNKNOWN
            : first;
      }
    }
    return Chain.UNKNOWN;
  }

  /** Refers to all that an expression names, and gives its chain. */
  final String value(Syntax node) {
    switch (node.kind) {
      case "identifier" -> {
        String local = locals.get(node.text());
        return local != null ? local : refer(EdgeKind.USES, path(node, EdgeKind.USES), node.line);
      }
      case "self" -> {
        return Chain.SELF;
      }
      case "scoped_identifier", "generic_function" -> {
        return refer(EdgeKind.USES, callee(node), node.last().line);
      }
      case "field_expression" -> {
        return refer(EdgeKind.USES, callee(node), node.last().line);
      }
      case "call_expression" -> {
        return call(node);
      }
      case "struct_expression" -> {
        String type =
            type(
                node.get("name").is("generic_type_with_turbofish")
                    ? node.get("name").first()
                    : node.get("name"),
                EdgeKind.USES);
        for (Syntax field : node.get("body").children()) {
          Syntax name = field.is("shorthand_field_initializer") ? field.last() : field.get("field");
          refer(
              EdgeKind.USES,
              Chain.then(type, name.kind.endsWith("identifier") ? name.text() : ""),
              name.line);
          value(field);
        }
        return type;
      }
      case "let_declaration", "let_condition" -> {
        String held = value(node.get("value"));
        value(node.get("alternative"));
        bind(
            node.get("pattern"),
            node.get("type").exists() ? type(node.get("type"), EdgeKind.USES) : held);
      }
      case "for_expression" ->
          nested(
              () -> {
                value(node.get("value"));
                bind(node.get("pattern"), Chain.UNKNOWN);
                value(node.get("body"));
              });
      case "match_expression" -> {
        String held = value(node.get("value"));
        node.get("body")
            .all("match_arm")
            .forEach(
                arm ->
                    nested(
                        () -> {
                          bind(arm.get("pattern").first(), held);
                          value(arm.get("pattern").get("condition"));
                          value(arm.get("value"));
                        }));
      }
      case "closure_expression" ->
          nested(
              () -> {
                parameters(node.get("parameters"), EdgeKind.USES);
                type(node.get("return_type"), EdgeKind.USES);
                value(node.get("body"));
              });
      case "block" -> {
        String[] last = new String[1];
        nested(() -> last[0] = items(node));
        return last[0];
      }
      case "if_expression", "while_expression" ->
          nested(() -> node.children().forEach(this::value));
      case "type_cast_expression" -> {
        value(node.get("value"));
        return type(node.get("type"), EdgeKind.USES);
      }
      case "reference_expression", "unary_expression", "parenthesized_expression" -> {
        return value(node.last());
      }
      case "try_expression", "await_expression" -> {
        return value(node.first());
      }
      case "macro_invocation" -> {
        refer(EdgeKind.CALLS, path(node.get("macro"), EdgeKind.USES) + "!", node.line);
        tokens(node.child("token_tree"));
      }
      case "string_literal", "raw_string_literal" ->
          string(unquote(node.text()).replaceAll("\\{[\\w:?]*}", HOLE), node.line);
      case "attribute_item", "label" -> {}
      default -> node.children().forEach(this::value);
    }
    return Chain.UNKNOWN;
  }

  private String callee(Syntax node) {
    if (node.is("generic_function")) {
      type(node.get("type_arguments"), EdgeKind.USES);
      return callee(node.get("function"));
    }
    if (node.is("field_expression")) {
      return Chain.then(
          value(node.get("value")),
          node.get("field").is("field_identifier") ? node.get("field").text() : "");
    }
    if (!PATHS.contains(node.kind) || (node.is("identifier") && locals.containsKey(node.text()))) {
      value(node);
      return Chain.UNKNOWN;
    }
    return path(node, EdgeKind.USES);
  }

  private String call(Syntax node) {
    Syntax function = node.get("function");
    Syntax named = function.is("generic_function") ? function.get("function") : function;
    String callee =
        refer(
            EdgeKind.CALLS,
            callee(function),
            named.last().exists() ? named.last().line : named.line);
    String first = Chain.UNKNOWN;
    for (Syntax argument : node.get("arguments").children().reversed()) {
      first = value(argument);
    }
    boolean wraps =
        callee.equals("Some")
            || callee.equals("Ok")
            || (callee.endsWith(" new")
                && WRAPPERS.contains(callee.substring(0, callee.length() - " new".length())));
    return wraps ? first : Chain.then(callee, Chain.CALL);
  }

  final void parameters(Syntax list, EdgeKind kind) {
    for (Syntax parameter : list.children()) {
      if (parameter.is("parameter")) {
        bind(parameter.get("pattern"), type(parameter.get("type"), kind));
      } else if (list.is("closure_parameters")) {
        bind(parameter, Chain.UNKNOWN);
      }
    }
  }

  private void bind(Syntax pattern, String held) {
    switch (pattern.kind) {
      case "identifier", "shorthand_field_identifier" -> {
        String name = pattern.text();
        if (!name.isEmpty() && Character.isUpperCase(name.charAt(0))) {
          refer(EdgeKind.USES, name, pattern.line);
        } else {
          locals.put(name, held);
        }
      }
      case "scoped_identifier" -> value(pattern);
      case "tuple_struct_pattern" -> {
        String variant =
            refer(EdgeKind.USES, path(pattern.get("type"), EdgeKind.USES), pattern.line);
        String inside =
            variant.equals("Some") || variant.equals("Ok")
                ? held
                : pattern.children().size() == 2 ? Chain.then(variant, "0") : Chain.UNKNOWN;
        pattern.children().stream().skip(1).forEach(child -> bind(child, inside));
      }
      case "struct_pattern" -> {
        String type = type(pattern.get("type"), EdgeKind.USES);
        for (Syntax field : pattern.all("field_pattern")) {
          bind(
              field.get("pattern").exists() ? field.get("pattern") : field.get("name"),
              refer(
                  EdgeKind.USES,
                  Chain.then(type, field.get("name").text()),
                  field.get("name").line));
        }
      }
      case "reference_pattern", "ref_pattern", "mut_pattern", "or_pattern" ->
          pattern.children().forEach(child -> bind(child, held));
      default -> pattern.children().forEach(child -> bind(child, Chain.UNKNOWN));
    }
  }

  /** A macro's arguments are not parsed, so paths and calls are read off its tokens. */
  final void tokens(Syntax tree) {
    String chain = Chain.UNKNOWN;
    int end = tree.start;
    List<Syntax> tokens = tree.children();
    for (int i = 0; i < tokens.size(); i++) {
      Syntax token = tokens.get(i);
      String gap = tree.slice(end, token.start).strip();
      if (token.is("identifier") || token.is("self") || token.is("crate") || token.is("super")) {
        end =
            token.start
                + (token.is("identifier") ? token.end() - token.start : token.kind.length());
        String next =
            tree.slice(end, i + 1 < tokens.size() ? tokens.get(i + 1).start + 1 : end).strip();
        boolean continues = gap.equals("::") || (gap.endsWith(".") && !gap.endsWith(".."));
        String name = tree.slice(token.start, end);
        boolean local =
            !continues && !next.startsWith("::") && (token.is("self") || locals.containsKey(name));
        chain =
            continues
                ? Chain.then(gap.matches("::|\\??\\s*\\.") ? chain : Chain.UNKNOWN, name)
                : local ? locals.getOrDefault(name, Chain.SELF) : path(token, EdgeKind.USES);
        // A name before a single colon or an equals sign labels an argument.
        if (!local
            && !chain.equals(Chain.SELF)
            && !generics.containsKey(name)
            && !next.matches("(?s):[^:].*|=[^=>].*")) {
          refer(
              next.startsWith("(") || (next.startsWith("!") && !next.startsWith("!="))
                  ? EdgeKind.CALLS
                  : EdgeKind.USES,
              next.startsWith("::")
                  ? Chain.then(chain, Chain.CONTAINER)
                  : next.startsWith("!") && !next.startsWith("!=") ? chain + "!" : chain,
              token.line);
        }
      } else {
        if (token.is("token_tree")) {
          tokens(token);
        } else {
          value(token);
        }
        chain =
            token.is("token_tree") && gap.isEmpty() ? Chain.then(chain, Chain.CALL) : Chain.UNKNOWN;
        end = token.end();
      }
    }
  }
}

package grainline.code.python;

import grainline.code.unit.Chain;
import grainline.code.unit.Reader;
import grainline.graph.EdgeKind;
import grainline.io.syntax.Syntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads Python's expressions and annotations. */
abstract class PythonCode extends Reader {
  private static final Pattern DOTTED = Pattern.compile("[A-Za-z_][\\w.]*");
  private static final Set<String> WRAPPERS =
      Set.of("Optional", "Annotated", "Final", "ClassVar", "Mapped", "Type", "type", "Awaitable");

  /** The tables that the present function names, and the words in it that may be their columns. */
  private List<Map.Entry<Tables.Use, Integer>> tables = new ArrayList<>();

  private Set<String> words = new LinkedHashSet<>();

  /** Reads a statement that may declare something. */
  abstract void statement(Syntax node);

  /** Runs the reading of a function or a module, and then notes the tables that it named. */
  final void withTables(Runnable read) {
    List<Map.Entry<Tables.Use, Integer>> outerTables = tables;
    Set<String> outerWords = words;
    tables = new ArrayList<>();
    words = new LinkedHashSet<>();
    read.run();
    tables.forEach(
        use -> uses(use.getKey().form(), use.getKey().table(), List.copyOf(words), use.getValue()));
    tables = outerTables;
    words = outerWords;
  }

  /** Refers to each type that an annotation names, and gives the chain of a value of it. */
  final String type(Syntax node, EdgeKind kind) {
    EdgeKind inner = kind == EdgeKind.EXTENDS ? EdgeKind.USES : kind;
    switch (node.kind) {
      case "identifier", "attribute", "member_type" -> {
        String chain = node.is("member_type") ? node.text().replace('.', ' ') : named(node);
        return chain.endsWith("Self")
            ? Chain.SELF
            : isLocal(node)
                ? Chain.UNKNOWN
                : refer(
                    kind,
                    Chain.then(chain, Chain.INSTANCE),
                    node.last().exists() ? node.last().line : node.line);
      }
      case "string" -> {
        List<String> chains =
            DOTTED
                .matcher(unquote(node.text()))
                .results()
                .map(
                    name ->
                        refer(
                            kind,
                            Chain.then(
                                name.group().replaceAll("\\.+", " ").strip(), Chain.INSTANCE),
                            node.line))
                .toList();
        return chains.size() == 1 ? chains.getFirst() : Chain.UNKNOWN;
      }
      case "subscript", "generic_type" -> {
        String name = node.first().text().replaceFirst("(?s).*\\.", "");
        String whole = type(node.first(), kind);
        String held = Chain.UNKNOWN;
        for (Syntax argument : node.children().subList(1, node.children().size()).reversed()) {
          held = name.equals("Literal") ? value(argument) : type(argument, inner);
        }
        return WRAPPERS.contains(name) ? held : whole;
      }
      case "call", "keyword_argument", "lambda" -> value(node);
      default -> {
        List<String> chains =
            node.children().stream()
                .filter(child -> !child.is("none"))
                .map(child -> type(child, node.is("argument_list") ? kind : inner))
                .toList();
        return chains.size() == 1 ? chains.getFirst() : Chain.UNKNOWN;
      }
    }
    return Chain.UNKNOWN;
  }

  private boolean isLocal(Syntax node) {
    return node.is("identifier") && locals.containsKey(node.text());
  }

  /** The chain of a name or an attribute, with references to what comes before its last part. */
  private String named(Syntax node) {
    if (node.is("identifier")) {
      return locals.getOrDefault(node.text(), node.text());
    }
    if (!node.is("attribute")) {
      return value(node);
    }
    Syntax object = node.get("object");
    String start = named(object);
    if ((object.is("identifier") && !isLocal(object)) || object.is("attribute")) {
      refer(
          EdgeKind.USES,
          Chain.then(start, Chain.CONTAINER),
          object.last().exists() ? object.last().line : object.line);
    }
    words.add(node.get("attribute").text());
    return Chain.then(start, node.get("attribute").text());
  }

  /** Refers to all that an expression names, and gives its chain. */
  final String value(Syntax node) {
    switch (node.kind) {
      case "identifier", "attribute" -> {
        return isLocal(node)
            ? named(node)
            : refer(
                EdgeKind.USES, named(node), node.last().exists() ? node.last().line : node.line);
      }
      case "call" -> {
        return call(node);
      }
      case "await", "parenthesized_expression" -> {
        return value(node.last());
      }
      case "keyword_argument" -> value(node.get("value"));
      case "string", "concatenated_string" -> {
        String text = literal(node);
        string(text, node.line);
        if (text.length() < 64) {
          words.add(text);
        }
      }
      case "lambda" ->
          nested(
              () -> {
                parameters(node.get("parameters"), false);
                value(node.get("body"));
              });
      case "list_comprehension",
          "set_comprehension",
          "dictionary_comprehension",
          "generator_expression" ->
          nested(
              () -> {
                node.children().stream()
                    .filter(child -> !child.role.equals("body"))
                    .forEach(this::value);
                value(node.get("body"));
              });
      case "for_statement", "for_in_clause" -> {
        bind(node.get("left"), Chain.UNKNOWN);
        node.children().stream().filter(child -> !child.role.equals("left")).forEach(this::value);
      }
      case "as_pattern" -> bind(node.get("alias").first(), value(node.first()));
      case "named_expression" -> bind(node.get("name"), value(node.get("value")));
      case "dotted_name" ->
          refer(
              EdgeKind.USES,
              locals.containsKey(node.text()) ? "" : node.text().replaceAll("[.\\s]+", " "),
              node.line);
      case "global_statement", "nonlocal_statement", "comment" -> {}
      default -> node.children().forEach(this::statement);
    }
    return Chain.UNKNOWN;
  }

  private String literal(Syntax node) {
    if (node.is("concatenated_string")) {
      StringBuilder text = new StringBuilder();
      Syntax previous = node.first();
      for (Syntax part : node.all("string")) {
        text.append(
                "\n"
                    .repeat(
                        Math.max(0, part.line - previous.lastLine())
                            * (part.equals(previous) ? 0 : 1)))
            .append(literal(part));
        previous = part;
      }
      return text.toString();
    }
    String text = node.text();
    for (Syntax hole : node.all("interpolation")) {
      value(hole.get("expression"));
      text = text.replace(hole.text(), HOLE);
    }
    return unquote(text);
  }

  /** The arguments that are plain strings, by position. */
  static List<String> strings(Syntax call) {
    return call.get("arguments").all("string").stream().map(text -> unquote(text.text())).toList();
  }

  private static String keyword(Syntax call, String... names) {
    return call.get("arguments").all("keyword_argument").stream()
        .filter(
            argument ->
                argument.get("value").is("string")
                    && List.of(names).contains(argument.get("name").text()))
        .map(argument -> unquote(argument.get("value").text()))
        .findFirst()
        .orElse("");
  }

  private String call(Syntax node) {
    Syntax function = node.get("function");
    Syntax name = function.is("attribute") ? function.get("attribute") : function;
    String callee = named(function);
    if (callee.equals("super")) {
      value(node.get("arguments"));
      return Chain.SUPER;
    }
    if (name.is("identifier") && !isLocal(function)) {
      refer(EdgeKind.CALLS, callee, name.line);
      String named = keyword(node, "name", "table_name", "tableName");
      String written =
          (function.get("object").is("identifier") ? function.get("object").text() : "")
              + (function.is("attribute") ? "." : "")
              + name.text();
      Tables.of(written, named.isEmpty() ? strings(node) : List.of(named), keyword(node, "schema"))
          .ifPresent(use -> tables.add(Map.entry(use, name.line)));
    }
    List<Syntax> arguments = node.get("arguments").children();
    if (callee.matches("(\\w+ )?cast") && arguments.size() == 2) {
      value(arguments.get(1));
      return type(arguments.get(0), EdgeKind.USES);
    }
    value(node.get("arguments"));
    return Chain.then(callee, Chain.CALL);
  }

  /** With {@code method}, the first is the instance or the class. */
  final void parameters(Syntax list, boolean method) {
    Map<String, String> bound = new HashMap<>();
    for (Syntax parameter : list.children()) {
      Syntax name = parameter.get("name").exists() ? parameter.get("name") : parameter;
      while (!name.children().isEmpty()) {
        name = name.first();
      }
      String type =
          type(parameter.get("type"), list.is("parameters") ? EdgeKind.TAKES : EdgeKind.USES);
      value(parameter.get("value"));
      if (name.is("identifier")) {
        bound.put(name.text(), method && bound.isEmpty() ? Chain.SELF : type);
      }
    }
    locals.putAll(bound);
  }

  final void bind(Syntax target, String held) {
    if (target.is("identifier")) {
      // A value that is not known says nothing against the type that the name had.
      locals.merge(
          target.text(),
          held,
          (old, now) -> now.startsWith(Chain.UNKNOWN) && old.endsWith(Chain.INSTANCE) ? old : now);
    } else if (target.is("attribute") || target.is("subscript")) {
      value(target);
    } else {
      target.children().forEach(child -> bind(child, Chain.UNKNOWN));
    }
  }
}

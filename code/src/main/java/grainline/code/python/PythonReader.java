package grainline.code.python;

import grainline.code.unit.Chain;
import grainline.code.unit.Unit;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.io.syntax.Syntax;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads Python's definitions, assignments and imports. */
final class PythonReader extends PythonCode {
  private static final Pattern TABLE_NAME =
      Pattern.compile("(?m)^\\s*(?:__tablename__|db_table)\\s*(?::[^=]+)?=\\s*[\"']([^\"']+)");
  private static final Pattern SCHEMA =
      Pattern.compile("__table_args__[^=]*=[^=]*[\"']schema[\"']\\s*:\\s*[\"'](\\w+)");

  private final boolean isPackage;
  private final Set<String> declared = new HashSet<>();

  /** The table that the class being read is mapped to, or "". */
  private String table = "";

  PythonReader(boolean isPackage) {
    this.isPackage = isPackage;
  }

  Unit read(Syntax root, int errorLine) {
    withTables(() -> root.children().forEach(this::statement));
    return unit(doc(root), "", errorLine);
  }

  private static String doc(Syntax body) {
    Syntax first =
        body.children().stream()
            .filter(child -> !child.is("comment"))
            .findFirst()
            .orElse(Syntax.NONE);
    Syntax text = first.is("expression_statement") ? first.first() : first;
    return text.is("string")
        ? ("\n" + unquote(text.text()).strip()).replaceAll("\n {4,8}", "\n").strip()
        : "";
  }

  @Override
  void statement(Syntax node) {
    switch (node.kind) {
      case "decorated_definition" -> definition(node.get("definition"), node.all("decorator"));
      case "function_definition", "class_definition" -> definition(node, List.of());
      case "assignment" -> assignment(node);
      case "type_alias_statement" -> {
        Syntax name =
            node.first().is("type")
                ? node.children().get(node.children().size() - 2)
                : node.first();
        while (!name.children().isEmpty()) {
          name = name.first();
        }
        Draft alias = start(NodeType.ALIAS, name, node, Syntax.NONE);
        alias.enter(() -> alias.type = type(node.last(), EdgeKind.USES));
      }
      case "import_statement" ->
          node.children().stream()
              .filter(child -> child.role.equals("name"))
              .forEach(
                  name -> {
                    boolean aliased = name.is("aliased_import");
                    imported(
                        (aliased ? name.get("alias") : name.first()).text(),
                        aliased ? module(name.get("name")) : Chain.module(name.first().text()),
                        false,
                        name.line);
                  });
      case "import_from_statement" -> importFrom(node);
      case "future_import_statement" -> {}
      case "expression_statement" -> {
        if (!node.first().is("string")) {
          value(node);
        }
      }
      default -> value(node);
    }
  }

  private static String module(Syntax name) {
    String text = name.text().replaceAll("\\s", "");
    int dots = text.length() - text.replaceFirst("^\\.+", "").length();
    return Stream.concat(
            Stream.of(text.substring(0, dots)),
            Arrays.stream(text.substring(dots).split("\\.", -1)))
        .filter(part -> !part.isEmpty())
        .map(Chain::module)
        .collect(Collectors.joining(" "));
  }

  private void importFrom(Syntax node) {
    String module = module(node.get("module_name"));
    for (Syntax name : node.children()) {
      if (name.is("wildcard_import")) {
        imported("*", module, isPackage, name.line);
      } else if (name.role.equals("name")) {
        String original = (name.is("aliased_import") ? name.get("name") : name).text();
        String alias = name.is("aliased_import") ? name.get("alias").text() : original;
        imported(
            alias,
            module + " " + original,
            scope == Unit.FILE
                && (isPackage || (name.is("aliased_import") && alias.equals(original))),
            name.line);
      }
    }
  }

  private Draft start(NodeType kind, Syntax name, Syntax whole, Syntax body) {
    Draft draft = draft(kind, name, whole);
    draft.signature =
        whole.before(body).replaceFirst("\\s*(#.*)?$", "").replaceFirst("\\s*[:=]$", "");
    boolean hidden = name.text().startsWith("_") && !name.text().endsWith("__");
    draft.visibility = hidden ? "private" : "public";
    draft.hidden = hidden;
    locals.remove(name.text());
    return draft;
  }

  private void definition(Syntax node, List<Syntax> decorators) {
    List<String> marks = decorators.stream().map(Syntax::text).toList();
    boolean member = kindOf(scope) == NodeType.CLASS;
    boolean property =
        member
            && marks.stream()
                .anyMatch(mark -> mark.endsWith("property") || mark.endsWith(".setter"));
    NodeType kind =
        node.is("class_definition")
            ? NodeType.CLASS
            : property ? NodeType.PROPERTY : member ? NodeType.METHOD : NodeType.FUNCTION;
    Syntax body = node.get("body");
    Draft draft = start(kind, node.get("name"), node, body);
    draft.doc = doc(body);
    declared.add(scope + " " + node.get("name").text());
    draft.enter(
        () -> {
          decorators.forEach(this::value);
          node.get("type_parameters")
              .children()
              .forEach(
                  parameter ->
                      locals.put(parameter.text().replaceFirst("(?s)\\W.*", ""), Chain.UNKNOWN));
          if (kind == NodeType.CLASS) {
            type(node.get("superclasses"), EdgeKind.EXTENDS);
            members(node, body);
          } else {
            draft.type =
                type(node.get("return_type"), property ? EdgeKind.HOLDS : EdgeKind.RETURNS);
            parameters(node.get("parameters"), member && !marks.contains("@staticmethod"));
            withTables(() -> value(body));
          }
        });
  }

  private void members(Syntax node, Syntax body) {
    String outer = table;
    String attributes =
        body.children().stream()
            .filter(child -> !child.kind.endsWith("definition"))
            .map(Syntax::text)
            .collect(Collectors.joining("\n"));
    Matcher name = TABLE_NAME.matcher(attributes);
    Matcher schema = SCHEMA.matcher(attributes);
    table = name.find() ? (schema.find() ? schema.group(1) + "." : "") + name.group(1) : "";
    if (!table.isEmpty()) {
      uses(Unit.DataUse.Form.MAPPED, table, List.of(), node.get("name").line);
    }
    value(body);
    table = outer;
  }

  private String assignment(Syntax node) {
    Syntax left = node.get("left");
    Syntax right = node.get("right");
    boolean field =
        left.is("attribute")
            && kindOf(scope) == NodeType.METHOD
            && left.get("object").text().equals("self");
    boolean named =
        left.is("identifier")
            && (kindOf(scope) == NodeType.MODULE || kindOf(scope) == NodeType.CLASS);
    int owner = field ? scopeOf(scope) : scope;
    Syntax name = field ? left.get("attribute") : left;
    if (!(field || named) || !declared.add(owner + " " + name.text())) {
      String held = held(node, EdgeKind.USES);
      if (named) {
        value(left);
      } else {
        bind(left, held);
      }
      return held;
    }
    Draft draft = draft(owner == Unit.FILE ? NodeType.VARIABLE : NodeType.PROPERTY, name, node);
    draft.owner = owner;
    draft.signature =
        node.before(right.exists() && right.end() - right.start > 80 ? right : Syntax.NONE)
            .replaceFirst("\\s*=$", "");
    draft.hidden = name.text().startsWith("_");
    draft.visibility = draft.hidden ? "private" : "public";
    // What a method computes for a field is the method's work.
    String computed = field ? value(right) : Chain.UNKNOWN;
    draft.enter(
        () ->
            withTables(
                () -> {
                  draft.type =
                      !field
                          ? held(node, owner == Unit.FILE ? EdgeKind.USES : EdgeKind.HOLDS)
                          : node.get("type").exists()
                              ? type(node.get("type"), EdgeKind.HOLDS)
                              : computed;
                  boolean column =
                      right.is("call")
                          && right
                              .get("function")
                              .text()
                              .matches("(?s)(.*\\.)?(Column|mapped_column|\\w*Field)");
                  if (!table.isEmpty()
                      && !field
                      && (column || (!right.exists() && node.get("type").exists()))) {
                    uses(
                        Unit.DataUse.Form.MAPPED,
                        table,
                        List.of(strings(right).stream().findFirst().orElse(name.text())),
                        name.line);
                  }
                }));
    return draft.type;
  }

  private String held(Syntax assignment, EdgeKind kind) {
    Syntax right = assignment.get("right");
    String value = right.is("assignment") ? assignment(right) : value(right);
    return assignment.get("type").exists() ? type(assignment.get("type"), kind) : value;
  }
}

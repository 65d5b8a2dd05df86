package grainline.code.rust;

import grainline.code.unit.Chain;
import grainline.code.unit.Unit;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.io.syntax.Syntax;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads Rust's items. A macro's name keeps its {@code !}, since macros have a namespace of their
 * own.
 */
final class RustItems extends RustCode {
  private static final Pattern PATH = Pattern.compile("#\\[path\\s*=\\s*\"([^\"]+)\"");
  private static final Pattern PYTHON =
      Pattern.compile("#\\[(?:pyo3::)?(pyclass|pyfunction|pymodule|pymethods)\\b");
  private static final Pattern PYTHON_NAME =
      Pattern.compile("#\\[(?:pyo3::)?py\\w+\\([^\\]]*?\\bname\\s*=\\s*\"([\\w.]+)\"");
  private static final Pattern DERIVED = Pattern.compile("#\\[derive\\(([^)]*)\\)");

  /** The comments and attributes before the item that is being read. */
  private String doc = "";

  private String attributes = "";
  private String header = "";

  /** The folders of the inline modules that the reader is in. */
  private String folders = "";

  private boolean seenByPython;

  /** The members of a trait, its impls and an enum are as visible as these are. */
  private boolean inheritsVisibility;

  Unit read(Syntax root, int errorLine) {
    items(root);
    return unit(header.strip(), "", errorLine);
  }

  @Override
  String items(Syntax parent) {
    String last = Chain.UNKNOWN;
    int position = 0;
    doc = "";
    attributes = "";
    for (Syntax item : parent.children()) {
      if (item.is("line_comment") || item.is("block_comment")) {
        String text = item.get("doc").exists() ? item.get("doc").text().replaceFirst("^ ", "") : "";
        if (item.get("inner").exists()) {
          header += scope == Unit.FILE ? text : "";
        } else {
          doc += text;
        }
      } else if (item.is("attribute_item")) {
        attributes += item.text();
      } else if (parent.is("ordered_field_declaration_list")) {
        position = positional(item, position);
      } else {
        last = item(item);
        doc = "";
        attributes = "";
      }
    }
    return last;
  }

  /** A tuple's field is named by its position. */
  private int positional(Syntax type, int position) {
    if (!type.role.equals("type")) {
      return position;
    }
    Draft field = draft(NodeType.PROPERTY, String.valueOf(position), type.line, type);
    field.signature = type.before(Syntax.NONE);
    field.enter(() -> field.type = type(type, EdgeKind.HOLDS));
    return position + 1;
  }

  private Draft start(NodeType kind, String name, Syntax item, Syntax body) {
    Draft draft =
        draft(kind, name, item.get("name").exists() ? item.get("name").line : item.line, item);
    draft.signature = item.before(body).replaceFirst("\\s*[;=,]$", "");
    draft.doc = doc;
    Syntax written = item.child("visibility_modifier");
    draft.visibility = written.exists() ? written.text() : inheritsVisibility ? "" : "private";
    draft.hidden = draft.visibility.equals("private");
    Matcher renamed = PYTHON_NAME.matcher(attributes);
    if (PYTHON.matcher(attributes).find()
        || (seenByPython && kind == NodeType.METHOD)
        || attributes.contains("pyo3(get")) {
      String own =
          renamed.find() ? renamed.group(1) : attributes.contains("#[new]") ? "__init__" : name;
      draft.foreign = attributes.contains("pymodule") ? Chain.MODULE + own : own;
    }
    return draft;
  }

  private Draft start(NodeType kind, Syntax item, Syntax body) {
    return start(kind, item.get("name").text(), item, body);
  }

  private String item(Syntax item) {
    Syntax body = item.get("body");
    switch (item.kind) {
      case "function_item", "function_signature_item" -> function(item, body);
      case "struct_item", "union_item" -> nominal(NodeType.STRUCT, item, body);
      case "enum_item" -> nominal(NodeType.ENUM, item, body);
      case "trait_item" -> nominal(NodeType.TRAIT, item, body);
      case "enum_variant" ->
          start(NodeType.VARIANT, item, body.is("field_declaration_list") ? body : Syntax.NONE)
              .enter(() -> items(body));
      case "impl_item" -> impl(item, body);
      case "mod_item" -> module(item, body);
      case "field_declaration", "const_item", "static_item", "type_item", "associated_type" -> {
        NodeType kind =
            item.is("field_declaration")
                ? NodeType.PROPERTY
                : item.kind.contains("type") ? NodeType.ALIAS : NodeType.VARIABLE;
        Draft draft = start(kind, item, item.get("value"));
        draft.enter(
            () -> {
              generics(item);
              type(item.get("bounds"), EdgeKind.USES);
              draft.type =
                  type(
                      item.get("type"), kind == NodeType.PROPERTY ? EdgeKind.HOLDS : EdgeKind.USES);
              value(item.get("value"));
            });
      }
      case "macro_definition" -> {
        Draft draft =
            start(NodeType.MACRO, item.get("name").text() + "!", item, item.child("macro_rule"));
        draft.signature = "macro_rules! " + item.get("name").text();
        draft.hidden = false;
        draft.visibility = attributes.contains("macro_export") ? "pub" : "private";
        draft.enter(() -> item.all("macro_rule").forEach(rule -> tokens(rule.get("right"))));
      }
      case "use_declaration" ->
          use(item.get("argument"), "", item.child("visibility_modifier").exists());
      case "extern_crate_declaration" ->
          imported(
              (item.get("alias").exists() ? item.get("alias") : item.get("name")).text(),
              Chain.module(item.get("name").text()),
              item.child("visibility_modifier").exists(),
              item.line);
      case "foreign_mod_item" -> items(body);
      case "ERROR" -> items(item);
      default -> {
        return value(item);
      }
    }
    return Chain.UNKNOWN;
  }

  private void generics(Syntax item) {
    List<Syntax> parameters = item.get("type_parameters").children();
    parameters.forEach(parameter -> generics.put(parameter.get("name").text(), Chain.UNKNOWN));
    for (Syntax parameter :
        Stream.concat(parameters.stream(), item.child("where_clause").children().stream())
            .toList()) {
      Syntax name = parameter.get("name").exists() ? parameter.get("name") : parameter.get("left");
      String bound = type(parameter.get("bounds"), EdgeKind.USES);
      type(parameter.get("default_type"), EdgeKind.USES);
      if (name.is("type_identifier") && Chain.UNKNOWN.equals(generics.get(name.text()))) {
        generics.put(name.text(), bound);
      }
    }
    generics.remove("");
  }

  private void function(Syntax item, Syntax body) {
    Draft draft =
        start(
            kindOf(scope) == NodeType.IMPL || kindOf(scope) == NodeType.TRAIT
                ? NodeType.METHOD
                : NodeType.FUNCTION,
            item,
            body);
    draft.enter(
        () ->
            members(
                false,
                () -> {
                  locals.clear();
                  generics(item);
                  parameters(item.get("parameters"), EdgeKind.TAKES);
                  draft.type = type(item.get("return_type"), EdgeKind.RETURNS);
                  items(body);
                }));
  }

  private void members(boolean inherit, Runnable read) {
    boolean outer = inheritsVisibility;
    inheritsVisibility = inherit;
    read.run();
    inheritsVisibility = outer;
  }

  private void nominal(NodeType kind, Syntax item, Syntax body) {
    Matcher derived = DERIVED.matcher(attributes);
    start(kind, item, body.is("ordered_field_declaration_list") ? Syntax.NONE : body)
        .enter(
            () -> {
              while (derived.find()) {
                for (String name : derived.group(1).split(",", -1)) {
                  refer(
                      EdgeKind.IMPLEMENTS,
                      name.isBlank()
                          ? ""
                          : Chain.then(name.strip().replace("::", " "), Chain.INSTANCE),
                      item.get("name").line);
                }
              }
              generics(item);
              type(item.get("bounds"), EdgeKind.EXTENDS);
              members(kind != NodeType.STRUCT, () -> items(body));
            });
  }

  private void impl(Syntax item, Syntax body) {
    Syntax trait = item.get("trait");
    Draft draft =
        start(
            NodeType.IMPL,
            (trait.exists() ? trait.before(Syntax.NONE) + " for " : "")
                + item.get("type").before(Syntax.NONE),
            item,
            body);
    boolean outer = seenByPython;
    seenByPython = attributes.contains("pymethods");
    draft.foreign = "";
    draft.enter(
        () -> {
          generics(item);
          Syntax target =
              item.get("type").is("reference_type")
                  ? item.get("type").get("type")
                  : item.get("type");
          Syntax head = target.is("generic_type") ? target.get("type") : target;
          type(target.get("type_arguments"), EdgeKind.USES);
          String chain = type(head, EdgeKind.USES);
          draft.type =
              head.children().isEmpty() && generics.containsKey(head.text())
                  ? Chain.UNKNOWN
                  : chain;
          type(trait, EdgeKind.IMPLEMENTS);
          members(trait.exists(), () -> items(body));
        });
    seenByPython = outer;
  }

  private void module(Syntax item, Syntax body) {
    String name = item.get("name").text();
    String outer = folders;
    folders += name.replace("r#", "") + "/";
    if (body.exists()) {
      start(NodeType.MODULE, item, body).enter(() -> items(body));
    } else {
      Matcher path = PATH.matcher(attributes);
      imported(
          name,
          Chain.module(
              Crates.MOD
                  + (path.find() ? path.group(1) : folders.substring(0, folders.length() - 1))),
          item.child("visibility_modifier").exists(),
          item.line);
    }
    folders = outer;
  }

  private void use(Syntax tree, String prefix, boolean exported) {
    switch (tree.kind) {
      case "use_list" -> tree.children().forEach(each -> use(each, prefix, exported));
      case "scoped_use_list" -> use(tree.get("list"), joined(prefix, tree.get("path")), exported);
      case "use_wildcard" -> imported("*", joined(prefix, tree.first()), exported, tree.line);
      case "use_as_clause" ->
          imported(tree.get("alias").text(), joined(prefix, tree.get("path")), exported, tree.line);
      case "identifier", "scoped_identifier", "self" -> {
        String chain = joined(prefix, tree);
        imported(
            chain.substring(chain.lastIndexOf(' ') + 1),
            chain,
            exported,
            tree.last().exists() ? tree.last().line : tree.line);
      }
      default -> {}
    }
  }

  private static String joined(String prefix, Syntax path) {
    if (path.is("scoped_identifier")) {
      return path.get("path").exists()
          ? joined(joined(prefix, path.get("path")), path.get("name"))
          : Chain.module(path.get("name").text());
    }
    if (!path.exists() || (path.is("self") && !prefix.isEmpty())) {
      return prefix;
    }
    return !prefix.isEmpty()
        ? prefix + " " + path.text()
        : path.is("identifier") ? path.text() : Chain.module(path.text());
  }
}

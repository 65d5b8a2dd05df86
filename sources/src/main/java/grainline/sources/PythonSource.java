package grainline.sources;

import grainline.core.Digest;
import grainline.io.syntax.Grammar;
import grainline.io.syntax.Syntax;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.treesitter.TreeSitterPython;

/** Reads Python with tree-sitter, which is loaded when this class is first used. */
public final class PythonSource {
  private static final Grammar GRAMMAR = Grammar.withPunctuation(TreeSitterPython::new);

  /**
   * Nodes whose children mean the same with or without a last comma, a semicolon or parentheses.
   */
  private static final Set<String> LISTS =
      Set.of(
          "module",
          "block",
          "argument_list",
          "parameters",
          "list",
          "tuple",
          "set",
          "dictionary",
          "import_from_statement",
          "with_clause");

  private static final Pattern ESCAPE_OR_QUOTE = Pattern.compile("\\\\.|\"");

  private PythonSource() {}

  /** Gives a reader the tree of a file, which is valid only during the call. */
  public static <T> T read(String text, Function<Syntax, T> reader) throws BadFileException {
    record Outcome<V>(@Nullable V value, int error) {}
    Outcome<T> outcome;
    try {
      outcome =
          GRAMMAR.parse(
              text, (tree, error) -> new Outcome<>(error == 0 ? reader.apply(tree) : null, error));
    } catch (StackOverflowError e) {
      throw new BadFileException("it is nested too deeply", 1);
    }
    T value = outcome.value();
    if (value == null) {
      throw new BadFileException("it is not valid Python", outcome.error());
    }
    return value;
  }

  /** A node's children without punctuation and comments. */
  public static List<Syntax> parts(Syntax node) {
    return node.children().stream()
        .filter(child -> Character.isLetter(child.kind.charAt(0)) && !isLayout(child))
        .toList();
  }

  private static boolean isLayout(Syntax node) {
    return node.is("comment") || node.is("line_continuation");
  }

  /** A digest that comments, blank lines, layout and the kind of quotes do not change. */
  public static String digest(String text) {
    try {
      return read(text, tree -> add(tree, new Digest()).finish());
    } catch (BadFileException e) {
      return Digest.of(text);
    }
  }

  private static Digest add(Syntax node, Digest digest) {
    if (node.is("parenthesized_expression")) {
      parts(node).forEach(inner -> add(inner, digest));
      return digest;
    }
    digest.add(node.kind);
    if (node.is("string")) {
      return digest
          .add(node.first().text().replaceAll("['\"]", ""))
          .add(node.slice(node.first().end(), node.last().start));
    }
    if (node.children().isEmpty()) {
      return digest.add(node.is("module") ? "" : node.text());
    }
    List<Syntax> children =
        node.children().stream()
            .filter(
                child ->
                    !isLayout(child) && !(LISTS.contains(node.kind) && ",;()".contains(child.kind)))
            .toList();
    for (int i = 0; i < children.size(); i++) {
      // The grammar lets a statement stand at any depth, which Python does not.
      if ((node.is("block") || node.is("module"))
          && (i == 0 || children.get(i).line > children.get(i - 1).lastLine())
          && children.get(i).column() != (node.is("module") ? 0 : children.getFirst().column())) {
        digest.add("misaligned");
      }
      add(children.get(i), digest);
    }
    return digest.add(")");
  }

  /** The text with its lines where they are, and no comments. */
  public static String withoutComments(String text) {
    try {
      return read(
          text,
          tree -> {
            StringBuilder bare = new StringBuilder();
            int from = 0;
            for (Syntax comment : comments(tree).toList()) {
              bare.append(tree.slice(from, comment.start));
              from = comment.end();
            }
            return bare.append(tree.slice(from, Integer.MAX_VALUE)).toString();
          });
    } catch (BadFileException e) {
      return text;
    }
  }

  /**
   * The arguments of each call of a function, on one line and with every string in plain double
   * quotes. Text that is not Python has none.
   */
  public static List<String> arguments(String text, String function) {
    try {
      return read(
          text, tree -> calls(tree, function).map(call -> plain(call.get("arguments"))).toList());
    } catch (BadFileException e) {
      return List.of();
    }
  }

  private static Stream<Syntax> calls(Syntax node, String function) {
    return node.is("call") && node.get("function").text().equals(function)
        ? Stream.of(node)
        : node.children().stream().flatMap(child -> calls(child, function));
  }

  private static String plain(Syntax node) {
    if (node.is("string") && node.all("interpolation").isEmpty()) {
      String body = node.slice(node.first().end(), node.last().start);
      boolean raw = node.first().text().toLowerCase(Locale.ROOT).contains("r");
      return '"'
          + ESCAPE_OR_QUOTE
              .matcher(raw ? body.replace("\\", "\\\\") : body)
              .replaceAll(found -> found.group().equals("\"") ? "\\\\\"" : "$0")
          + '"';
    }
    return node.children().isEmpty()
        ? node.text()
        : node.children().stream()
            .filter(child -> !isLayout(child))
            .map(PythonSource::plain)
            .collect(Collectors.joining(" "));
  }

  private static Stream<Syntax> comments(Syntax node) {
    return node.is("comment")
        ? Stream.of(node)
        : node.children().stream().flatMap(PythonSource::comments);
  }
}

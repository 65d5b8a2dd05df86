package grainline.jinja.syntax;

import grainline.jinja.value.JinjaException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Rewrites a template so that its host sees each choice that it makes, and can make another. Each
 * fork's expression becomes {@code __fork__(N, (expression))}, and every line keeps its number.
 */
public final class Forks {
  /** The global function that a rewritten template calls with a fork's number and its value. */
  public static final String FUNCTION = "__fork__";

  private static final Set<String> AFTER_CONDITION = Set.of("else", "if", "recursive", ",", ":");
  private static final Set<String> OPERATORS = Set.of("in", "and", "or", "not", "if", "else");

  /** What a fork chooses by. */
  public enum Kind {
    /** The truth of a condition. */
    CONDITION,
    /** Whether a loop has any item. */
    LOOP,
    /** The key of a look-up in a mapping. */
    KEY
  }

  /**
   * One place where a template chooses.
   *
   * @param text its expression in a uniform spelling, and without a negation of the whole
   * @param names the names in the expression
   * @param strings the string literals in it
   */
  public record Fork(Kind kind, String text, Set<String> names, Set<String> strings) {}

  private record Insertion(int offset, String text) {}

  private final List<Fork> forks = new ArrayList<>();
  private final Set<String> keys = new TreeSet<>();

  /** How many forks have been found. */
  public int size() {
    return forks.size();
  }

  /** The fork with a number. */
  public Fork get(int number) {
    return forks.get(number);
  }

  /** The literal keys of the mappings that were seen. */
  public Set<String> keys() {
    return keys;
  }

  /** The rewritten template, or the same one if it cannot be read. */
  public String rewrite(String source) {
    List<Insertion> insertions = new ArrayList<>();
    try {
      Tag.in(source).forEach(tag -> find(tag, insertions));
    } catch (JinjaException unreadable) {
      return source;
    }
    insertions.sort(Comparator.comparingInt(Insertion::offset));
    StringBuilder rewritten = new StringBuilder();
    int copied = 0;
    for (Insertion insertion : insertions) {
      rewritten.append(source, copied, insertion.offset()).append(insertion.text());
      copied = insertion.offset();
    }
    return rewritten.append(source, copied, source.length()).toString();
  }

  private void find(Tag tag, List<Insertion> insertions) {
    List<Token> tokens = tag.tokens();
    if (tag.keyword().equals("if") || tag.keyword().equals("elif")) {
      add(Kind.CONDITION, tag, 0, tag.end(0, Set.of(":")), insertions);
    } else if (tag.keyword().equals("for")) {
      int start = tag.end(0, Set.of("in")) + 1;
      add(Kind.LOOP, tag, start, tag.end(start, Set.of("if", "recursive", ":")), insertions);
    }
    for (int at = 1; at < tokens.size(); at++) {
      Token token = tokens.get(at);
      Token before = tokens.get(at - 1);
      if (token.is("if") && !before.is(".")) {
        add(Kind.CONDITION, tag, at + 1, tag.end(at + 1, AFTER_CONDITION), insertions);
      } else if ((token.is("[") && endsValue(before)) || (token.is("(") && before.is("get"))) {
        add(Kind.KEY, tag, at + 1, tag.end(at + 1, Set.of(",", ":", "=")), insertions);
      } else if (token.is(":") && before.kind() == Token.Kind.STRING) {
        keys.add(before.text());
      }
    }
  }

  private static boolean endsValue(Token token) {
    return token.kind() == Token.Kind.NAME
        ? !OPERATORS.contains(token.text())
        : token.is(")") || token.is("]") || token.is("}");
  }

  private void add(Kind kind, Tag tag, int from, int to, List<Insertion> insertions) {
    if (from >= to || (to < tag.tokens().size() && tag.tokens().get(to).is("="))) {
      return;
    }
    // `x` and `not x` are one fork, so that both branches are never taken together.
    boolean simple = kind == Kind.CONDITION && tag.end(from, Set.of("and", "or", "if")) >= to;
    boolean denied = simple && tag.tokens().get(from).is("not");
    int unequal = simple ? tag.end(from, Set.of("!=")) : to;
    List<String> words = new ArrayList<>();
    for (int at = denied ? from + 1 : from; at < to; at++) {
      words.add(at == unequal ? "==" : spelled(tag.tokens().get(at)));
    }
    String negation = denied == (unequal < to) ? "" : "not ";
    insertions.add(
        new Insertion(
            tag.tokens().get(from).start(),
            " (%s%s(%d, %s(".formatted(negation, FUNCTION, forks.size(), negation)));
    insertions.add(new Insertion(tag.tokens().get(to - 1).end(), "))) "));
    forks.add(
        new Fork(
            kind,
            joined(words),
            tag.texts(Token.Kind.NAME, from, to),
            tag.texts(Token.Kind.STRING, from, to)));
  }

  private static String spelled(Token token) {
    return switch (token.kind()) {
      case STRING -> "'" + token.text() + "'";
      default -> token.is("True") ? "true" : token.is("False") ? "false" : token.text();
    };
  }

  private static String joined(List<String> words) {
    return String.join("\0", words)
        .replaceAll(
            "\0(?=[.,)\\]])|(?<=[.(\\[])\0|(?<!\\b(?:in|not|and|or))(?<=\\w)\0(?=[(\\[])", "")
        .replace('\0', ' ');
  }
}

package grainline.jinja.syntax;

import grainline.core.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * A part of a template that may reach its output as it is written: text outside the tags, or the
 * inside of a string.
 *
 * @param call for a string, the outermost function whose arguments hold it, or ""
 * @param argument the keyword of that argument, or ""
 * @param key the key of the innermost dict entry whose value holds it, or ""
 * @param isKey it is itself the key of such an entry
 */
public record Passage(Span span, String call, String argument, String key, boolean isKey) {
  /** Those of a template, in order. Throws {@link grainline.jinja.value.JinjaException}. */
  public static List<Passage> in(String source) {
    List<Token> tokens = Lexer.tokens(source, 1);
    List<Passage> found = new ArrayList<>();
    Deque<String> keys = new ArrayDeque<>();
    String call = "";
    String argument = "";
    for (int at = 0; at < tokens.size() - 1; at++) {
      Token token = tokens.get(at);
      Token next = tokens.get(at + 1);
      if (token.kind() == Token.Kind.TEXT) {
        found.add(new Passage(new Span(token.start(), token.end()), "", "", "", false));
      } else if (token.kind() == Token.Kind.STRING) {
        Span inside = new Span(token.start() + 1, token.end() - 1);
        found.add(
            new Passage(inside, call, argument, keys.isEmpty() ? "" : keys.peek(), next.is(":")));
        if (next.is(":") && keys.poll() != null) {
          keys.push(token.text());
        }
      } else if (token.is("(") || token.is("[") || token.is("{")) {
        call = keys.isEmpty() && token.is("(") ? tokens.get(at - 1).text() : call;
        keys.push(keys.isEmpty() ? "" : keys.peek());
      } else if (token.is(")") || token.is("]") || token.is("}")) {
        keys.poll();
        call = keys.isEmpty() ? "" : call;
        argument = keys.isEmpty() ? "" : argument;
      } else if (keys.size() == 1 && token.kind() == Token.Kind.NAME && next.is("=")) {
        argument = token.text();
      }
    }
    return found;
  }
}

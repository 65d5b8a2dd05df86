package grainline.jinja.syntax;

import grainline.core.Span;
import grainline.jinja.value.Budget;
import grainline.jinja.value.JinjaException;
import java.util.List;

/** A cursor over tokens. */
final class Tokens {
  private final List<Token> tokens;
  private int at;
  private int depth;

  Tokens(List<Token> tokens) {
    this.tokens = tokens;
  }

  int position() {
    return at;
  }

  Token peek() {
    return tokens.get(at);
  }

  /** The source from a token to the last one that was taken. */
  Span since(Token first) {
    return new Span(first.start(), tokens.get(at - 1).end());
  }

  Token peekSecond() {
    return tokens.get(Math.min(at + 1, tokens.size() - 1));
  }

  Token next() {
    return tokens.get(at + 1 < tokens.size() ? at++ : at);
  }

  boolean at(String word) {
    return peek().is(word);
  }

  boolean at(Token.Kind kind) {
    return peek().kind() == kind;
  }

  boolean accept(String word) {
    boolean found = at(word);
    at += found ? 1 : 0;
    return found;
  }

  void expect(String word) {
    if (!accept(word)) {
      throw expected("'" + word + "'");
    }
  }

  String name() {
    if (!at(Token.Kind.NAME)) {
      throw expected("a name");
    }
    return next().text();
  }

  void close() {
    if (!at(Token.Kind.CLOSE)) {
      throw expected("the end of the tag");
    }
    next();
  }

  void enter() {
    if (++depth > Budget.MAX_NESTING) {
      throw new JinjaException(
          "nesting is deeper than the limit of " + Budget.MAX_NESTING, peek().line());
    }
  }

  void leave() {
    depth--;
  }

  JinjaException expected(String what) {
    return new JinjaException("expected " + what + ", found " + peek().describe(), peek().line());
  }
}

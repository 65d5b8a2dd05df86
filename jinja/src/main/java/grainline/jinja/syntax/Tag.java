package grainline.jinja.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The tokens inside one statement or print tag.
 *
 * @param keyword the statement's first word, which is not among the tokens, or "" for a print
 */
record Tag(String keyword, List<Token> tokens) {
  /** Every tag of a template. Throws {@link grainline.jinja.value.JinjaException}. */
  static List<Tag> in(String source) {
    List<Token> all = Lexer.tokens(source, 1);
    List<Tag> tags = new ArrayList<>();
    int open = 0;
    for (int at = 0; at < all.size(); at++) {
      Token.Kind kind = all.get(at).kind();
      if (kind == Token.Kind.TAG || kind == Token.Kind.PRINT) {
        open = at;
      } else if (kind == Token.Kind.CLOSE && at > open + 1) {
        boolean prints = all.get(open).kind() == Token.Kind.PRINT;
        tags.add(
            new Tag(
                prints ? "" : all.get(open + 1).text(), all.subList(open + (prints ? 1 : 2), at)));
      }
    }
    return tags;
  }

  /** Where an expression that starts here ends: at one of these words, or at a closing bracket. */
  int end(int start, Set<String> stops) {
    int depth = 0;
    for (int at = start; at < tokens.size(); at++) {
      Token token = tokens.get(at);
      if (depth == 0 && stops.stream().anyMatch(token::is)) {
        return at;
      }
      depth += token.is("(") || token.is("[") || token.is("{") ? 1 : 0;
      depth -= token.is(")") || token.is("]") || token.is("}") ? 1 : 0;
      if (depth < 0) {
        return at;
      }
    }
    return tokens.size();
  }

  /** The texts of the tokens of one kind in a range. */
  Set<String> texts(Token.Kind kind, int from, int to) {
    return tokens.subList(from, to).stream()
        .filter(token -> token.kind() == kind)
        .map(Token::text)
        .collect(Collectors.toSet());
  }
}

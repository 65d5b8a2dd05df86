package grainline.sql.syntax;

import grainline.core.Span;
import grainline.sql.text.Dialect;
import grainline.sql.text.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** An identifier, without its quotes. */
public record Name(String text, boolean quoted, Span span) {
  public String lower() {
    return text.toLowerCase(Locale.ROOT);
  }

  public String in(Dialect dialect) {
    return dialect.normalize(text, quoted);
  }

  public String spelling(Dialect dialect) {
    return dialect.spelling(text, quoted);
  }

  public static TableName table(List<Name> parts) {
    List<String> texts = new ArrayList<>(parts.size());
    for (Name part : parts) {
      texts.add(part.text);
    }
    return new TableName(texts);
  }

  public static Span span(List<Name> parts) {
    return parts.getFirst().span.through(parts.getLast().span);
  }
}

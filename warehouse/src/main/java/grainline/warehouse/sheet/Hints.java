package grainline.warehouse.sheet;

import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a person says about a file. Whatever is "" or 0 is detected.
 *
 * @param escape what stands before a quote in a quoted cell: {@code backslash} or {@code quote}
 * @param header the line that names the columns, from 1, or {@link #NO_HEADER}
 * @param missing texts that stand for no value, beside the empty one
 */
public record Hints(
    String delimiter,
    String decimal,
    String dates,
    String encoding,
    String escape,
    String sheet,
    int header,
    List<String> missing)
    implements Serializable {
  public static final Hints NONE = new Hints("", "", "", "", "", "", 0, List.of());
  public static final List<String> KEYS =
      List.of("delimiter", "decimal", "dates", "encoding", "escape", "sheet", "header", "missing");
  static final int NO_HEADER = -1;
  static final String BACKSLASH = "backslash";
  static final String DAY_FIRST = "day-first";
  static final String MONTH_FIRST = "month-first";

  /** Reads the {@link #KEYS}. Throws {@link IllegalArgumentException} for a bad value. */
  public static Hints of(Function<String, List<String>> settings) {
    Function<String, String> one = key -> String.join(" ", settings.apply(key));
    String delimiter = one.apply("delimiter").replaceFirst("^(tab|\\\\t)$", "\t");
    String decimal = one.apply("decimal").replace("comma", ",").replace("point", ".");
    String encoding = one.apply("encoding");
    String header = one.apply("header");
    require(delimiter.matches("[^\"\r\n]?"), "delimiter is one character, or tab");
    require(decimal.matches("[.,]?"), "decimal is comma or point");
    require(
        List.of("", DAY_FIRST, MONTH_FIRST).contains(one.apply("dates")),
        "dates is day-first or month-first");
    require(
        encoding.isEmpty()
            || (encoding.matches("\\p{Alnum}[\\w-]*") && Charset.isSupported(encoding)),
        "encoding is a name such as UTF-8 or Shift_JIS");
    require(
        List.of("", BACKSLASH, "quote").contains(one.apply("escape")),
        "escape is backslash or quote");
    require(header.matches("([1-9]\\d{0,5}|none)?"), "header is the number of a line, or none");
    return new Hints(
        delimiter,
        decimal,
        one.apply("dates"),
        encoding,
        one.apply("escape"),
        one.apply("sheet"),
        header.isEmpty() ? 0 : header.equals("none") ? NO_HEADER : Integer.parseInt(header),
        List.copyOf(settings.apply("missing")));
  }

  private static void require(boolean holds, String rule) {
    if (!holds) {
      throw new IllegalArgumentException(rule);
    }
  }

  /** A cell's value without the spaces around it, or null if it has none. */
  public @Nullable String value(String cell) {
    String value = Row.trim(cell);
    return value.isEmpty() || missing.contains(value) ? null : value;
  }
}

package grainline.jinja.value;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Python's {@code str} and {@code repr}. */
public final class Printer {
  private Printer() {}

  public static String text(Object value) {
    if (value instanceof String text) {
      return text;
    }
    if (value instanceof Undefined) {
      return "";
    }
    if (value instanceof HostObject object) {
      return object.text();
    }
    return value instanceof Unknown unknown ? unknown.print() : repr(value);
  }

  public static String repr(Object value) {
    StringBuilder out = new StringBuilder();
    repr(value, out);
    return out.toString();
  }

  public static String join(String separator, List<?> items) {
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < items.size(); i++) {
      out.append(i > 0 ? separator : "").append(text(items.get(i)));
      Budget.checkText(out.length());
    }
    return out.toString();
  }

  private static void repr(Object value, StringBuilder out) {
    Budget.checkText(out.length());
    if (value instanceof String text) {
      quote(text, out);
    } else if (value instanceof Boolean flag) {
      out.append(flag ? "True" : "False");
    } else if (value instanceof Double number) {
      out.append(decimal(number));
    } else if (value instanceof Number) {
      out.append(value);
    } else if (value instanceof Tuple tuple) {
      sequence("(", tuple, tuple.size() == 1 ? ",)" : ")", out);
    } else if (value instanceof List<?> list) {
      sequence("[", list, "]", out);
    } else if (value instanceof Set<?> set) {
      sequence(set.isEmpty() ? "set(" : "{", set, set.isEmpty() ? ")" : "}", out);
    } else if (value instanceof Map<?, ?> map) {
      String separator = "";
      out.append('{');
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        repr(entry.getKey(), out.append(separator));
        repr(entry.getValue(), out.append(": "));
        separator = ", ";
      }
      out.append('}');
    } else if (value instanceof HostObject object) {
      out.append(object.repr());
    } else if (value instanceof Unknown) {
      out.append(text(value));
    } else {
      out.append(
          value == None.NONE ? "None" : value instanceof Undefined ? "Undefined" : "<function>");
    }
  }

  private static void sequence(String open, Collection<?> items, String close, StringBuilder out) {
    String separator = "";
    out.append(open);
    for (Object item : items) {
      repr(item, out.append(separator));
      separator = ", ";
    }
    out.append(close);
  }

  private static void quote(String text, StringBuilder out) {
    char quote = text.indexOf('\'') >= 0 && text.indexOf('"') < 0 ? '"' : '\'';
    out.append(quote);
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      int escape = "\n\r\t\\".indexOf(c);
      if (escape >= 0 || c == quote) {
        out.append('\\').append(escape >= 0 ? "nrt\\".charAt(escape) : c);
      } else if (Character.isISOControl(c) || c == 0xa0) {
        out.append("\\x").append(HexFormat.of().toHexDigits((byte) c));
      } else {
        out.append(c);
      }
    }
    out.append(quote);
  }

  /** The shortest digits that read back as the number, with an exponent where Python uses one. */
  private static String decimal(double number) {
    if (!Double.isFinite(number)) {
      return Double.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf";
    }
    if (number == 0) {
      return Double.toString(number);
    }
    BigDecimal digits = BigDecimal.valueOf(number).stripTrailingZeros();
    int exponent = digits.precision() - digits.scale() - 1;
    if (exponent >= -4 && exponent < 16) {
      return digits.toPlainString() + (digits.scale() <= 0 ? ".0" : "");
    }
    return digits.scaleByPowerOfTen(-exponent).toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + (Math.abs(exponent) < 10 ? "0" : "")
        + Math.abs(exponent);
  }
}

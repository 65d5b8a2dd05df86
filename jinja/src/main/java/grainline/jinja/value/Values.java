package grainline.jinja.value;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Truth, equality, order and iteration, as Python has them. */
public final class Values {
  private Values() {}

  /** A deep copy of plain Java data as template values. */
  public static Object from(@Nullable Object plain) {
    if (plain instanceof Map<?, ?> map) {
      Map<Object, Object> copy = new LinkedHashMap<>();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        copy.put(from(entry.getKey()), from(entry.getValue()));
      }
      return copy;
    }
    if (plain instanceof Collection<?> items) {
      List<Object> copy = new ArrayList<>(items.size());
      for (Object item : items) {
        copy.add(from(item));
      }
      return copy;
    }
    if (plain instanceof Integer number) {
      return number.longValue();
    }
    return plain == null ? None.NONE : plain;
  }

  public static boolean isTrue(Object value) {
    if (value instanceof Boolean flag) {
      return flag;
    }
    if (value instanceof String text) {
      return !text.isEmpty();
    }
    if (value == None.NONE || value instanceof Undefined) {
      return false;
    }
    if (value instanceof Collection<?> items) {
      return !items.isEmpty();
    }
    if (value instanceof Map<?, ?> map) {
      return !map.isEmpty();
    }
    if (value instanceof Number number) {
      return number.doubleValue() != 0;
    }
    if (value instanceof Symbol symbol) {
      return symbol.isTrue();
    }
    if (value instanceof Unknown unknown) {
      unknown.use();
    }
    return !(value instanceof HostObject object) || object.isTrue();
  }

  public static boolean isNumber(Object value) {
    return value instanceof Number || value instanceof Boolean;
  }

  /** A number, with booleans as 0 and 1. */
  public static Number number(Object value) {
    if (value instanceof Number number) {
      return number;
    }
    if (value instanceof Boolean flag) {
      return flag ? 1L : 0L;
    }
    throw expected("a number", value);
  }

  /** A count or an index. One too large for an int is clamped. */
  public static int integer(Object value) {
    if (value instanceof Double) {
      throw expected("an integer", value);
    }
    return (int) number(value).doubleValue();
  }

  public static BigInteger big(Number number) {
    return number instanceof BigInteger big ? big : BigInteger.valueOf(number.longValue());
  }

  /** An integer in its one representation: a Long whenever it fits. */
  public static Object narrow(BigInteger value) {
    if (value.bitLength() > 16_000) {
      throw new JinjaException("a number grows past the limit of 16000 bits");
    }
    return value.bitLength() < 64 ? Long.valueOf(value.longValue()) : value;
  }

  public static boolean equal(Object left, Object right) {
    if (left instanceof String) {
      return left.equals(right);
    }
    if (isNumber(left) && isNumber(right)) {
      return compare(left, right) == 0;
    }
    if (left instanceof List<?> a && right instanceof List<?> b) {
      if (a.size() != b.size() || a instanceof Tuple != b instanceof Tuple) {
        return false;
      }
      for (int i = 0; i < a.size(); i++) {
        if (!equal(a.get(i), b.get(i))) {
          return false;
        }
      }
      return true;
    }
    if (left instanceof Undefined) {
      return right instanceof Undefined;
    }
    return left.equals(right);
  }

  public static int compare(Object left, Object right) {
    if (left instanceof Long a && right instanceof Long b) {
      return Long.compare(a, b);
    }
    if (left instanceof String a && right instanceof String b) {
      return a.compareTo(b);
    }
    if (isNumber(left) && isNumber(right)) {
      return left instanceof Double || right instanceof Double
          ? Double.compare(number(left).doubleValue() + 0.0, number(right).doubleValue() + 0.0)
          : big(number(left)).compareTo(big(number(right)));
    }
    if (left instanceof List<?> a && right instanceof List<?> b) {
      for (int i = 0; i < a.size() && i < b.size(); i++) {
        if (!equal(a.get(i), b.get(i))) {
          return compare(a.get(i), b.get(i));
        }
      }
      return Integer.compare(a.size(), b.size());
    }
    if (left instanceof Unknown || right instanceof Unknown) {
      return Printer.text(left).compareTo(Printer.text(right));
    }
    if (left instanceof HostObject object && object.operate("<=>", right) instanceof Long order) {
      return Long.signum(order);
    }
    throw new JinjaException("cannot compare " + typeName(left) + " with " + typeName(right));
  }

  /**
   * Whether the container holds the item: a Boolean, or unknown if an unknown could be the item.
   */
  public static Object contains(Object container, Object item) {
    if (container instanceof Unknown) {
      return container;
    }
    if (item instanceof Unknown) {
      return isTrue(container) ? item : false;
    }
    if (container instanceof String text) {
      if (item instanceof String part) {
        return text.contains(part);
      }
      throw expected("a string on the left of 'in'", item);
    }
    if (container instanceof Map<?, ?> map) {
      return map.containsKey(item);
    }
    Object answer = false;
    for (Object candidate : items(container)) {
      if (equal(candidate, item)) {
        return true;
      }
      answer = candidate instanceof Unknown ? candidate : answer;
    }
    return answer;
  }

  /** What a loop over the value gives. The caller must not change the result. */
  public static List<Object> items(Object value) {
    if (value instanceof List<?>) {
      return asList(value);
    }
    if (value instanceof Map<?, ?> map) {
      return new ArrayList<>(map.keySet());
    }
    if (value instanceof Set<?> set) {
      return new ArrayList<>(set);
    }
    if (value instanceof Undefined) {
      return List.of();
    }
    if (value instanceof Unknown unknown) {
      unknown.use();
      return List.of(value);
    }
    if (value instanceof String text) {
      Budget.checkItems(text.length());
      List<Object> letters = new ArrayList<>();
      for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
        letters.add(Character.toString(text.codePointAt(i)));
      }
      return letters;
    }
    List<Object> items = value instanceof HostObject object ? object.items() : null;
    if (items == null) {
      throw new JinjaException("cannot loop over " + typeName(value));
    }
    return items;
  }

  public static long length(Object value) {
    if (value instanceof String text) {
      return text.codePointCount(0, text.length());
    }
    return value instanceof Map<?, ?> map ? map.size() : items(value).size();
  }

  @SuppressWarnings("unchecked") // Every list that a template sees holds values of any type.
  public static List<Object> asList(Object value) {
    if (value instanceof List<?>) {
      return (List<Object>) value;
    }
    throw expected("a list", value);
  }

  @SuppressWarnings("unchecked") // Every dict that a template sees holds values of any type.
  public static Map<Object, Object> asMap(Object value) {
    if (value instanceof Map<?, ?>) {
      return (Map<Object, Object>) value;
    }
    throw expected("a dict", value);
  }

  public static JinjaException expected(String what, Object found) {
    return found instanceof Undefined undefined
        ? undefined.error()
        : new JinjaException("expected " + what + ", found " + typeName(found));
  }

  public static String typeName(Object value) {
    if (value instanceof String) {
      return "a string";
    }
    if (value instanceof Boolean) {
      return "a boolean";
    }
    if (value instanceof Number) {
      return value instanceof Double ? "a float" : "an integer";
    }
    if (value instanceof List<?>) {
      return value instanceof Tuple ? "a tuple" : "a list";
    }
    if (value instanceof Map<?, ?>) {
      return "a dict";
    }
    if (value instanceof Undefined undefined) {
      return "the undefined '" + undefined.name() + "'";
    }
    return value == None.NONE ? "None" : "an object";
  }
}

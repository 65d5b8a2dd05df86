package grainline.jinja.library;

import grainline.jinja.value.Arguments;
import grainline.jinja.value.HostObject;
import grainline.jinja.value.Invocable;
import grainline.jinja.value.JinjaException;
import grainline.jinja.value.None;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Undefined;
import grainline.jinja.value.Unknown;
import grainline.jinja.value.Values;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Map;
import java.util.Set;

/** Jinja's tests, as in {@code x is defined}. */
public final class Tests {
  private Tests() {}

  /** A Boolean, or unknown. */
  public static Object apply(String name, Object value, Arguments arguments) {
    if (name.equals("defined") || name.equals("undefined")) {
      return value instanceof Undefined == name.equals("undefined");
    }
    if (value instanceof Unknown unknown) {
      // Templates test for None to catch an empty result. The usual case is that there is one.
      if (name.equals("none")) {
        unknown.use();
        return false;
      }
      return value;
    }
    Object other = arguments.optional(0, "other");
    return switch (name) {
      case "none" -> value == None.NONE;
      case "string" -> value instanceof String;
      case "number" -> Values.isNumber(value);
      case "integer" -> value instanceof Long || value instanceof BigInteger;
      case "float" -> value instanceof Double;
      case "boolean" -> value instanceof Boolean;
      case "true", "false" -> value instanceof Boolean flag && flag == name.equals("true");
      case "mapping" ->
          value instanceof Map<?, ?> || (value instanceof HostObject object && object.isMapping());
      case "sequence" -> isIterable(value) && !(value instanceof Set<?>);
      case "iterable" -> isIterable(value);
      case "callable" -> value instanceof Invocable;
      case "escaped" -> false;
      case "filter", "test" -> throw JinjaException.unsupported("the test 'is " + name + "'");
      case "sameas" -> value instanceof Boolean == other instanceof Boolean && value.equals(other);
      case "odd" -> Values.equal(Operators.apply("%", value, 2L), 1L);
      case "even" -> Values.equal(Operators.apply("%", value, 2L), 0L);
      case "divisibleby" -> Values.equal(Operators.apply("%", value, other), 0L);
      case "lower", "upper" -> Members.invoke(Printer.text(value), "is" + name, arguments);
      case "in", "==", "!=", "<", "<=", ">", ">=" -> Operators.compare(name, value, other);
      case "eq", "equalto" -> Operators.compare("==", value, other);
      case "ne" -> Operators.compare("!=", value, other);
      case "lt", "lessthan" -> Operators.compare("<", value, other);
      case "le" -> Operators.compare("<=", value, other);
      case "gt", "greaterthan" -> Operators.compare(">", value, other);
      case "ge" -> Operators.compare(">=", value, other);
      default -> throw new JinjaException("there is no test named '" + name + "'");
    };
  }

  private static boolean isIterable(Object value) {
    return value instanceof String
        || value instanceof Collection<?>
        || value instanceof Map<?, ?>
        || value instanceof Undefined
        || (value instanceof HostObject object && object.items() != null);
  }
}

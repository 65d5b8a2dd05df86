package grainline.jinja.library;

import grainline.jinja.value.Arguments;
import grainline.jinja.value.HostObject;
import grainline.jinja.value.Invocable;
import grainline.jinja.value.JinjaException;
import grainline.jinja.value.None;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Tuple;
import grainline.jinja.value.Undefined;
import grainline.jinja.value.Unknown;
import grainline.jinja.value.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** Attributes, items, slices and method calls. */
public final class Members {
  private Members() {}

  /** {@code owner.name}. */
  public static Object attribute(Object owner, String name) {
    if (owner instanceof HostObject object) {
      Object found = object.attribute(name);
      return found == null ? new Undefined(name) : found;
    }
    if (owner instanceof Map<?, ?> map
        && !map.containsKey(name)
        && CollectionMethods.DICT_METHODS.contains(name)) {
      return (Invocable) arguments -> invoke(owner, name, arguments);
    }
    if (owner instanceof String || owner instanceof Set<?> || owner instanceof Number) {
      refuseUnsupported(owner, name);
    }
    return item(owner, name);
  }

  private static void refuseUnsupported(Object owner, String name) {
    Unsupported.refuse(
        owner instanceof String
            ? "str"
            : owner instanceof Set<?> ? "set" : owner instanceof Number ? "number" : "",
        name);
  }

  /** {@code owner[key]}. */
  public static Object item(Object owner, Object key) {
    if (owner instanceof Undefined undefined) {
      throw undefined.error();
    }
    if (owner instanceof Unknown) {
      return owner;
    }
    Object found = null;
    if (owner instanceof Map<?, ?> map) {
      found = map.get(key);
    } else if (owner instanceof HostObject object) {
      found = object.item(key);
    } else if (key instanceof Long index && (owner instanceof List<?> || owner instanceof String)) {
      List<Object> items = Values.items(owner);
      long at = index < 0 ? index + items.size() : index;
      found = at >= 0 && at < items.size() ? items.get((int) at) : null;
    }
    if (found != null) {
      return found;
    }
    return key instanceof Unknown ? key : new Undefined(Printer.text(key));
  }

  /** Follows a dotted path of attributes and indexes, as filters take it. */
  static Object path(Object owner, Object path) {
    return path(owner, path, Members::item);
  }

  static Object path(Object owner, Object path, BinaryOperator<Object> item) {
    if (!(path instanceof String dotted)) {
      return path == None.NONE ? owner : item.apply(owner, path);
    }
    Object value = owner;
    for (String part : Strings.split(dotted, ".", -1)) {
      value =
          Strings.isDigits(part) && part.length() < 10
              ? item.apply(value, Long.valueOf(part))
              : item.apply(value, part);
    }
    return value;
  }

  /** {@code owner[start:stop:step]}, with None for a part that is left out. */
  public static Object slice(Object owner, Object start, Object stop, Object step) {
    for (Object part : List.of(owner, start, stop, step)) {
      if (part instanceof Unknown) {
        return part;
      }
    }
    if (owner instanceof Undefined undefined) {
      throw undefined.error();
    }
    List<Object> items = Values.items(owner);
    int by = step == None.NONE ? 1 : Values.integer(step);
    if (by == 0) {
      throw new JinjaException("a slice's step cannot be zero");
    }
    int size = items.size();
    int end = bound(stop, size, by, by > 0 ? size : -1);
    List<Object> taken = new ArrayList<>();
    for (long i = bound(start, size, by, by > 0 ? 0 : size - 1);
        by > 0 ? i < end : i > end;
        i += by) {
      taken.add(items.get((int) i));
    }
    return owner instanceof String
        ? Printer.join("", taken)
        : owner instanceof Tuple ? new Tuple(taken) : taken;
  }

  private static int bound(Object given, int size, int step, int fallback) {
    if (given == None.NONE) {
      return fallback;
    }
    int index = Values.integer(given);
    return Math.clamp(
        index < 0 ? (long) index + size : index, step > 0 ? 0 : -1, step > 0 ? size : size - 1);
  }

  /** {@code owner.name(arguments)}. */
  public static Object invoke(Object owner, String name, Arguments arguments) {
    Object result = null;
    if (owner instanceof String text) {
      result = Strings.invoke(text, name, arguments);
    } else if (owner instanceof HostObject object) {
      result = object.invoke(name, arguments);
    } else if (owner instanceof Collection<?> || owner instanceof Map<?, ?>) {
      result = CollectionMethods.invoke(owner, name, arguments);
    } else if (owner instanceof Number number && name.equals("is_integer")) {
      result = number.doubleValue() == Math.rint(number.doubleValue());
    } else if (owner == Functions.DICT && name.equals("fromkeys")) {
      result = CollectionMethods.invoke(Map.of(), name, arguments);
    }
    if (result != null) {
      return result;
    }
    refuseUnsupported(owner, name);
    Object member = owner instanceof HostObject ? attribute(owner, name) : item(owner, name);
    if (member instanceof Undefined) {
      throw new JinjaException(Values.typeName(owner) + " has no method '" + name + "'");
    }
    return call(member, arguments);
  }

  public static Object call(Object callee, Arguments arguments) {
    if (callee instanceof Invocable function) {
      return function.call(arguments);
    }
    if (callee instanceof Unknown unknown) {
      // The call may have changed an argument, as by adding to a list.
      if (Stream.concat(arguments.positional().stream(), arguments.named().values().stream())
          .anyMatch(value -> !(value instanceof String || value instanceof Number))) {
        unknown.use();
      }
      return unknown;
    }
    throw Values.expected("something to call", callee);
  }
}

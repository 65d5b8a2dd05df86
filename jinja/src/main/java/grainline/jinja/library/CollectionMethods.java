package grainline.jinja.library;

import grainline.jinja.value.Arguments;
import grainline.jinja.value.Budget;
import grainline.jinja.value.JinjaException;
import grainline.jinja.value.None;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Tuple;
import grainline.jinja.value.Unknown;
import grainline.jinja.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The methods of Python's list, tuple, dict and set. */
final class CollectionMethods {
  static final Set<String> DICT_METHODS = Set.of("get", "items", "keys", "values", "update");

  private CollectionMethods() {}

  /** The result, or null if there is no such method. */
  static @Nullable Object invoke(Object owner, String name, Arguments arguments) {
    if (owner instanceof Map<?, ?>) {
      return dict(Values.asMap(owner), name, arguments);
    }
    if (owner instanceof Set<?> set) {
      return set(set, name, arguments);
    }
    List<Object> list = Values.asList(owner);
    return switch (name) {
      case "index" -> (long) indexOf(list, arguments);
      case "copy" -> new ArrayList<>(list);
      case "count" ->
          list.stream().filter(item -> Values.equal(item, arguments.required(0, "value"))).count();
      default -> owner instanceof Tuple ? null : change(list, name, arguments);
    };
  }

  private static int indexOf(List<Object> list, Arguments arguments) {
    for (int i = 0; i < list.size(); i++) {
      if (Values.equal(list.get(i), arguments.required(0, "value"))) {
        return i;
      }
    }
    throw new JinjaException("the value is not in the list");
  }

  private static @Nullable Object change(List<Object> list, String name, Arguments arguments) {
    switch (name) {
      case "append" -> list.add(arguments.required(0, "object"));
      case "extend" ->
          list.addAll(Values.items(arguments.budget().made(arguments.required(0, "iterable"))));
      case "insert" -> {
        int at = arguments.integer(0, "index", 0);
        list.add(
            Math.clamp(at < 0 ? at + list.size() : at, 0, list.size()),
            arguments.required(1, "object"));
      }
      case "remove" -> list.remove(indexOf(list, arguments));
      case "clear" -> list.clear();
      case "reverse" -> Collections.reverse(list);
      case "sort" -> {
        Comparator<Object> order = Values::compare;
        list.sort(arguments.flag(1, "reverse", false) ? order.reversed() : order);
      }
      case "pop" -> {
        int index = arguments.integer(0, "index", -1);
        int at = index < 0 ? index + list.size() : index;
        if (at < 0 || at >= list.size()) {
          throw new JinjaException("nothing to pop at index " + index);
        }
        return list.remove(at);
      }
      default -> {
        return null;
      }
    }
    Budget.checkItems(list.size());
    return None.NONE;
  }

  static List<Object> pairs(Map<?, ?> map) {
    List<Object> pairs = new ArrayList<>(map.size());
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      pairs.add(Tuple.of(entry.getKey(), entry.getValue()));
    }
    return pairs;
  }

  /** Adds what {@code dict(…)} and {@code update(…)} take. */
  static Map<Object, Object> update(Map<Object, Object> map, Arguments arguments) {
    for (Object given : arguments.positional()) {
      if (given instanceof Map<?, ?> other) {
        map.putAll(other);
      } else {
        for (Object pair : Values.items(given)) {
          map.put(Members.item(pair, 0L), Members.item(pair, 1L));
        }
      }
    }
    map.putAll(arguments.named());
    return map;
  }

  private static @Nullable Object dict(Map<Object, Object> map, String name, Arguments arguments) {
    Object key = arguments.optional(0, "key");
    return switch (name) {
      case "get" ->
          map.getOrDefault(key, key instanceof Unknown ? key : arguments.optional(1, "default"));
      case "items" -> pairs(map);
      case "keys" -> new ArrayList<>(map.keySet());
      case "values" -> new ArrayList<>(map.values());
      case "copy" -> new LinkedHashMap<>(map);
      case "update" -> {
        update(map, arguments);
        yield None.NONE;
      }
      case "clear" -> {
        map.clear();
        yield None.NONE;
      }
      case "fromkeys" -> {
        Map<Object, Object> made = new LinkedHashMap<>();
        Values.items(key).forEach(each -> made.put(each, arguments.optional(1, "value")));
        yield made;
      }
      case "popitem" -> {
        if (map.isEmpty()) {
          throw new JinjaException("the dict is empty");
        }
        Object last = pairs(map).getLast();
        map.remove(Members.item(last, 0L));
        yield last;
      }
      case "__setitem__" -> {
        map.put(key, arguments.required(1, "value"));
        yield None.NONE;
      }
      case "setdefault" -> map.computeIfAbsent(key, absent -> arguments.optional(1, "default"));
      case "pop" -> {
        Object removed = map.remove(key);
        if (removed == null && !arguments.has(1, "default")) {
          throw new JinjaException("the dict has no key " + Printer.repr(key));
        }
        yield removed != null ? removed : arguments.optional(1, "default");
      }
      default -> null;
    };
  }

  @SuppressWarnings("unchecked") // Every set that a template sees holds values of any type.
  private static @Nullable Object set(Set<?> owner, String name, Arguments arguments) {
    Set<Object> set = (Set<Object>) owner;
    switch (name) {
      case "add" -> set.add(arguments.required(0, "element"));
      case "remove", "discard" -> set.remove(arguments.required(0, "element"));
      case "update" -> arguments.positional().forEach(other -> set.addAll(Values.items(other)));
      case "clear" -> set.clear();
      case "difference_update", "intersection_update", "symmetric_difference_update" ->
          combine(set, name.replace("_update", ""), arguments);
      default -> {
        return combine(new LinkedHashSet<>(set), name, arguments);
      }
    }
    return None.NONE;
  }

  private static @Nullable Object combine(Set<Object> result, String name, Arguments arguments) {
    for (Object given : arguments.positional()) {
      Set<Object> other = new LinkedHashSet<>(Values.items(given));
      switch (name) {
        case "union" -> result.addAll(other);
        case "intersection" -> result.retainAll(other);
        case "difference" -> result.removeAll(other);
        case "symmetric_difference" -> {
          for (Object item : other) {
            if (!result.remove(item)) {
              result.add(item);
            }
          }
        }
        case "issubset" -> {
          return other.containsAll(result);
        }
        case "issuperset" -> {
          return result.containsAll(other);
        }
        case "isdisjoint" -> {
          return Collections.disjoint(result, other);
        }
        default -> {
          return null;
        }
      }
    }
    return arguments.positional().isEmpty() && !name.equals("copy") ? null : result;
  }
}

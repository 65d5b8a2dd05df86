package grainline.jinja.library;

import grainline.jinja.value.Arguments;
import grainline.jinja.value.Budget;
import grainline.jinja.value.JinjaException;
import grainline.jinja.value.None;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Tuple;
import grainline.jinja.value.Undefined;
import grainline.jinja.value.Unknown;
import grainline.jinja.value.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Jinja's filters on sequences. They give lists where Jinja gives generators. */
final class SequenceFilters {
  private SequenceFilters() {}

  static Object apply(String name, Object value, Arguments arguments) {
    arguments.budget().made(value);
    return switch (name) {
      case "list" -> new ArrayList<>(Values.items(value));
      case "join" ->
          Printer.join(
              arguments.text(0, "d", ""),
              pluck(Values.items(value), arguments.optional(1, "attribute")));
      case "first" -> Members.item(Values.items(value), 0L);
      // The same text must always render the same way, so the choice is not random.
      case "last", "random" -> Members.item(Values.items(value), -1L);
      case "reverse" ->
          value instanceof String text
              ? Strings.reverse(text)
              : new ArrayList<>(Values.items(value).reversed());
      case "sort" ->
          sort(
              Values.items(value),
              arguments.optional(2, "attribute"),
              arguments.flag(1, "case_sensitive", false),
              arguments.flag(0, "reverse", false));
      case "dictsort" ->
          sort(
              CollectionMethods.pairs(Values.asMap(value)),
              arguments.text(1, "by", "key").equals("key") ? 0L : 1L,
              arguments.flag(0, "case_sensitive", false),
              arguments.flag(2, "reverse", false));
      case "min", "max" ->
          Members.item(
              sort(
                  Values.items(value),
                  arguments.optional(1, "attribute"),
                  arguments.flag(0, "case_sensitive", false),
                  name.equals("max")),
              0L);
      case "items" ->
          value instanceof Undefined
              ? new ArrayList<>()
              : CollectionMethods.pairs(Values.asMap(value));
      case "unique" -> unique(Values.items(value), arguments);
      case "sum" -> sum(Values.items(value), arguments);
      case "groupby" -> group(Values.items(value), arguments);
      case "batch" -> batch(Values.items(value), arguments);
      case "slice" -> slice(Values.items(value), arguments);
      default -> throw new JinjaException("there is no filter named '" + name + "'");
    };
  }

  /** The filters that apply another filter or a test to each item. */
  static Object each(String name, Object value, Arguments arguments, Operations operations) {
    List<Object> items = orEmpty(arguments.budget().made(value));
    return switch (name) {
      case "map" -> map(items, arguments, operations);
      case "select", "reject" ->
          select(items, None.NONE, arguments, name.equals("select"), operations);
      default ->
          select(
              items,
              arguments.required(0, "attribute"),
              arguments.skip(1),
              name.equals("selectattr"),
              operations);
    };
  }

  private static List<Object> orEmpty(Object value) {
    return value == None.NONE ? List.of() : Values.items(value);
  }

  private static List<Object> pluck(List<Object> items, Object attribute) {
    List<Object> values = new ArrayList<>(items.size());
    for (Object item : items) {
      values.add(Members.path(item, attribute));
    }
    return values;
  }

  private static List<Object> map(List<Object> items, Arguments arguments, Operations operations) {
    List<Object> mapped = new ArrayList<>(items.size());
    for (Object item : items) {
      if (arguments.positional().isEmpty()) {
        Object found = Members.path(item, arguments.required(0, "attribute"), operations::item);
        mapped.add(found instanceof Undefined ? arguments.get(1, "default", found) : found);
      } else {
        mapped.add(
            arguments
                .budget()
                .made(operations.filter(arguments.text(0, "filter"), item, arguments.skip(1))));
      }
    }
    return mapped;
  }

  private static List<Object> select(
      List<Object> items, Object attribute, Arguments test, boolean wanted, Operations operations) {
    List<Object> kept = new ArrayList<>();
    for (Object item : items) {
      Object value = Members.path(item, attribute, operations::item);
      Object verdict =
          test.positional().isEmpty()
              ? value
              : operations.test(test.text(0, "test"), value, test.skip(1));
      if (Values.isTrue(verdict) == wanted || verdict instanceof Unknown) {
        kept.add(item);
      }
    }
    return kept;
  }

  private static Object key(Object item, Object attribute, boolean keepCase) {
    if (attribute instanceof String several && several.contains(",")) {
      List<Object> keys = new ArrayList<>();
      for (String one : Strings.split(several, ",", -1)) {
        keys.add(key(item, one, keepCase));
      }
      return keys;
    }
    Object key = Members.path(item, attribute);
    return !keepCase && key instanceof String text ? text.toLowerCase(Locale.ROOT) : key;
  }

  private static List<Object> sort(
      List<Object> items, Object attribute, boolean keepCase, boolean reverse) {
    List<Object> sorted = new ArrayList<>(items);
    sorted.sort(
        (a, b) ->
            (reverse ? -1 : 1)
                * Integer.signum(
                    Values.compare(key(a, attribute, keepCase), key(b, attribute, keepCase))));
    return sorted;
  }

  private static List<Object> unique(List<Object> items, Arguments arguments) {
    Map<Object, Object> first = new LinkedHashMap<>();
    for (Object item : items) {
      first.putIfAbsent(
          key(item, arguments.optional(1, "attribute"), arguments.flag(0, "case_sensitive", false)),
          item);
    }
    return new ArrayList<>(first.values());
  }

  private static Object sum(List<Object> items, Arguments arguments) {
    Object total = arguments.get(1, "start", 0L);
    for (Object item : pluck(items, arguments.optional(0, "attribute"))) {
      total = arguments.budget().made(Operators.apply("+", total, item));
    }
    return total;
  }

  private static List<Object> group(List<Object> items, Arguments arguments) {
    Object attribute = arguments.required(0, "attribute");
    boolean keepCase = arguments.flag(2, "case_sensitive", false);
    Map<Object, List<Object>> groups = new LinkedHashMap<>();
    for (Object item : sort(items, attribute, keepCase, false)) {
      groups.computeIfAbsent(key(item, attribute, keepCase), key -> new ArrayList<>()).add(item);
    }
    List<Object> named = new ArrayList<>();
    for (List<Object> group : groups.values()) {
      named.add(
          new NamedTuple(
              List.of("grouper", "list"),
              Tuple.of(Members.path(group.getFirst(), attribute), group)));
    }
    return named;
  }

  private static List<Object> batch(List<Object> items, Arguments arguments) {
    int size = Math.clamp(arguments.integer(0, "linecount", 1), 1, Budget.MAX_ITEMS);
    Object fill = arguments.optional(1, "fill_with");
    List<Object> batches = new ArrayList<>();
    for (int i = 0; i < items.size(); i += size) {
      List<Object> batch = new ArrayList<>(items.subList(i, Math.min(items.size(), i + size)));
      while (fill != None.NONE && batch.size() < size) {
        batch.add(fill);
      }
      batches.add(batch);
    }
    return batches;
  }

  private static List<Object> slice(List<Object> items, Arguments arguments) {
    int count = Math.clamp(arguments.integer(0, "slices", 1), 1, Budget.MAX_ITEMS);
    Object fill = arguments.optional(1, "fill_with");
    List<Object> slices = new ArrayList<>();
    int start = 0;
    for (int i = 0; i < count; i++) {
      boolean longer = i < items.size() % count;
      int end = start + items.size() / count + (longer ? 1 : 0);
      List<Object> slice = new ArrayList<>(items.subList(start, end));
      if (fill != None.NONE && !longer) {
        slice.add(fill);
      }
      slices.add(slice);
      start = end;
    }
    return slices;
  }
}

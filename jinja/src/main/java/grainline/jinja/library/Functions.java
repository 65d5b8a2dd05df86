package grainline.jinja.library;

import grainline.jinja.value.Arguments;
import grainline.jinja.value.Budget;
import grainline.jinja.value.HostObject;
import grainline.jinja.value.Inspecting;
import grainline.jinja.value.Invocable;
import grainline.jinja.value.JinjaException;
import grainline.jinja.value.None;
import grainline.jinja.value.Tuple;
import grainline.jinja.value.Unknown;
import grainline.jinja.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Jinja's global functions, and those of dbt that need no project. */
public enum Functions implements Invocable, Inspecting {
  RANGE,
  DICT,
  NAMESPACE,
  JOINER,
  CYCLER,
  LIPSUM,
  ZIP,
  ZIP_STRICT,
  SET,
  SET_STRICT,
  TOJSON;

  private static final Map<String, Functions> BY_NAME = new HashMap<>();

  static {
    for (Functions function : values()) {
      BY_NAME.put(function.name().toLowerCase(Locale.ROOT), function);
    }
  }

  public static @Nullable Functions named(String name) {
    return BY_NAME.get(name);
  }

  @Override
  public Object call(Arguments arguments) {
    Unknown unknown = arguments.unknown();
    if (unknown != null && this != DICT && this != NAMESPACE) {
      return unknown;
    }
    return switch (this) {
      case RANGE -> range(arguments);
      case DICT -> CollectionMethods.update(new LinkedHashMap<>(), arguments);
      case NAMESPACE -> new Namespace(CollectionMethods.update(new LinkedHashMap<>(), arguments));
      case JOINER -> {
        AtomicBoolean used = new AtomicBoolean();
        yield (Invocable) ignored -> used.getAndSet(true) ? arguments.text(0, "sep", ", ") : "";
      }
      case CYCLER -> new Cycler(arguments.positional());
      case LIPSUM -> throw JinjaException.unsupported("lipsum");
      case ZIP, ZIP_STRICT -> zip(arguments.positional());
      case SET, SET_STRICT ->
          new LinkedHashSet<>(Values.items(arguments.get(0, "value", List.of())));
      case TOJSON ->
          JsonWriter.write(
              arguments.required(0, "value"), arguments.flag(2, "sort_keys", false), -1);
    };
  }

  @Override
  public @Nullable String signature() {
    return this == RANGE ? name() : null;
  }

  private static List<Object> range(Arguments arguments) {
    boolean one = arguments.positional().size() == 1;
    long start = one ? 0 : Values.number(arguments.required(0, "start")).longValue();
    long stop = Values.number(arguments.required(one ? 0 : 1, "stop")).longValue();
    int step = arguments.integer(2, "step", 1);
    if (step == 0) {
      throw new JinjaException("a range's step cannot be zero");
    }
    if (((double) stop - (double) start) / step > Budget.MAX_RANGE) {
      throw new JinjaException("a range is longer than the limit of " + Budget.MAX_RANGE);
    }
    List<Object> numbers = new ArrayList<>();
    for (long i = start;
        (step > 0 ? i < stop : i > stop) && numbers.size() < Budget.MAX_RANGE;
        i += step) {
      numbers.add(i);
    }
    return numbers;
  }

  private static List<Object> zip(List<Object> sequences) {
    List<List<Object>> lists = sequences.stream().map(Values::items).toList();
    int size = lists.stream().mapToInt(List::size).min().orElse(0);
    List<Object> rows = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      List<Object> row = new ArrayList<>();
      for (List<Object> list : lists) {
        row.add(list.get(i));
      }
      rows.add(new Tuple(row));
    }
    return rows;
  }

  private static final class Cycler implements HostObject {
    private final List<Object> values;
    private long position;

    Cycler(List<Object> values) {
      this.values = values;
    }

    @Override
    public @Nullable Object attribute(String name) {
      return name.equals("current") ? Members.item(values, position) : null;
    }

    @Override
    public @Nullable Object invoke(String name, Arguments arguments) {
      if (name.equals("reset")) {
        position = 0;
        return None.NONE;
      }
      if (!name.equals("next")) {
        return null;
      }
      Object current = Members.item(values, position);
      position = (position + 1) % Math.max(1, values.size());
      return current;
    }
  }
}

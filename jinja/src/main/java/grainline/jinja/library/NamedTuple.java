package grainline.jinja.library;

import grainline.jinja.value.HostObject;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Tuple;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A tuple whose parts also have names. */
record NamedTuple(List<String> names, Tuple values) implements HostObject {
  @Override
  public @Nullable Object attribute(String name) {
    return names.contains(name) ? values.get(names.indexOf(name)) : null;
  }

  @Override
  public @Nullable Object item(Object key) {
    return key instanceof String name ? attribute(name) : Members.item(values, key);
  }

  @Override
  public List<Object> items() {
    return values;
  }

  @Override
  public String text() {
    return Printer.repr(values);
  }
}

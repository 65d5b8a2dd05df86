package grainline.warehouse.connect;

import grainline.io.text.TextDecoder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The fields of a dbt target, and what its adapter has made of them so far. */
final class TargetFields {
  final Map<String, String> properties = new HashMap<>();
  final List<String> statements = new ArrayList<>();
  final List<String> notes = new ArrayList<>();

  private final Map<String, String> fields;
  private final Path project;
  private final Function<String, @Nullable String> environment;

  TargetFields(
      Map<String, String> fields, Path project, Function<String, @Nullable String> environment) {
    this.fields = fields;
    this.project = project;
    this.environment = environment;
  }

  /** The first of these fields that is set, or "". */
  String field(String... names) {
    return first(fields::get, names);
  }

  /** The first of these environment variables that is set, or "". */
  String variable(String... names) {
    return first(environment, names);
  }

  private static String first(Function<String, @Nullable String> values, String... names) {
    return Arrays.stream(names)
        .map(name -> Objects.requireNonNullElse(values.apply(name), ""))
        .filter(value -> !value.isEmpty())
        .findFirst()
        .orElse("");
  }

  String need(String name) {
    if (field(name).isEmpty()) {
      throw WarehouseException.unreachable(
          "The dbt target has no '" + name + "'. Add it to profiles.yml.");
    }
    return field(name);
  }

  boolean flag(String name) {
    return field(name).equalsIgnoreCase("true");
  }

  /** The fields inside one that is a map. */
  Map<String, String> nested(String outer) {
    Map<String, String> inner = new TreeMap<>();
    fields.forEach(
        (name, value) -> {
          if (name.startsWith(outer + ".")) {
            inner.put(name.substring(outer.length() + 1), value);
          }
        });
    return inner;
  }

  /** Gives the driver's property the first of these fields that is set. */
  void copy(String property, String... names) {
    if (!field(names).isEmpty()) {
      properties.put(property, field(names));
    }
  }

  /** The target's log-in method. The first that is listed is the default. */
  String method(String... known) {
    String method = field("method").isEmpty() ? known[0] : field("method");
    if (!Arrays.asList(known).contains(method)) {
      throw WarehouseException.unreachable(
          "Grainline cannot log in with the method '"
              + method
              + "'. Use "
              + String.join(", ", known)
              + ", or give --warehouse a JDBC URL.");
    }
    return method;
  }

  /** The host and its port, which is by default the one given. */
  String host(String port) {
    return need("host").replaceAll("^https?://|/$", "")
        + ":"
        + (field("port").isEmpty() ? port : field("port"));
  }

  Path path(String path) {
    return path.startsWith("~/")
        ? Path.of(System.getProperty("user.home"), path.substring(2))
        : project.resolve(path);
  }

  /** The text of a file that holds a credential. */
  String read(String path) {
    try {
      return TextDecoder.read(path(path)).strip();
    } catch (IOException e) {
      throw WarehouseException.unreachable(
          "The dbt target names " + path(path) + ", which cannot be read.");
    }
  }
}

package grainline.sources.dbt.project;

import grainline.jinja.value.Arguments;
import grainline.jinja.value.HostObject;
import grainline.jinja.value.None;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Values;
import grainline.sql.text.Dialect;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** dbt's relation. A part that is "" is left out. */
public record Relation(
    Target target,
    Relation.Part database,
    Relation.Part schema,
    Relation.Part identifier,
    String type)
    implements HostObject {
  /** One part of the name. */
  public record Part(String name, boolean quoted, boolean included) {
    Part change(String method, Object given) {
      if (given == None.NONE && !method.equals("replace_path")) {
        return this;
      }
      return switch (method) {
        case "include" -> new Part(name, quoted, Values.isTrue(given));
        case "quote" -> new Part(name, Values.isTrue(given), included);
        default -> new Part(given == None.NONE ? "" : Printer.text(given), quoted, included);
      };
    }

    Object value() {
      return name.isEmpty() ? None.NONE : name;
    }
  }

  /**
   * A relation, quoted as the adapter does unless {@code quoting} says otherwise. A private value
   * that the checkout makes a part of a name is public there.
   */
  public static Relation of(
      Target target, String database, String schema, String identifier, Map<?, ?> quoting) {
    boolean usual = target.quotesByDefault();
    return new Relation(
        target,
        new Part(
            target.variables().name(database), Config.flagOf(quoting.get("database"), usual), true),
        new Part(
            target.variables().name(schema), Config.flagOf(quoting.get("schema"), usual), true),
        new Part(
            target.variables().name(identifier),
            Config.flagOf(quoting.get("identifier"), usual),
            true),
        "table");
  }

  /** The name of the CTE that stands for an ephemeral model. */
  public static Relation ephemeral(Target target, String alias) {
    Part none = new Part("", false, false);
    return new Relation(target, none, none, new Part("__dbt__cte__" + alias, false, true), "cte");
  }

  public Relation withType(String other) {
    return new Relation(target, database, schema, identifier, other);
  }

  /** The whole name in lower case, for finding the resource that it names. */
  public String key() {
    return (database.name() + "." + schema.name() + "." + identifier.name())
        .replace("\"", "")
        .replace("`", "")
        .toLowerCase(Locale.ROOT);
  }

  @Override
  public String text() {
    StringJoiner text = new StringJoiner(".");
    for (Part part : List.of(database, schema, identifier)) {
      if (part.included() && !part.name().isEmpty()) {
        text.add(part.quoted() ? target.quote(part.name()) : part.name());
      }
    }
    return text.toString();
  }

  @Override
  public @Nullable Object attribute(String name) {
    return switch (name) {
      case "database", "project" -> database.value();
      case "schema", "dataset" -> schema.value();
      case "identifier", "name", "table" -> identifier.value();
      case "type" -> type;
      case "is_table", "is_view", "is_cte", "is_materialized_view", "is_dynamic_table" ->
          type.equals(name.substring(3));
      case "metadata" -> Values.from(Map.of("type", "Relation"));
      case "path" ->
          Values.from(
              new TreeMap<>(
                  Map.of(
                      "database",
                      database.value(),
                      "schema",
                      schema.value(),
                      "identifier",
                      identifier.value())));
      default -> null;
    };
  }

  @Override
  public @Nullable Object invoke(String name, Arguments arguments) {
    return switch (name) {
      case "render" -> text();
      case "get" ->
          Objects.requireNonNullElse(
              attribute(arguments.text(0, "key")), arguments.optional(1, "default"));
      case "include", "quote", "replace_path" -> change(name, arguments);
      case "without_identifier" ->
          new Relation(target, database, schema, new Part("", false, false), type);
      case "incorporate" -> {
        Map<String, Object> path = new HashMap<>();
        Values.asMap(arguments.get(0, "path", Map.of()))
            .forEach((key, value) -> path.put(Printer.text(key), value));
        yield change("replace_path", new Arguments(List.of(), path, arguments.budget()))
            .withType(arguments.text(1, "type", type));
      }
      case "information_schema" ->
          new Relation(
              target,
              database,
              target.dialect() == Dialect.BIGQUERY ? schema : new Part("", false, false),
              new Part(
                  "INFORMATION_SCHEMA"
                      + (arguments.has(0, "view_name") ? "." + arguments.text(0, "view_name") : ""),
                  false,
                  true),
              "view");
      default -> null;
    };
  }

  @Override
  public boolean isMapping() {
    return true;
  }

  private Relation change(String method, Arguments arguments) {
    return new Relation(
        target,
        arguments.has(0, "database")
            ? database.change(method, arguments.optional(0, "database"))
            : database,
        arguments.has(1, "schema")
            ? schema.change(method, arguments.optional(1, "schema"))
            : schema,
        arguments.has(2, "identifier")
            ? identifier.change(method, arguments.optional(2, "identifier"))
            : identifier,
        type);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Relation relation && text().equals(relation.text());
  }

  @Override
  public int hashCode() {
    return text().hashCode();
  }
}

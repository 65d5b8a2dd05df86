package grainline.sources.dbt.render;

import grainline.jinja.value.Arguments;
import grainline.jinja.value.HostObject;
import grainline.jinja.value.None;
import grainline.sources.dbt.project.Target;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** dbt's column. Where no type was inferred, {@code type} is "" and reads as {@link #UNTYPED}. */
record ColumnObject(Target target, String name, String type) implements HostObject {
  /** The type of a column whose type is not known. A cast to it changes no lineage. */
  static final String UNTYPED = "unknown_type";

  /** A column under the name that the warehouse would report. */
  static ColumnObject of(Target target, Table.Column column) {
    boolean folds =
        target.dialect() == Dialect.SNOWFLAKE
            && column.name().equals(column.name().toLowerCase(Locale.ROOT));
    return new ColumnObject(
        target,
        folds ? column.name().toUpperCase(Locale.ROOT) : column.name(),
        column.type().name());
  }

  /** The adapter's name for one of dbt's type labels. */
  static String translate(Target target, String label) {
    Map<String, String> names =
        switch (target.dialect()) {
          case BIGQUERY -> Map.of("TEXT", "STRING", "FLOAT", "FLOAT64", "INTEGER", "INT64");
          case SPARK, DATABRICKS -> Map.of();
          case TRINO, ATHENA -> Map.of("STRING", "VARCHAR", "FLOAT", "DOUBLE");
          default -> Map.of("STRING", "TEXT");
        };
    return names.getOrDefault(label.toUpperCase(Locale.ROOT), label);
  }

  @Override
  public @Nullable Object attribute(String member) {
    return switch (member) {
      case "name", "column" -> name;
      case "quoted" -> target.quote(name);
      case "data_type" -> type.isEmpty() ? UNTYPED : type;
      case "dtype" -> type.isEmpty() ? UNTYPED : type.replaceFirst("\\(.*", "");
      case "char_size", "numeric_precision", "numeric_scale" -> None.NONE;
      case "fields" -> new ArrayList<>();
      default -> null;
    };
  }

  @Override
  public @Nullable Object invoke(String member, Arguments arguments) {
    String base = type.toLowerCase(Locale.ROOT).replaceFirst("\\(.*", "");
    return switch (member) {
      case "is_string" -> base.matches("text|string|.*char.*");
      case "is_integer" -> base.matches("(tiny|small|big|huge)?int(eger|\\d*)");
      case "is_float" -> base.matches("float\\d*|real|double.*");
      case "is_numeric" -> base.matches("(big)?numeric|decimal|number");
      case "is_number" ->
          base.matches(
              "(tiny|small|big|huge)?int(eger|\\d*)|float\\d*|real|double.*|(big)?numeric|decimal|number");
      case "string_size" ->
          type.matches(".*\\(\\d{1,9}\\)")
              ? Long.parseLong(type.replaceAll(".*\\(|\\)", ""))
              : 256L;
      case "literal" -> arguments.text(0, "value") + "::" + attribute("data_type");
      case "flatten" -> new ArrayList<>(List.of(this));
      default -> null;
    };
  }

  @Override
  public String text() {
    return "<Column " + name + " (" + type + ")>";
  }
}

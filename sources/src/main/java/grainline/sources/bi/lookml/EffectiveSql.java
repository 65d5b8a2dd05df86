package grainline.sources.bi.lookml;

import grainline.sources.bi.FieldSql;
import grainline.sql.text.Dialect;
import grainline.sql.text.Placeholder;
import grainline.sql.write.Quoting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A field's SQL over the columns of its table, with the other fields of its view filled in. */
final class EffectiveSql {
  /** The start of a made-up function or name, for what Looker computes in a way of its own. */
  static final String OWN = "looker_";

  private static final int LONGEST = 4000;
  private static final Pattern SIMPLE = Pattern.compile("[\\w.\"`]+|\\w+\\([^()]*\\)");
  private static final Set<String> PLAIN_TYPES =
      Set.of(
          "", "string", "number", "yesno", "zipcode", "time", "date_time", "date_raw", "unquoted");

  private final Model model;
  private final String qualifier;
  private final Map<String, String> known = new HashMap<>();

  /** {@code qualifier} goes before each column: "", or a name and a dot. */
  EffectiveSql(Model model, String qualifier) {
    this.model = model;
    this.qualifier = qualifier;
  }

  /** The SQL. It holds {@link Placeholder#UNKNOWN} if it has no one form. */
  String of(View.Field field) {
    String key = System.identityHashCode(field.view()) + field.id() + " " + field.frame();
    String sql = known.putIfAbsent(key, Placeholder.UNKNOWN);
    if (sql == null) {
      sql = field.isMeasure() ? measure(field) : dimension(field);
      sql = sql.length() > LONGEST ? Placeholder.UNKNOWN : sql;
      known.put(key, sql);
    }
    return sql;
  }

  /** The SQL as an operand. */
  String nested(View.Field field) {
    String sql = of(field);
    return SIMPLE.matcher(sql).matches() ? sql : "(" + sql + ")";
  }

  private String dimension(View.Field field) {
    Entry entry = field.entry();
    View view = field.view();
    Entry cases = entry.child("case").orElse(null);
    if (cases != null) {
      return cases.all("when").stream()
              .map(
                  when ->
                      " when "
                          + expand(when, "sql", view)
                          + " then "
                          + Quoting.string(when.text("label"), model.linking.dialect()))
              .collect(Collectors.joining("", "case", ""))
          + (cases.text("else").isEmpty()
              ? ""
              : " else " + Quoting.string(cases.text("else"), model.linking.dialect()))
          + " end";
    }
    if (entry.key().equals("parameter")
        || entry.key().equals("filter")
        || entry.child("expression").isPresent()) {
      return Placeholder.UNKNOWN;
    }
    if (entry.child("sql_start").isPresent() || entry.child("sql_latitude").isPresent()) {
      boolean span = entry.child("sql_start").isPresent();
      return OWN
          + field.type()
          + field.frame()
          + "("
          + expand(entry, span ? "sql_start" : "sql_latitude", view)
          + ", "
          + expand(entry, span ? "sql_end" : "sql_longitude", view)
          + ")";
    }
    String sql =
        entry.child("sql").isPresent() ? expand(entry, "sql", view) : qualifier + entry.value();
    String frame =
        field.frame().isEmpty() && !PLAIN_TYPES.contains(field.type())
            ? field.type().replaceFirst("^date_", "")
            : field.frame();
    return switch (frame) {
      case "", "raw", "time" -> sql;
      case "date" -> "cast(" + sql + " as date)";
      case "week", "month", "quarter", "year", "hour" ->
          model.linking.dialect() == Dialect.BIGQUERY
              ? "date_trunc(" + sql + ", " + frame + ")"
              : "date_trunc('" + frame + "', " + sql + ")";
      default ->
          OWN
              + frame
              + "("
              + sql
              + entry.items("tiers").stream().map(tier -> ", " + tier).collect(Collectors.joining())
              + ")";
    };
  }

  private String measure(View.Field field) {
    Entry entry = field.entry();
    View view = field.view();
    boolean rows = field.type().equals("count") && entry.child("sql").isEmpty();
    String value =
        rows
            ? "1"
            : entry.child("sql").isPresent()
                ? expand(entry, "sql", view)
                : qualifier + entry.value();
    List<String> conditions = new ArrayList<>();
    for (Entry filter : entry.filters()) {
      String type =
          model.fields(filter.key(), view).stream().map(View.Field::type).findFirst().orElse("");
      conditions.add(
          FilterExpression.sql(
              reference(filter.key(), view), type, filter.value(), model.linking.dialect()));
    }
    if (!conditions.isEmpty()) {
      value = "case when " + String.join(" and ", conditions) + " then " + value + " end";
    }
    return switch (field.type()) {
      case "count" -> rows && conditions.isEmpty() ? "count(*)" : "count(" + value + ")";
      case "count_distinct" -> "count(distinct " + value + ")";
      case "sum", "min", "max", "median" -> field.type() + "(" + value + ")";
      case "average", "avg" -> "avg(" + value + ")";
      case "", "number", "string", "yesno", "date", "date_time", "int" -> value;
      default ->
          OWN
              + field.type()
              + "("
              + value
              + (entry.text("percentile").isEmpty() ? "" : ", " + entry.text("percentile"))
              + (entry.child("sql_distinct_key").isEmpty()
                  ? ""
                  : ", " + expand(entry, "sql_distinct_key", view))
              + ")";
    };
  }

  private String expand(Entry block, String key, View view) {
    List<String> forms = block.child(key).map(sql -> model.forms(sql, view)).orElse(List.of());
    if (forms.size() != 1 || block.text(key).contains("{%") || block.text(key).contains("{{")) {
      return Placeholder.UNKNOWN;
    }
    String sql = FieldSql.tidy(forms.getFirst()).replace("${TABLE}.", qualifier);
    Matcher whole = Model.REFERENCE.matcher(sql);
    if (whole.matches()) {
      return own(whole.group(1), view)
          .map(this::of)
          .orElseGet(() -> reference(sql.replaceAll("[${} ]", ""), view));
    }
    return whole
        .reset()
        .replaceAll(found -> Matcher.quoteReplacement(reference(found.group(1), view)));
  }

  private Optional<View.Field> own(String name, View view) {
    return view.field(
        name.startsWith(view.name() + ".") ? name.substring(view.name().length() + 1) : name);
  }

  private String reference(String name, View view) {
    return own(name, view).map(this::nested).orElse(OWN + "field('" + name + "')");
  }
}

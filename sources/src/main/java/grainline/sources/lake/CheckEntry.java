package grainline.sources.lake;

import static grainline.sources.lake.PipelineFile.require;

import grainline.io.yaml.Yaml;
import grainline.warehouse.pipeline.Check;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Parses one item of {@code checks}, such as {@code {range: price, min: 0}}. */
final class CheckEntry {
  private static final String NUMBER = "-?(0|[1-9]\\d*)(\\.\\d+)?";
  private static final String TIME = "\\d{4}-\\d\\d-\\d\\d( \\d\\d:\\d\\d:\\d\\d)?";

  private CheckEntry() {}

  /** Its checks: one, or for {@code not_null} one for each column. */
  static List<Check> read(Yaml item, boolean loaded) {
    List<Check.Kind> kinds =
        Arrays.stream(Check.Kind.values()).filter(kind -> item.has(kind.label())).toList();
    require(
        kinds.size() == 1,
        item,
        "a check has one of "
            + Arrays.stream(Check.Kind.values())
                .map(Check.Kind::label)
                .collect(Collectors.joining(", "))
            + ", as in `- unique: id`");
    Check.Kind kind = kinds.getFirst();
    Yaml subject = item.get(kind.label());
    List<String> own =
        switch (kind) {
          case RANGE -> List.of("min", "max");
          case ACCEPTED_VALUES -> List.of("values");
          case RELATIONSHIP -> List.of("to");
          case FRESHNESS -> List.of("within");
          case NOT_NULL, UNIQUE, EXPRESSION, MIN_ROWS -> List.of();
        };
    PipelineFile.requireKeys(
        item, Stream.concat(Stream.of(kind.label(), "severity", "where"), own.stream()).toList());
    String severity = item.get("severity").textOr("error").toLowerCase(Locale.ROOT);
    require(severity.matches("error|warn(ing)?"), item, "severity is error or warning");
    boolean several =
        kind == Check.Kind.NOT_NULL || kind == Check.Kind.UNIQUE || kind == Check.Kind.RELATIONSHIP;
    require(
        several ? !subject.texts().isEmpty() : subject.isScalar(),
        item,
        kind.label() + (several ? " takes a column or a list of them" : " takes one value"));
    List<String> columns =
        kind == Check.Kind.EXPRESSION || kind == Check.Kind.MIN_ROWS ? List.of() : subject.texts();
    List<String> to = item.get("to").texts();
    Set<String> tables =
        to.stream()
            .map(name -> name.substring(0, Math.max(0, name.lastIndexOf('.'))))
            .collect(Collectors.toSet());
    require(
        kind != Check.Kind.RELATIONSHIP
            || (to.size() == columns.size() && tables.size() == 1 && !tables.contains("")),
        item,
        "a relationship needs `to: TABLE.COLUMN` for each of its columns");
    String table = String.join("", tables);
    List<String> values = values(kind, item);
    boolean quoted =
        item.get("values").items().stream()
            .anyMatch(
                value ->
                    value.kind() == Yaml.Kind.STRING
                        || !value.text().matches(NUMBER + "|true|false"));
    return (kind == Check.Kind.NOT_NULL ? columns.stream().map(List::of) : Stream.of(columns))
        .map(
            checked ->
                new Check(
                    kind,
                    checked,
                    values,
                    quoted,
                    loaded ? table.replaceFirst("^silver\\.", "") : table,
                    to.stream().map(name -> name.substring(name.lastIndexOf('.') + 1)).toList(),
                    item.get("where").text().strip(),
                    !severity.equals("error"),
                    item.line()))
        .toList();
  }

  private static List<String> values(Check.Kind kind, Yaml item) {
    String subject = item.get(kind.label()).text().strip();
    return switch (kind) {
      case NOT_NULL, UNIQUE, RELATIONSHIP -> List.of();
      case RANGE -> {
        List<String> ends = List.of(item.get("min").text(), item.get("max").text());
        require(
            !String.join("", ends).isEmpty()
                && ends.stream().allMatch(end -> end.matches("|" + NUMBER + "|" + TIME)),
            item,
            "a range needs `min`, `max` or both, each a number or a date such as 2024-01-31");
        yield ends;
      }
      case ACCEPTED_VALUES -> {
        require(
            item.get("values").isList() && !item.get("values").texts().isEmpty(),
            item,
            "accepted_values needs a list of `values`");
        yield item.get("values").texts();
      }
      case EXPRESSION -> List.of(subject);
      case MIN_ROWS -> {
        require(subject.matches("\\d{1,18}"), item, "min_rows is a whole number");
        yield List.of(subject);
      }
      case FRESHNESS -> {
        require(
            Check.age(item.get("within").text()).isPresent(),
            item,
            "freshness needs `within`, such as 36 hours or 2 days");
        yield List.of(item.get("within").text());
      }
    };
  }
}

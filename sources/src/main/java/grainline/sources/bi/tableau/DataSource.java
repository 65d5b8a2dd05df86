package grainline.sources.bi.tableau;

import grainline.core.Location;
import grainline.sources.bi.Workbook;
import grainline.sources.bi.Workbook.Column;
import grainline.sources.bi.Workbook.Field;
import grainline.sources.bi.Workbook.Ref;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads one {@code datasource} element. */
final class DataSource {
  static final String NAME = "\\[((?:[^]]|]])*+)]";

  private static final Pattern REFERENCE =
      Pattern.compile("\"[^\"]*\"|'[^']*'|//.*|(?:" + NAME + "\\.)?" + NAME);
  private static final Pattern AGGREGATE =
      Pattern.compile(
          "(?i)\\b(SUM|AVG|COUNTD?|MEDIAN|ATTR|STDEVP?|VARP?|PERCENTILE)\\s*\\(|\\b(MIN|MAX)\\s*\\([^,]*\\)");

  private final Element source;
  private final String book;
  private final String key;
  private final Function<Element, Location> place;
  private final Map<String, Column> columns = new LinkedHashMap<>();
  private final Relations relations;
  private final List<Element> connections;
  private final String parent;

  /**
   * Keys start with {@code book}, unless the data source is a file of its own, with this {@code
   * key}.
   */
  DataSource(Element source, String book, String key, Function<Element, Location> place) {
    this.source = source;
    this.book = book;
    this.key = key;
    this.place = place;
    connections = source.all("connection");
    parent =
        connections.stream()
            .filter(each -> each.get("class").equals("sqlproxy"))
            .map(each -> published(each.get("dbname")))
            .findFirst()
            .orElse("");
    relations = new Relations(parent.isEmpty() ? connections : List.of(), place);
  }

  /** The key of a published data source, from its name or that of its file. */
  static String published(String name) {
    return "published " + name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
  }

  /** A field's own name, from {@code [Sales]} or {@code [sum:Sales:qk]}, without the brackets. */
  static String field(String written) {
    String name =
        written.matches("(?s)\\[.*]") ? written.substring(1, written.length() - 1) : written;
    return name.replace("]]", "]").replaceFirst("^(?:[a-z]+:)+(.*):[noq]k(?::\\d+)?$", "$1");
  }

  Workbook read(String path, String name) {
    Map<String, Field> fields = new LinkedHashMap<>();
    for (Element connection : connections) {

      for (Element record : connection.below("metadata-record")) {
        if (record.get("class").matches("column|measure")) {
          String local = field(record.text("local-name"));
          columns.put(
              local, new Column(field(record.text("parent-name")), record.text("remote-name")));
          fields.put(local, plain(local, local, "", record));
        }
      }
      for (Element map : connection.below("map")) {
        columns.putIfAbsent(field(map.get("key")), Relations.column(map.get("value")));
        fields.putIfAbsent(
            field(map.get("key")), plain(field(map.get("key")), field(map.get("key")), "", map));
      }
    }
    for (Element element : source.children()) {
      String local = field(element.get("name"));
      if (element.name().matches("column|group")
          && !local.startsWith(":")
          && !element.get("datatype").equals("table")) {
        fields.put(local, declared(local, element));
      }
    }
    List<Column> choosing = new ArrayList<>();
    source
        .all("filter")
        .forEach(filter -> choose(field(filter.get("column")), fields, new HashSet<>(), choosing));
    List<Workbook.Join> joins = new ArrayList<>();
    for (Element condition :
        Stream.concat(connections.stream(), source.all("object-graph").stream())
            .flatMap(each -> each.below("expression").stream())
            .toList()) {
      List<String> sides =
          condition.children().stream()
              .map(side -> side.get("op"))
              .filter(side -> side.startsWith("["))
              .map(this::local)
              .toList();
      sides.forEach(side -> choose(side, fields, new HashSet<>(), choosing));
      if (condition.get("op").equals("=") && sides.size() == 2) {
        joins.add(
            new Workbook.Join(
                new Ref(key, sides.getFirst()),
                new Ref(key, sides.getLast()),
                "",
                place.apply(condition)));
      }
    }
    return new Workbook(
        List.of(
            new Workbook.Dataset(
                key,
                path,
                name,
                "",
                relations.origins,
                parent,
                List.copyOf(fields.values()),
                new Workbook.Preparation(
                    choosing.stream().distinct().toList(),
                    List.of(),
                    relations.isReshaped(),
                    "",
                    String.join("; ", relations.unread)),
                place.apply(source))),
        joins,
        List.of(),
        List.of());
  }

  /** The field behind {@code [field]} or {@code [table].[column]}. */
  private String local(String written) {
    if (!written.contains("].[")) {
      return field(written);
    }
    Column column = Relations.column(written);
    columns.putIfAbsent(written, column);
    return columns.entrySet().stream()
        .filter(entry -> entry.getValue().equals(column))
        .findFirst()
        .orElseThrow()
        .getKey();
  }

  private void choose(
      String name, Map<String, Field> fields, Set<String> seen, List<Column> choosing) {
    Field field = fields.get(name);
    if (field == null) {
      Optional.ofNullable(columns.get(name)).map(relations::sources).ifPresent(choosing::addAll);
    } else if (seen.add(name)) {
      choosing.addAll(field.columns());
      field.refs().forEach(ref -> choose(ref.field(), fields, seen, choosing));
    }
  }

  private Field plain(String local, String name, String description, Element element) {
    return new Field(
        local,
        name,
        false,
        description,
        "",
        false,
        parent.isEmpty()
            ? relations.sources(columns.getOrDefault(local, new Column("", local)))
            : List.of(),
        parent.isEmpty() ? List.of() : List.of(new Ref(parent, local)),
        place.apply(element));
  }

  private Field declared(String local, Element element) {
    String name = element.get("caption").isEmpty() ? local : element.get("caption");
    String formula =
        Stream.concat(
                element.all("calculation").stream()
                    .map(
                        each ->
                            each.get("formula").isEmpty()
                                ? "groups of " + each.get("column")
                                : each.get("formula")),
                element.below("groupfilter").stream()
                    .map(each -> each.get("level") + each.get("expression"))
                    .filter(level -> !level.isEmpty())
                    .distinct()
                    .map(level -> "set of " + level))
            .collect(Collectors.joining("; "));
    if (formula.isEmpty() && element.name().equals("column")) {
      return plain(local, name, element.text("run"), element);
    }
    List<Ref> refs =
        REFERENCE
            .matcher(formula)
            .results()
            .filter(found -> found.group(2) != null)
            .map(
                found ->
                    new Ref(
                        found.group(1) == null ? key : book + found.group(1),
                        field(found.group(2))))
            .distinct()
            .toList();
    boolean measure =
        element.get("role").equals("measure")
            && AGGREGATE.matcher(formula.replaceAll("(?s)\\{.*}", "")).find();
    return new Field(
        local,
        name,
        measure,
        element.text("run"),
        formula,
        false,
        List.of(),
        refs,
        place.apply(element));
  }
}

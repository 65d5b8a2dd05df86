package grainline.sources.bi.tableau;

import grainline.core.Location;
import grainline.sources.bi.NativeSql;
import grainline.sources.bi.Workbook.Column;
import grainline.sources.bi.Workbook.Origin;
import grainline.sources.identity.TableSpelling;
import grainline.sql.text.Dialect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The tables and queries below a data source's connections, and the columns made from them. */
final class Relations {
  private static final Set<String> FILES =
      Set.of(
          "excel",
          "excel-direct",
          "textscan",
          "hyper",
          "dataengine",
          "ogrdirect",
          "google-sheets",
          "cloudfile",
          "msaccess",
          "pdf",
          "semistructpassivestore-direct");
  private static final Pattern QUALIFIED =
      Pattern.compile(DataSource.NAME + "\\." + DataSource.NAME);

  final List<Origin> origins = new ArrayList<>();

  /** Why there may be more origins. */
  final Set<String> unread = new TreeSet<>();

  private final Function<Element, Location> place;

  /** The columns of pivots and merged fields, each with those that it is made from. */
  private final Map<String, List<Column>> made = new HashMap<>();

  private final Map<String, List<String>> unions = new HashMap<>();

  Relations(List<Element> connections, Function<Element, Location> place) {
    this.place = place;
    connections.forEach(outer -> outer.below("relation").forEach(relation -> add(outer, relation)));
  }

  boolean isReshaped() {
    return !made.isEmpty() || !unions.isEmpty();
  }

  /** The column that {@code [table].[column]} or {@code [column]} names. */
  static Column column(String written) {
    int dot = written.indexOf("].[");
    return new Column(
        dot < 0 ? "" : DataSource.field(written.substring(0, dot + 1)),
        DataSource.field(written.substring(dot < 0 ? 0 : dot + 2)));
  }

  /** The columns of origins behind a column of any relation. */
  List<Column> sources(Column column) {
    return sources(column, new HashMap<>(made));
  }

  private List<Column> sources(Column column, Map<String, List<Column>> unused) {
    List<Column> from = isOrigin(column.alias()) ? null : unused.remove(column.name());
    if (from != null) {
      return from.stream().flatMap(each -> sources(each, unused).stream()).distinct().toList();
    }
    if (unions.containsKey(column.alias())) {
      return unions.get(column.alias()).stream()
          .map(alias -> new Column(alias, column.name(), true))
          .toList();
    }
    return List.of(isOrigin(column.alias()) ? column : new Column("", column.name()));
  }

  private boolean isOrigin(String alias) {
    return origins.stream().anyMatch(origin -> origin.alias().equals(alias));
  }

  private void add(Element outer, Element relation) {
    Element connection =
        outer.below("named-connection").stream()
            .filter(named -> named.get("name").equals(relation.get("connection")))
            .flatMap(named -> named.all("connection").stream())
            .findFirst()
            .orElse(outer);
    switch (relation.get("type")) {
      case "join", "collection" -> {}
      case "text" -> query(connection, relation, relation.text().toString());
      case "table" -> table(connection, relation);
      case "union" ->
          unions.put(
              relation.get("name"),
              relation.all("relation").stream().map(part -> part.get("name")).toList());
      case "pivot" -> {
        // The tag's column holds the names of the folded columns, and none of their values.
        relation.all("tag").forEach(tag -> make(tag, Stream.empty()));
        for (Element group :
            relation.all("groups").stream().flatMap(all -> all.all("group").stream()).toList()) {
          make(group, group.all("field").stream().map(field -> field.get("name")));
        }
      }
      case "project" ->
          relation.all("bindings").stream()
              .flatMap(all -> all.all("binding").stream())
              .forEach(
                  binding ->
                      make(
                          binding,
                          QUALIFIED
                              .matcher(binding.get("expression"))
                              .results()
                              .map(MatchResult::group)));
      default -> {
        // A wildcard union of files has no table to miss.
        if (!isFile(connection)) {
          unread.add(
              "it reads a relation of the type "
                  + relation.get("type")
                  + ", which is not followed");
        }
      }
    }
  }

  private void make(Element named, Stream<String> from) {
    made.put(column(named.get("name")).name(), from.map(Relations::column).toList());
  }

  private static boolean isFile(Element connection) {
    return FILES.contains(connection.get("class").replaceFirst(":.*", ""));
  }

  private void query(Element connection, Element relation, String sql) {
    // Tableau doubles the signs of comparison, to tell them from those around a parameter.
    String plain =
        sql.replaceAll("<\\[?Parameters]?\\.[^>]*>", "?").replace("<<", "<").replace(">>", ">");
    origins.add(
        new Origin(relation.get("name"), null, sql(connection, plain), place.apply(relation)));
  }

  /** A query, after the connection's initial SQL. */
  private static NativeSql sql(Element connection, String query) {
    return new NativeSql(
        query,
        connection.get("class"),
        connection
            .get("one-time-sql")
            .replaceAll("\\[(?:Tableau(?:ServerUser(?:Full)?|App|Version)|WorkbookName)]", "?"));
  }

  private void table(Element connection, Element relation) {
    List<String> parts =
        new ArrayList<>(
            Pattern.compile(DataSource.NAME)
                .matcher(relation.get("table"))
                .results()
                .flatMap(part -> Stream.of(part.group(1).split("\\.", -1)))
                .toList());
    if (!parts.isEmpty()
        && parts.getLast().matches("#*\\w+")
        && !connection.get("one-time-sql").isBlank()) {
      String all = "select * from " + parts.getLast();
      NativeSql.Resolved session = sql(connection, all).resolve(Dialect.ANSI);
      if (session.temporary()) {
        query(connection, relation, all);
        return;
      }
      if (!session.unread().isEmpty()) {
        unread.add(session.unread());
      }
    }
    if (parts.size() == 1 && !connection.get("schema").isEmpty()) {
      parts.addFirst(connection.get("schema"));
    }
    if (parts.size() < 3 && (parts.size() == 2 || connection.get("class").equals("mysql"))) {
      parts.addFirst(connection.get("dbname"));
    }
    String file =
        (connection.get("filename") + connection.get("dbname")).replaceFirst(".*[/\\\\]", "");
    origins.add(
        new Origin(
            relation.get("name"),
            isFile(connection)
                ? TableSpelling.of("file://" + file + "/" + relation.get("name"))
                : TableSpelling.of(connection.get("class"), parts),
            NativeSql.NONE,
            place.apply(relation)));
  }
}

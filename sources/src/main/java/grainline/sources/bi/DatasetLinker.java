package grainline.sources.bi;

import grainline.core.Address;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.sources.LinkContext;
import grainline.sources.bi.Workbook.Dataset;
import grainline.sources.bi.Workbook.Field;
import grainline.sources.bi.Workbook.Ref;
import grainline.sources.identity.TableSpelling;
import grainline.sql.text.Dialect;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Adds the datasets of one BI tool, with their fields and joins. */
final class DatasetLinker {
  private static final Pattern ONE_AGGREGATE =
      Pattern.compile(
          "(?i)(SUM|MIN|MAX|AVG|AVERAGE|COUNTD|DISTINCTCOUNT)\\s*\\(\\s*('[^']*'|\\w*)\\[[^]]*]\\s*\\)");

  private final LinkContext linking;
  private final String tool;
  private final Map<String, Linked> byKey = new LinkedHashMap<>();

  /**
   * A dataset with its own path, its tables by their aliases, and its fields by their keys in lower
   * case.
   */
  record Linked(
      Dataset dataset,
      String path,
      Map<String, LinkContext.Match> tables,
      Map<String, Field> fields) {
    String id() {
      return Draft.id(NodeType.DATASET, path);
    }

    String id(Field field) {
      return Draft.id(field.measure() ? NodeType.METRIC : NodeType.FIELD, path, field.name());
    }

    Optional<Field> field(String key) {
      return Optional.ofNullable(fields.get(key.toLowerCase(Locale.ROOT)));
    }

    List<LinkContext.Match> tables(String alias) {
      return tables.containsKey(alias)
          ? List.of(tables.get(alias))
          : alias.isEmpty() ? List.copyOf(tables.values()) : List.of();
    }
  }

  DatasetLinker(LinkContext linking, String tool, List<Dataset> datasets) {
    this.linking = linking;
    this.tool = tool;
    Set<String> paths = new HashSet<>();
    for (Dataset dataset : datasets) {
      if (!byKey.containsKey(dataset.key())) {
        Linked linked =
            new Linked(
                dataset,
                WorkbookLinker.unique(dataset.path(), dataset.key(), paths),
                new LinkedHashMap<>(),
                new HashMap<>());
        dataset
            .fields()
            .forEach(
                field -> linked.fields().putIfAbsent(field.key().toLowerCase(Locale.ROOT), field));
        dataset
            .fields()
            .forEach(
                field -> linked.fields().putIfAbsent(field.name().toLowerCase(Locale.ROOT), field));
        byKey.put(dataset.key(), linked);
        add(linked);
      }
    }
    byKey
        .values()
        .forEach(linked -> linked.dataset().fields().forEach(field -> add(linked, field)));
    for (Linked linked : byKey.values()) {
      String parent = linked.dataset().parent();
      if (byKey.containsKey(parent)) {
        linking.link(
            byKey.get(parent).id(),
            linked.id(),
            EdgeKind.OVER,
            linked.dataset().at(),
            Strength.ASSUMED);
      } else if (!parent.isEmpty()) {
        linking.add(
            Diagnostic.problem(
                linked.id(),
                Code.UNRESOLVED_REFERENCE,
                linked.dataset().at(),
                "is published on a server, so its tables are unknown",
                "Download the data source into the workspace."));
      }
    }
  }

  /** The dataset that a reference means: the one it names, or the nearest that has its field. */
  Optional<Linked> dataset(Ref ref) {
    if (!ref.dataset().endsWith("*")) {
      return Optional.ofNullable(byKey.get(ref.dataset()));
    }
    String start = ref.dataset().substring(0, ref.dataset().length() - 1);
    return byKey.values().stream()
        .filter(
            linked ->
                linked.dataset().key().startsWith(start) && linked.field(ref.field()).isPresent())
        .min(Comparator.comparing(linked -> !linked.field(ref.field()).orElseThrow().measure()));
  }

  private void add(Linked linked) {
    Dataset dataset = linked.dataset();
    for (Workbook.Origin origin : dataset.origins()) {
      TableSpelling name = origin.table();
      LinkContext.Match table;
      if (name == null) {
        table = new LinkContext.Match(derive(linked, origin), Strength.PROVED);
      } else {
        table =
            name.isOutsideSql()
                ? linking.mention(name, origin.at())
                : linking.need(name, linked.id(), origin.at());
      }
      linked.tables().put(origin.alias(), table);
      linking.link(table.id(), linked.id(), EdgeKind.OVER, origin.at(), table.strength());
      if (!dataset.preparation().doubt().isEmpty()) {
        linking.link(
            new Address(table.id(), Address.ANY_COLUMN).id(),
            linked.id(),
            EdgeKind.UNKNOWN,
            origin.at(),
            Strength.ASSUMED);
      }
    }
    if (!dataset.preparation().doubt().isEmpty()) {
      linking.add(
          Diagnostic.problem(
              linked.id(),
              Code.UNSUPPORTED_STEP,
              dataset.at(),
              dataset.preparation().doubt(),
              "It may use more than is shown. Declare what you know under `edges` in grainline.yml."));
    }
    dataset
        .preparation()
        .choosing()
        .forEach(column -> column(linked, column, linked.id(), EdgeKind.FILTER, dataset.at()));
    Set<Workbook.Column> used = new HashSet<>(dataset.preparation().choosing());
    dataset.fields().forEach(field -> used.addAll(field.columns()));
    dataset.preparation().named().stream()
        .filter(column -> !used.contains(column))
        .forEach(column -> column(linked, column, linked.id(), EdgeKind.MENTIONS, dataset.at()));
    unread(linked, dataset.preparation().unread(), dataset.at());
    new Draft(linked.id(), NodeType.DATASET, dataset.name(), dataset.at())
        .described(dataset.description())
        .with("type", tool + " dataset")
        .defined(
            BiDefinition.of(
                    linked.tables().values().stream()
                            .flatMap(table -> linking.definition(table.id()).stream())
                            .map(table -> "table " + table.relation())
                            .collect(Collectors.joining("; "))
                        + dataset.preparation().choosing().stream()
                            .map(column -> "; rows chosen by " + column.name())
                            .sorted()
                            .distinct()
                            .collect(Collectors.joining()))
                .with(
                    BiDefinition.Aspect.ROWS,
                    dataset.preparation().choosing().stream()
                        .map(Workbook.Column::name)
                        .sorted()
                        .distinct()
                        .toList()))
        .addTo(linking);
  }

  /** Defines the derived table of an origin that is SQL, and gives its id. */
  private String derive(Linked linked, Workbook.Origin origin) {
    Dataset dataset = linked.dataset();
    String id =
        Draft.id(
            NodeType.DERIVED_TABLE,
            linked.path() + (dataset.origins().size() == 1 ? "" : "." + origin.alias()));
    NativeSql sql = origin.sql();
    List<String> branches = Liquid.forms(sql.text(), parameter -> List.of());
    Dialect usual = DerivedTables.dialect(linking, branches.getFirst(), origin.at());
    List<NativeSql.Resolved> forms =
        branches.stream()
            .map(form -> new NativeSql(form, sql.platform(), sql.setup()).resolve(usual))
            .toList();
    DerivedTables.define(
        linking,
        new Draft(id, NodeType.DERIVED_TABLE, dataset.name() + " SQL", origin.at())
            .with("type", tool + " query")
            .node(),
        forms.stream().map(NativeSql.Resolved::sql).toList(),
        forms.getFirst().dialect(),
        origin.at(),
        List.of());
    forms.stream()
        .map(NativeSql.Resolved::unread)
        .distinct()
        .forEach(reason -> unread(linked, reason, origin.at()));
    return id;
  }

  private void unread(Linked linked, String reason, Location at) {
    if (!reason.isEmpty()) {
      linking.add(
          Diagnostic.problem(
              linked.id(),
              Code.UNRESOLVED_REFERENCE,
              at,
              reason,
              "It may read tables that are not shown. Declare what you know under `edges` in grainline.yml."));
    }
  }

  private void add(Linked linked, Field field) {
    String id = linked.id(field);
    String sql = field.sql() ? FieldSql.tidy(field.formula()) : sql(field);
    Node node =
        new Draft(
                id,
                field.measure() ? NodeType.METRIC : NodeType.FIELD,
                linked.dataset().name() + "." + field.name(),
                field.at())
            .described(field.description())
            .with(Property.FIELD_OF, linked.dataset().name())
            .with("type", field.measure() ? "measure" : "field")
            .defined(
                BiDefinition.of(
                        field.formula().isEmpty()
                            ? field.columns().stream()
                                .map(Workbook.Column::name)
                                .collect(Collectors.joining(", "))
                            : field.formula().strip().replaceAll("\\s+", " "))
                    .withSql(sql))
            .addTo(linking)
            .orElse(null);
    if (node != null && field.measure()) {
      String table =
          linked.tables().size() == 1
                  && linked.dataset().preparation().choosing().isEmpty()
                  && linked.dataset().preparation().isPlain()
              ? linked.tables("").getFirst().id()
              : "";
      MeasureMetrics.attach(
          linking,
          linking.node(linked.id()).orElseThrow(),
          table,
          node,
          sql.contains("{") ? "" : sql,
          tool + " computes it in a way of its own");
    }
    EdgeKind kind =
        field.measure()
            ? EdgeKind.AGGREGATE
            : field.formula().isEmpty() ? EdgeKind.COPY : EdgeKind.TRANSFORM;
    linking.link(linked.id(), id, EdgeKind.OVER, field.at(), Strength.PROVED);
    field.columns().forEach(column -> column(linked, column, id, kind, field.at()));
    field.refs().forEach(ref -> refer(ref, id, kind, field.at()));
    if (field.sql()) {
      expression(linked, field.formula(), id, kind, field.at());
    }
  }

  /** The SQL of a plain column, or of one aggregate of a plain column; else "". */
  private String sql(Field field) {
    if (field.formula().isEmpty()) {
      return field.columns().size() == 1 && field.columns().getFirst().name().matches("\\w+")
          ? field.columns().getFirst().name()
          : "";
    }
    Matcher aggregate = ONE_AGGREGATE.matcher(field.formula().strip());
    if (!aggregate.matches() || field.refs().size() != 1) {
      return "";
    }
    Ref ref = field.refs().getFirst();
    String column =
        dataset(ref)
            .filter(linked -> linked.dataset().fields().contains(field))
            .flatMap(linked -> linked.field(ref.field()))
            .filter(other -> other.formula().isEmpty())
            .map(this::sql)
            .orElse("");
    String function = aggregate.group(1).toLowerCase(Locale.ROOT);
    return column.isEmpty()
        ? ""
        : (function.contains("count")
                ? "count(distinct "
                : function.replace("average", "avg") + "(")
            + column
            + ")";
  }

  /** Links the columns of an expression in SQL to what has it. */
  void expression(Linked linked, String sql, String reader, EdgeKind kind, Location at) {
    for (String form : Liquid.forms(sql, parameter -> List.of())) {
      FieldSql read = FieldSql.of(FieldSql.tidy(form), linking.dialect());
      for (String column : read.columns()) {
        linked
            .tables("")
            .forEach(
                table ->
                    linking.link(
                        linking.column(table.id(), column), reader, kind, at, table.strength()));
      }
      for (FieldSql.Other other : read.others()) {
        LinkContext.Match table =
            linking.need(TableSpelling.of("", other.table().parts()), reader, at);
        linking.link(
            other.column().isEmpty() ? table.id() : linking.column(table.id(), other.column()),
            reader,
            other.column().isEmpty() ? EdgeKind.OVER : kind,
            at,
            table.strength());
      }
      if (!read.fault().isEmpty()) {
        linking.add(
            Diagnostic.problem(
                reader,
                Code.UNSUPPORTED_SQL,
                at,
                read.fault(),
                "It may use more columns of its table than are shown."));
        linked
            .tables("")
            .forEach(
                table ->
                    linking.link(
                        new Address(table.id(), Address.ANY_COLUMN).id(),
                        reader,
                        EdgeKind.UNKNOWN,
                        at,
                        Strength.ASSUMED));
      }
    }
  }

  private void column(
      Linked linked, Workbook.Column column, String reader, EdgeKind kind, Location at) {
    List<LinkContext.Match> tables = linked.tables(column.alias());
    for (LinkContext.Match table : tables) {
      boolean sure =
          tables.size() == 1
              && !column.optional()
              && linked.dataset().preparation().doubt().isEmpty()
              && table.strength() != Strength.ASSUMED;
      linking.link(
          sure
              ? linking.column(table.id(), column.name(), reader, at)
              : linking.column(table.id(), column.name()),
          reader,
          kind,
          at,
          sure ? table.strength() : Strength.ASSUMED);
    }
  }

  /** Links a field, or a dataset's rows, to what uses it. Says whether there is such a thing. */
  boolean refer(Ref ref, String reader, EdgeKind kind, Location at) {
    Linked linked = dataset(ref).orElse(null);
    if (linked == null) {
      return false;
    }
    Optional<String> id =
        ref.field().isEmpty()
            ? Optional.of(linked.id())
            : linked.field(ref.field()).map(linked::id);
    id.ifPresent(
        from ->
            linking.link(
                from, reader, ref.field().isEmpty() ? EdgeKind.OVER : kind, at, Strength.PROVED));
    return id.isPresent();
  }

  /** Adds a join's node, and gives its id. A join within one dataset is part of that. */
  Optional<String> join(Workbook.Join join, JoinCheck check) {
    Linked left = dataset(join.left()).orElse(null);
    Linked right = dataset(join.right()).orElse(null);
    if (left == null || right == null) {
      return Optional.empty();
    }
    String id = left.id();
    if (!left.id().equals(right.id())) {
      String name = join.left().field() + " to " + right.dataset().name();
      id = Draft.id(NodeType.JOIN, left.path(), name);
      new Draft(id, NodeType.JOIN, left.dataset().name() + "." + name, join.at())
          .defined(
              BiDefinition.of(join.relationship() + "; on " + join.right().field())
                  .related(join.relationship()))
          .addTo(linking);
      refer(join.left(), id, EdgeKind.JOIN, join.at());
      refer(join.right(), id, EdgeKind.JOIN, join.at());
    }
    Address near = plain(left, join.left());
    Address far = plain(right, join.right());
    if (near.isColumn() && far.isColumn()) {
      check.join(
          id,
          new JoinCheck.Side(near.node(), join.relationship().startsWith("one_")),
          new JoinCheck.Side(far.node(), join.relationship().endsWith("_one")),
          "l." + near.column() + " = r." + far.column(),
          join.relationship(),
          join.at());
    }
    return Optional.of(id).filter(own -> !own.equals(left.id()));
  }

  /** The column that a field is, if the rows of its dataset are all those of its table. */
  private Address plain(Linked linked, Ref ref) {
    return linked
        .field(ref.field())
        .filter(
            field ->
                field.formula().isEmpty()
                    && field.columns().size() == 1
                    && linked.dataset().preparation().isPlain())
        .map(field -> field.columns().getFirst())
        .filter(
            column ->
                linked.tables(column.alias()).size() == 1
                    && column.name().matches("\\w+")
                    && (linked.tables().size() > 1
                        || linked.dataset().preparation().choosing().isEmpty()))
        .map(column -> new Address(linked.tables(column.alias()).getFirst().id(), column.name()))
        .orElse(new Address("", ""));
  }
}

package grainline.sources.bi.lookml;

import grainline.core.Address;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.core.Location;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.sources.LinkContext;
import grainline.sources.bi.BiDefinition;
import grainline.sources.bi.Draft;
import grainline.sources.bi.FieldSql;
import grainline.sources.bi.JoinCheck;
import grainline.sources.bi.MeasureMetrics;
import grainline.sources.identity.TableSpelling;
import grainline.sql.text.Placeholder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Adds the fields of views, each with the columns and the other fields that it is made from. */
final class FieldLinker {
  private static final Pattern RAW_COLUMN =
      Pattern.compile("'[^']*'|(?<![\\w.{$\"`])([A-Za-z_]\\w*)\\.\"?(\\w+)\"?(?![\\w(.])");
  private static final Pattern ONE_REFERENCE = Pattern.compile("\\$\\{[\\w.]+}[\\w.\"]*");
  private static final Pattern OF_TABLE = Pattern.compile(".TABLE.", Pattern.LITERAL);
  private static final Set<String> NOT_AGGREGATES =
      Set.of("", "number", "string", "yesno", "date", "date_time");

  private final Model model;
  private final LinkContext linking;
  private final ViewLinker views;
  private final JoinCheck check;
  private final EffectiveSql effective;

  /** The analysis of each expression of a view, by its text. */
  record Analyses(Map<String, FieldSql> bySql) {}

  /** One form of one SQL parameter: as written, and as the analyzer takes it. */
  private record Piece(View.Field field, Location at, String written, String sql) {}

  FieldLinker(Model model, ViewLinker views, JoinCheck check) {
    this.model = model;
    this.linking = model.linking;
    this.views = views;
    this.check = check;
    this.effective = new EffectiveSql(model, "");
  }

  void link(List<View> forms) {
    for (View view : forms) {
      List<Piece> pieces = new ArrayList<>();
      for (View.Field field : view.fields) {
        add(field, forms);
        collect(field, field.entry(), pieces);
      }
      String key =
          "fields:"
              + Digest.of(
                  linking.dialect().name(),
                  pieces.stream().map(Piece::sql).collect(Collectors.joining("\n")));
      Map<String, FieldSql> analyses =
          linking.cached(key, Analyses.class, () -> analyze(pieces)).bySql();
      pieces.forEach(piece -> link(piece, Objects.requireNonNull(analyses.get(piece.sql()))));
      view.primaryKey().filter(field -> !view.table().isEmpty()).ifPresent(this::checkKey);
    }
  }

  private Analyses analyze(List<Piece> pieces) {
    Map<String, FieldSql> analyses = new TreeMap<>();
    pieces.forEach(
        piece -> analyses.computeIfAbsent(piece.sql(), sql -> FieldSql.of(sql, linking.dialect())));
    return new Analyses(analyses);
  }

  private void checkKey(View.Field key) {
    String sql = effective.of(key);
    FieldSql read = FieldSql.of(sql, linking.dialect());
    // A key that is made up, as by row_number() or a random id, does not rest on its columns.
    if (read.fault().isEmpty()
        && !sql.matches("(?is).*(\\bover\\b|uuid|random|" + EffectiveSql.OWN + ").*")) {
      check.key(
          key.id(), key.view().table(), new LinkedHashSet<>(read.columns()), key.entry().at());
    }
  }

  private void add(View.Field field, List<View> forms) {
    Entry entry = field.entry();
    View view = field.view();
    List<View.Field> same =
        forms.size() == 1
            ? List.of(field)
            : forms.stream()
                .flatMap(form -> form.fields.stream())
                .filter(other -> other.id().equals(field.id()))
                .toList();
    List<String> definitions =
        same.stream().map(other -> Written.of(other.entry(), model.files)).distinct().toList();
    String sql = definitions.size() == 1 ? effective.of(field) : Placeholder.UNKNOWN;
    boolean known = !sql.contains(Placeholder.UNKNOWN);
    Node node =
        new Draft(
                field.id(),
                field.isMeasure() ? NodeType.METRIC : NodeType.FIELD,
                view.name() + "." + field.name(),
                entry.at())
            .described(entry.text("description"))
            .with(Property.FIELD_OF, view.name())
            .with("type", entry.key().replace('_', ' '))
            .with(Property.LABEL, entry.text("label").contains("{") ? "" : entry.text("label"))
            .with(
                Property.ALIASES,
                Stream.concat(field.members(false).keySet().stream(), entry.items("alias").stream())
                    .map(name -> view.name() + "." + name)
                    .toList())
            .defined(
                BiDefinition.of(String.join(" | ", definitions))
                    .with(
                        BiDefinition.Aspect.FILTERS,
                        same.stream()
                            .flatMap(
                                other -> Written.parts(other.entry(), Written.FILTERS, model.files))
                            .distinct()
                            .toList())
                    .with(
                        BiDefinition.Aspect.SETTING,
                        same.stream()
                            .flatMap(
                                other ->
                                    Written.parts(other.entry(), Written.SETTINGS, model.files))
                            .distinct()
                            .toList())
                    .withSql(known ? sql : ""))
            .addTo(linking)
            .orElse(null);
    if (node != null && field.isMeasure()) {
      boolean plain = known && !sql.contains(EffectiveSql.OWN);
      MeasureMetrics.attach(
          linking,
          linking.node(view.id()).orElseThrow(),
          view.table(),
          node,
          plain ? sql : "",
          known
              ? "Looker computes part of it in a way of its own, or over a joined view"
              : "its SQL depends on the query that it is used in");
    }
    linking.link(view.id(), field.id(), EdgeKind.OVER, entry.at(), Strength.PROVED);
    entry.filters().forEach(filter -> refer(field, filter.key(), EdgeKind.FILTER, filter.at()));
    for (String key : List.of("list_field", "start_location_field", "end_location_field")) {
      entry
          .child(key)
          .ifPresent(other -> refer(field, other.value(), EdgeKind.TRANSFORM, other.at()));
    }
    entry
        .child("expression")
        .ifPresent(
            formula ->
                Model.references(formula.value())
                    .forEach(name -> refer(field, name, EdgeKind.TRANSFORM, formula.at())));
  }

  private void collect(View.Field field, Entry block, List<Piece> pieces) {
    int before = pieces.size();
    for (Entry child : block.children()) {
      if (child.key().equals("case") || child.key().equals("when")) {
        collect(field, child, pieces);
      } else if (child.key().startsWith("sql")) {
        model.forms(child, field.view()).stream()
            .map(FieldSql::tidy)
            .filter(sql -> !sql.isEmpty())
            .forEach(sql -> pieces.add(piece(field, child.at(), sql)));
      }
    }
    boolean valued =
        block.key().startsWith("dimension")
            || (block.key().equals("measure")
                && !field.type().isEmpty()
                && !field.type().equals("count"));
    if (valued
        && pieces.size() == before
        && Stream.of("expression", "list_field", "start_location_field")
            .allMatch(key -> block.child(key).isEmpty())) {
      pieces.add(piece(field, block.at(), "${TABLE}." + block.value()));
    }
  }

  private Piece piece(View.Field field, Location at, String written) {
    String sql = written;
    if (!sql.toLowerCase(Locale.ROOT).contains("select") && !ONE_REFERENCE.matcher(sql).matches()) {
      // A view's name is the alias of its table in Looker's SQL.
      sql =
          RAW_COLUMN
              .matcher(sql)
              .replaceAll(
                  found ->
                      found.group(1) == null
                              || model.aliased(found.group(1), field.view()).isEmpty()
                          ? "$0"
                          : "\\${$1.TABLE.$2}");
    }
    String analyzed =
        Model.REFERENCE
            .matcher(sql)
            .replaceAll(
                found ->
                    found.group(1).equals("TABLE")
                        ? FieldSql.TABLE
                        : found.group(1).endsWith(Model.TABLE_NAME)
                            ? found.group(1)
                            : FieldSql.FIELD);
    return new Piece(field, at, sql, analyzed);
  }

  private void link(Piece piece, FieldSql read) {
    View.Field field = piece.field();
    View view = field.view();
    boolean copy =
        FieldSql.isCopy(piece.sql())
            && field.entry().child("case").isEmpty()
            && !field.type().equals("tier");
    EdgeKind kind =
        field.isMeasure() && !NOT_AGGREGATES.contains(field.type())
            ? EdgeKind.AGGREGATE
            : copy ? EdgeKind.COPY : EdgeKind.TRANSFORM;
    read.columns().forEach(column -> column(view, column, field.id(), kind, piece.at()));
    for (String reference : Model.references(piece.written())) {
      String[] raw = OF_TABLE.split(reference, -1);
      if (raw.length == 2) {
        model
            .aliased(raw[0], view)
            .forEach(other -> column(other, raw[1], field.id(), kind, piece.at()));
      } else if (!reference.endsWith(Model.TABLE_NAME)) {
        refer(field, reference, kind, piece.at());
      }
    }
    for (FieldSql.Other other : read.others()) {
      List<LinkContext.Match> tables =
          other.table().table().equals("sql_table_name")
              ? views.tablesOf(other.table().toString(), view, piece.at())
              : List.of(
                  linking.need(
                      TableSpelling.of("", other.table().parts()), field.id(), piece.at()));
      for (LinkContext.Match table : tables) {
        boolean whole = other.column().isEmpty();
        linking.link(
            whole ? table.id() : linking.column(table.id(), other.column()),
            field.id(),
            whole ? EdgeKind.OVER : EdgeKind.TRANSFORM,
            piece.at(),
            table.strength());
      }
    }
    if (!read.fault().isEmpty()) {
      linking.add(
          Diagnostic.problem(
              field.id(),
              Code.UNSUPPORTED_SQL,
              piece.at(),
              read.fault(),
              "It may use more columns of its table than are shown."));
      view.tables.forEach(
          table ->
              linking.link(
                  new Address(table.id(), Address.ANY_COLUMN).id(),
                  field.id(),
                  EdgeKind.UNKNOWN,
                  piece.at(),
                  Strength.ASSUMED));
    }
  }

  /** Links a column of a view's table to what reads it. */
  void column(View view, String column, String reader, EdgeKind kind, Location at) {
    for (LinkContext.Match table : view.tables) {
      // Under Liquid, a column need only be in the table that goes with its branch.
      String id =
          view.tables.size() == 1 && table.strength() != Strength.ASSUMED
              ? linking.column(table.id(), column, reader, at)
              : linking.column(table.id(), column);
      linking.link(id, reader, kind, at, table.strength());
    }
    view.exploreSource()
        .ifPresent(source -> nativeColumn(source, column, reader, kind, at, new HashSet<>()));
  }

  private void nativeColumn(
      Entry source, String column, String reader, EdgeKind kind, Location at, Set<String> seen) {
    Explore explore = model.explore("", source.value(), source.at().file()).orElse(null);
    for (Entry each : source.children()) {
      if (explore == null || !each.value().equalsIgnoreCase(column) || !seen.add(each.value())) {
        continue;
      }
      if (each.key().equals("derived_column")) {
        FieldSql.of(each.text("sql"), linking.dialect())
            .columns()
            .forEach(inner -> nativeColumn(source, inner, reader, EdgeKind.TRANSFORM, at, seen));
      } else {
        QueryLinker.field(explore, each.text("field").isEmpty() ? each.value() : each.text("field"))
            .ifPresent(field -> linking.link(field.id(), reader, kind, at, Strength.PROVED));
      }
    }
  }

  private void refer(View.Field field, String reference, EdgeKind kind, Location at) {
    List<View.Field> found = model.fields(reference, field.view());
    found.forEach(other -> linking.link(other.id(), field.id(), kind, at, Strength.PROVED));
    if (found.isEmpty()) {
      int dot = reference.indexOf('.');
      model.missingField(
          field.id(),
          at,
          reference,
          dot < 0
              ? List.of(field.view())
              : model.aliased(reference.substring(0, dot), field.view()));
    }
  }
}

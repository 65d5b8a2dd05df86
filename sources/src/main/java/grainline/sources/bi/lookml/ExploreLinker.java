package grainline.sources.bi.lookml;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.sources.LinkContext;
import grainline.sources.bi.BiDefinition;
import grainline.sources.bi.Draft;
import grainline.sources.bi.FieldSql;
import grainline.sources.bi.JoinCheck;
import grainline.sql.text.Placeholder;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Adds explores and their joins, and holds each join against the grain of its tables. */
final class ExploreLinker {
  private static final Pattern RAW_COLUMN =
      Pattern.compile("'[^']*'|(?<![\\w.{$\"`])([A-Za-z_]\\w*)\\.\"?(\\w+)\"?(?![\\w(.}])");

  private final Model model;
  private final LinkContext linking;
  private final FieldLinker fields;
  private final JoinCheck check;
  private final EffectiveSql left;
  private final EffectiveSql right;

  /** The other names of its explore that each explore or join uses, by its id. */
  private final Map<String, Set<String>> needs = new HashMap<>();

  ExploreLinker(Model model, FieldLinker fields, JoinCheck check) {
    this.model = model;
    this.linking = model.linking;
    this.fields = fields;
    this.check = check;
    left = new EffectiveSql(model, "l.");
    right = new EffectiveSql(model, "r.");
  }

  Set<String> needs(String id) {
    return needs.computeIfAbsent(id, key -> new LinkedHashSet<>());
  }

  void link(Explore explore) {
    Entry entry = explore.entry();
    new Draft(explore.id(), NodeType.EXPLORE, entry.value(), entry.at())
        .described(entry.text("description"))
        .with(Property.LABEL, entry.text("label"))
        .defined(
            BiDefinition.of(
                ("view "
                        + explore.viewName(explore.base())
                        + "; "
                        + Written.of(entry.without("from").without("view_name"), model.files))
                    .replaceFirst("; $", "")))
        .addTo(linking);
    over(explore, explore.base(), explore.id(), entry.at());
    conditions(explore, entry, explore.id(), EdgeKind.FILTER);
    needs(explore.id()).addAll(entry.items("always_join"));
    for (Entry filter : entry.children()) {
      if (filter.key().equals("access_filter")) {
        use(explore, filter.text("field"), explore.id(), EdgeKind.FILTER, filter.at());
      } else if (filter.key().endsWith("_filter")) {
        filter
            .filters()
            .forEach(each -> use(explore, each.key(), explore.id(), EdgeKind.FILTER, each.at()));
      }
    }
    explore.joins().values().forEach(join -> join(explore, join));
  }

  private void over(Explore explore, String alias, String reader, Location at) {
    View view = explore.views().get(alias);
    if (view == null) {
      model.unresolved(reader, at, "uses the view " + explore.viewName(alias));
    } else {
      linking.link(view.id(), reader, EdgeKind.OVER, at, Strength.PROVED);
    }
  }

  private void join(Explore explore, Entry join) {
    String id = explore.joinId(join.value());
    String relationship =
        join.text("relationship").isEmpty() ? "many_to_one" : join.text("relationship");
    String type = join.text("type").isEmpty() ? "left_outer" : join.text("type");
    new Draft(id, NodeType.JOIN, explore.entry().value() + "." + join.value(), join.at())
        .defined(
            BiDefinition.of(
                    type
                        + "; "
                        + relationship
                        + "; "
                        + Written.of(join.without("type").without("relationship"), model.files))
                .related(relationship))
        .addTo(linking);
    over(explore, join.value(), id, join.at());
    linking.link(explore.id(), id, EdgeKind.OVER, join.at(), Strength.PROVED);
    conditions(explore, join, id, EdgeKind.JOIN);
    needs(id).addAll(join.items("required_joins"));
    View view = explore.views().get(join.value());
    if (view == null) {
      return;
    }
    Entry on = join.child("sql_on").orElse(null);
    Entry foreign = join.child("foreign_key").orElse(null);
    if (foreign != null && view.primaryKey().isPresent()) {
      on =
          new Entry(
              "sql_on",
              "${"
                  + foreign.value()
                  + "} = ${"
                  + join.value()
                  + "."
                  + view.primaryKey().orElseThrow().name()
                  + "}",
              foreign.at(),
              List.of());
      conditions(explore, new Entry("", "", on.at(), List.of(on)), id, EdgeKind.JOIN);
    }
    if (join.child("sql").isPresent() && view.tables.isEmpty()) {
      // The view stands for what the join unnests.
      Model.references(join.text("sql"))
          .forEach(
              name ->
                  QueryLinker.field(explore, name)
                      .ifPresent(
                          field ->
                              linking.link(
                                  field.id(),
                                  view.id(),
                                  EdgeKind.TRANSFORM,
                                  join.at(),
                                  Strength.DECLARED)));
    }
    if (on != null && !type.equals("cross") && join.child("sql_where").isEmpty()) {
      judge(explore, join, view, on, relationship);
    }
  }

  private void conditions(Explore explore, Entry block, String reader, EdgeKind kind) {
    for (Entry child : block.children()) {
      if (!child.key().startsWith("sql") || child.key().equals("sql_table_name")) {
        continue;
      }
      for (String form : model.forms(child, explore.views().get(explore.base()))) {
        String sql = FieldSql.tidy(form).replace("${TABLE}", explore.base());
        Model.references(sql).stream()
            .filter(name -> !name.endsWith(Model.TABLE_NAME))
            .forEach(name -> use(explore, name, reader, kind, child.at()));
        for (Matcher raw = RAW_COLUMN.matcher(sql); raw.find(); ) {
          View view = raw.group(1) == null ? null : explore.views().get(raw.group(1));
          if (view != null) {
            needs(reader).add(raw.group(1));
            fields.column(view, raw.group(2), reader, kind, child.at());
          }
        }
      }
    }
  }

  /** Links a field of an explore to what uses it. */
  void use(Explore explore, String reference, String reader, EdgeKind kind, Location at) {
    String alias = QueryLinker.alias(explore, reference);
    needs(reader).add(alias);
    Optional<View.Field> field = QueryLinker.field(explore, reference);
    if (field.isPresent()) {
      linking.link(field.get().id(), reader, kind, at, Strength.PROVED);
    } else if (explore.views().containsKey(alias)) {
      model.missingField(reader, at, reference, List.of(explore.views().get(alias)));
    } else if (!alias.equals(explore.base()) && !explore.joins().containsKey(alias)) {
      linking.add(
          Diagnostic.problem(
              reader,
              Code.UNRESOLVED_REFERENCE,
              at,
              "uses "
                  + reference
                  + ", but the explore "
                  + explore.entry().value()
                  + " does not join "
                  + alias,
              "Join that view, or correct the name."));
    }
  }

  private void judge(Explore explore, Entry join, View view, Entry on, String relationship) {
    String id = explore.joinId(join.value());
    List<String> others = needs(id).stream().filter(alias -> !alias.equals(join.value())).toList();
    View other = others.size() == 1 ? explore.views().get(others.getFirst()) : null;
    List<String> forms = model.forms(on, view);
    if (other == null || other.table().isEmpty() || view.table().isEmpty() || forms.size() != 1) {
      return;
    }
    String sql =
        RAW_COLUMN
            .matcher(FieldSql.tidy(forms.getFirst()))
            .replaceAll(
                raw ->
                    join.value().equals(raw.group(1))
                        ? "r.$2"
                        : others.contains(String.valueOf(raw.group(1))) ? "l.$2" : "$0");
    sql =
        Model.REFERENCE
            .matcher(sql)
            .replaceAll(
                found ->
                    Matcher.quoteReplacement(
                        QueryLinker.field(explore, found.group(1))
                            .map(
                                field ->
                                    (QueryLinker.alias(explore, found.group(1)).equals(join.value())
                                            ? right
                                            : left)
                                        .nested(field))
                            .orElse(Placeholder.UNKNOWN)));
    check.join(
        id,
        new JoinCheck.Side(other.table(), relationship.startsWith("one_")),
        new JoinCheck.Side(view.table(), relationship.endsWith("_one")),
        sql,
        relationship + (join.text("relationship").isEmpty() ? " by default" : ""),
        join.child("relationship").orElse(join).at());
  }
}

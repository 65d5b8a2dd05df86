package grainline.sources.bi.lookml;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.sources.Definition;
import grainline.sources.LinkContext;
import grainline.sources.bi.BiDefinition;
import grainline.sources.bi.DerivedTables;
import grainline.sources.bi.Draft;
import grainline.sources.bi.FieldSql;
import grainline.sources.identity.TableSpelling;
import grainline.sql.text.Placeholder;
import grainline.sql.text.TableName;
import grainline.sql.write.Quoting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.stream.Collectors;

/** Links each view to its table, or compiles its derived table. */
final class ViewLinker {
  private final Model model;
  private final LinkContext linking;
  private final Set<View> started = new HashSet<>();
  private final Map<String, Set<String>> definitions = new HashMap<>();
  private final Map<String, Set<String>> rowChoices = new HashMap<>();

  ViewLinker(Model model) {
    this.model = model;
    this.linking = model.linking;
  }

  /** Adds the view's node, which stands for all of its forms. */
  void link(List<View> forms) {
    forms.forEach(this::findTables);
    View view = forms.getFirst();
    new Draft(view.id(), NodeType.DATASET, view.name(), view.entry.at())
        .described(view.entry.text("description"))
        .with("type", "LookML view")
        .with("extends", String.join(", ", view.entry.items("extends")))
        .defined(
            BiDefinition.of(
                    String.join("; ", definitions.getOrDefault(view.id(), Set.of()))
                        + view.primaryKey().map(key -> "; primary key " + key.name()).orElse(""))
                .with(BiDefinition.Aspect.ROWS, rowChoices.getOrDefault(view.id(), Set.of()))
                .with(
                    BiDefinition.Aspect.KEY,
                    view.primaryKey().map(key -> key.name()).stream().toList()))
        .addTo(linking);
  }

  private void findTables(View view) {
    if (!started.add(view)) {
      return;
    }
    Entry derived = view.entry.child("derived_table").orElse(null);
    Entry named = view.entry.child("sql_table_name").orElse(null);
    if (derived != null) {
      derive(view, derived);
    } else if (named != null) {
      model.forms(named, view).stream()
          .map(FieldSql::tidy)
          .filter(name -> !name.isEmpty())
          .forEach(name -> name(view, name, named.at()));
    } else if (!view.partial
        && (needsTable(view) || linking.find(TableSpelling.of(view.name())).isPresent())) {
      name(view, view.name(), view.entry.at());
    }
    Location at = derived != null ? derived.at() : named != null ? named.at() : view.entry.at();
    for (LinkContext.Match table : view.tables) {
      linking.link(table.id(), view.id(), EdgeKind.OVER, at, table.strength());
      show(
          view,
          "table "
              + linking
                  .definition(table.id())
                  .map(found -> found.relation().toString())
                  .orElse(table.id()));
    }
  }

  private void define(View view, String part) {
    rowChoices.computeIfAbsent(view.id(), id -> new LinkedHashSet<>()).add(part);
    show(view, part);
  }

  private void show(View view, String part) {
    definitions.computeIfAbsent(view.id(), id -> new LinkedHashSet<>()).add(part);
  }

  /** A view with no table's name may only lend its fields to others, or stand for an UNNEST. */
  private boolean needsTable(View view) {
    return model.explores.stream()
        .anyMatch(
            explore ->
                explore.views().entrySet().stream()
                    .anyMatch(
                        use ->
                            use.getValue().path.equals(view.path)
                                && explore
                                    .joins()
                                    .getOrDefault(use.getKey(), explore.entry())
                                    .child("sql")
                                    .isEmpty()));
  }

  private void name(View view, String name, Location at) {
    Matcher other = Model.REFERENCE.matcher(name);
    if (other.matches()) {
      view.tables.addAll(tablesOf(other.group(1), view, at));
    } else if (name.startsWith("(") || name.matches("(?is)(select|with)\\s.*")) {
      compile(view, List.of(name.startsWith("(") ? "select * from " + name : name), at);
    } else {
      String bare = name.replaceFirst("(?i)\\s+(as\\s+)?\\w+$", "");
      TableSpelling spelling = TableSpelling.of(bare.equals("?") ? Placeholder.UNKNOWN : bare);
      List<String> parts = spelling.name().parts();
      int known = parts.size();
      while (known > 0 && !parts.get(known - 1).contains(Placeholder.UNKNOWN)) {
        known--;
      }
      if (known == parts.size()) {
        linking.add(
            Diagnostic.problem(
                view.id(),
                Code.UNRESOLVED_REFERENCE,
                at,
                "the name of its table is only known when it runs",
                "Declare an edge to it under `edges` in grainline.yml."));
      } else {
        // A database or schema that each user has their own of is left out.
        view.tables.add(
            linking.need(
                known == 0 ? spelling : TableSpelling.of("", parts.subList(known, parts.size())),
                view.id(),
                at));
      }
    }
  }

  /** The tables behind {@code view.SQL_TABLE_NAME}. */
  List<LinkContext.Match> tablesOf(String reference, View from, Location at) {
    String name = reference.replaceFirst("\\..*", "");
    View other = model.view(name, at.file()).orElse(null);
    if (other == null) {
      model.unresolved(from.id(), at, "reads the table of the view " + name);
      return List.of();
    }
    findTables(other);
    if (other.exploreSource().isPresent()) {
      String id = Draft.id(NodeType.DERIVED_TABLE, other.path);
      linking.define(
          new Definition(
              new Draft(id, NodeType.DERIVED_TABLE, other.name(), other.entry.at()).node(),
              id,
              false,
              DerivedTables.relation(id),
              linking.dialect(),
              List.of(),
              false,
              List.of(),
              List.of(),
              null));
      linking.link(other.id(), id, EdgeKind.OVER, other.entry.at(), Strength.DECLARED);
      other.fields.forEach(
          field ->
              linking.link(field.id(), id, EdgeKind.OVER, other.entry.at(), Strength.DECLARED));
      return List.of(new LinkContext.Match(id, Strength.DECLARED));
    }
    if (other.tables.isEmpty() && other.entry.child("derived_table").isEmpty()) {
      return List.of(linking.need(TableSpelling.of(name), from.id(), at));
    }
    return other.tables;
  }

  private void derive(View view, Entry derived) {
    Entry sql = derived.child("sql").or(() -> derived.child("sql_create")).orElse(null);
    if (sql != null) {
      compile(view, model.forms(sql, view), sql.at());
    } else if (derived.child("explore_source").isPresent()) {
      define(view, Written.of(derived.child("explore_source").orElseThrow(), model.files));
    } else {
      linking.add(
          Diagnostic.problem(
              view.id(),
              Code.UNSUPPORTED_SQL,
              derived.at(),
              "its table is made in steps, which are not followed",
              "Declare what it reads under `edges` in grainline.yml."));
    }
  }

  private void compile(View view, List<String> forms, Location at) {
    String plain = Draft.id(NodeType.DERIVED_TABLE, view.path);
    String id =
        linking.node(plain).isEmpty()
            ? plain
            : Draft.id(NodeType.DERIVED_TABLE, view.path + "_" + LookmlFiles.stem(at.file()));
    Set<String> reads = new LinkedHashSet<>();
    List<String> branches = new ArrayList<>();
    for (String form : forms) {
      branches.add(
          Model.REFERENCE
              .matcher(form)
              .replaceAll(
                  found -> {
                    String reference = found.group(1);
                    if (reference.equals("SQL_TABLE_NAME")
                        || reference.equals(view.name() + Model.TABLE_NAME)) {
                      return DerivedTables.relation(id).toString();
                    }
                    // A reference in a comment must not be reported.
                    boolean used =
                        reference.endsWith(Model.TABLE_NAME)
                            && FieldSql.tidy(form).contains(found.group());
                    List<LinkContext.Match> tables =
                        used ? tablesOf(reference, view, at) : List.of();
                    tables.forEach(table -> reads.add(table.id()));
                    return tables.stream()
                        .findFirst()
                        .flatMap(table -> linking.definition(table.id()))
                        .map(table -> Matcher.quoteReplacement(quoted(table.relation())))
                        .orElse(Placeholder.UNKNOWN);
                  }));
    }
    DerivedTables.define(
        linking,
        new Draft(id, NodeType.DERIVED_TABLE, view.name(), at)
            .with("type", "LookML derived table")
            .node(),
        branches,
        at,
        reads);
    view.tables.add(new LinkContext.Match(id, Strength.PROVED));
  }

  private String quoted(TableName name) {
    return name.parts().stream()
        .map(part -> Quoting.identifier(part, linking.dialect()))
        .collect(Collectors.joining("."));
  }
}

package grainline.sources.bi.metabase;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.io.yaml.Yaml;
import grainline.sources.LinkContext;
import grainline.sources.bi.BiDefinition;
import grainline.sources.bi.DerivedTables;
import grainline.sources.bi.Draft;
import grainline.sources.bi.FieldSql;
import grainline.sources.identity.TableSpelling;
import grainline.sql.text.Placeholder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Links Metabase's cards to the tables, columns and other cards that their queries name. */
final class CardLinker {
  private static final Pattern TAG = Pattern.compile("\\{\\{\\s*(.*?)\\s*}}");
  private static final Set<String> UNSTABLE =
      Set.of(
          "lib/uuid",
          "ident",
          "aggregation-idents",
          "breakout-idents",
          "expression-idents",
          "template-tags",
          "info");

  private final LinkContext linking;
  private final Map<String, Saved.Card> cards;
  private final Map<String, List<String>> names;
  private final Map<String, Yaml> parts;
  private final Set<String> linked = new HashSet<>();
  private final Set<String> beingFollowed = new HashSet<>();

  CardLinker(
      LinkContext linking,
      Map<String, Saved.Card> cards,
      Map<String, List<String>> names,
      Map<String, Yaml> parts) {
    this.linking = linking;
    this.parts = parts;
    this.cards = cards;
    this.names = names;
  }

  private static NodeType type(Saved.Card card) {
    return card.type().equals("metric") ? NodeType.METRIC : NodeType.CHART;
  }

  /**
   * Adds a card if that is still to do, and gives its id. One that is missing is a problem of
   * {@code reader}.
   */
  Optional<String> card(String key, String reader, Location from) {
    Saved.Card card = cards.get(key);
    if (card == null) {
      linking.add(
          Diagnostic.problem(
              reader,
              Code.UNRESOLVED_REFERENCE,
              from,
              "uses the card " + key + ", which is not in the workspace",
              "Export or save that card too."));
      return Optional.empty();
    }
    String id = Draft.id(type(card), "metabase", key);
    if (linked.add(key)) {
      Yaml first =
          card.query().get("stages").items().stream()
              .findFirst()
              .orElse(card.query().get("native"));
      Yaml sql = first.get("native").or(first.get("query"));
      new Draft(id, type(card), card.name(), card.at())
          .described(card.description())
          .owned(card.creator().name(), card.creator().contact(), card.creator().source())
          .with("tool", "Metabase")
          .with("type", card.type())
          .defined(
              BiDefinition.of(
                  sql.isScalar()
                      ? ""
                      : written(card.query().get("query").or(card.query().get("stages")))))
          .addTo(linking);
      if (sql.isScalar()) {
        compile(card, id, sql, first.get("template-tags"));
      }
      walk(
          card.query(),
          id,
          isNarrow(card.query().get("query").or(first)) ? EdgeKind.OVER : EdgeKind.READS,
          EdgeKind.TRANSFORM,
          card.at());
    }
    return Optional.of(id);
  }

  /** Whether a query names all the columns that it shows. */
  private static boolean isNarrow(Yaml query) {
    // An outer query names its columns by their names alone, so the innermost decides.
    if (query.get("source-query").isMap()) {
      return isNarrow(query.get("source-query"));
    }
    return query.has("aggregation")
        || query.has("breakout")
        || (query.has("fields")
            && query.get("joins").items().stream()
                .noneMatch(join -> join.get("fields").text().equals("all")));
  }

  private static String written(Yaml value) {
    if (value.isMap()) {
      return new TreeMap<>(value.entries())
          .entrySet().stream()
              .filter(
                  entry -> !UNSTABLE.contains(entry.getKey()) && !entry.getKey().contains("type"))
              .map(entry -> entry.getKey() + ": " + written(entry.getValue()))
              .collect(Collectors.joining(", ", "{", "}"));
    }
    return value.isList()
        ? value.items().stream().map(CardLinker::written).collect(Collectors.joining(" ", "[", "]"))
        : value.text();
  }

  private static String derived(String key) {
    return Draft.id(NodeType.DERIVED_TABLE, "metabase", key);
  }

  /** The SQL with the snippets that are in the workspace filled in. They may hold others. */
  private String withSnippets(String sql, int depth) {
    return TAG.matcher(sql)
        .replaceAll(
            found -> {
              Yaml content = parts.get(found.group(1).replaceFirst("^snippet:\\s*", "snippet "));
              return Matcher.quoteReplacement(
                  content == null || depth == 0
                      ? found.group()
                      : withSnippets(content.text(), depth - 1));
            });
  }

  private void compile(Saved.Card card, String id, Yaml sql, Yaml tags) {
    List<String> reads = new ArrayList<>();
    String text =
        TAG.matcher(withSnippets(sql.text(), 4).replaceAll("(?s)\\[\\[(.*?\\{\\{.*?)]]", "$1"))
            .replaceAll(
                found -> {
                  Yaml tag = tags.get(found.group(1));
                  if (found.group(1).startsWith("#")) {
                    String key =
                        tag.get("card-id").textOr(found.group(1).replaceFirst("#(\\d*).*", "$1"));
                    Optional<String> other = card(key, id, card.at());
                    if (linking.definition(derived(key)).isPresent()) {
                      reads.add(derived(key));
                      return DerivedTables.relation(derived(key)).toString();
                    }
                    other.ifPresent(
                        from -> linking.link(from, id, EdgeKind.READS, card.at(), Strength.PROVED));
                    return Placeholder.UNKNOWN;
                  }
                  if (tag.has("table-id")) {
                    List<String> table = path("table", tag.get("table-id"), id, card.at());
                    return table.isEmpty()
                        ? Placeholder.UNKNOWN
                        : Matcher.quoteReplacement(
                            String.join(".", table).replaceFirst("^\\.", ""));
                  }
                  return found.group(1).startsWith("snippet")
                      ? Placeholder.UNKNOWN
                      : tag.has("dimension") ? "true" : "?";
                });
    Location at = new Location(card.at().file(), sql.line());
    DerivedTables.define(
        linking,
        new Draft(derived(card.key()), NodeType.DERIVED_TABLE, card.name() + " SQL", at)
            .with("type", "Metabase query")
            .node(),
        List.of(card.at().file().endsWith(".json") ? FieldSql.tidy(text) : text),
        at,
        reads);
    linking.link(derived(card.key()), id, EdgeKind.READS, at, Strength.PROVED);
  }

  /**
   * Links what any part of a query names: its tables by {@code whole}, and its fields by {@code
   * use}.
   */
  void walk(Yaml value, String reader, EdgeKind whole, EdgeKind use, Location at) {
    String clause = value.items().isEmpty() ? "" : value.items().getFirst().text();
    Yaml subject =
        value.items().stream()
            .skip(1)
            .filter(item -> !item.isMap())
            .findFirst()
            .orElse(Yaml.ABSENT);
    if (clause.matches("field|field-id")
        && (subject.isList() || subject.kind() == Yaml.Kind.INTEGER)) {
      List<String> path = path("field", subject, reader, at);
      if (path.size() >= 3) {
        LinkContext.Match table =
            linking.need(TableSpelling.of("", path.subList(0, 2)), reader, at);
        linking.link(
            table.strength() == Strength.ASSUMED
                ? linking.column(table.id(), path.get(2))
                : linking.column(table.id(), path.get(2), reader, at),
            reader,
            use,
            at,
            table.strength());
      }
    } else if (clause.equals("metric")) {
      card(subject.text(), reader, at)
          .ifPresent(from -> linking.link(from, reader, EdgeKind.READS, at, Strength.PROVED));
    } else if (clause.matches("segment|measure") && subject.isScalar()) {
      String key = clause + " " + subject.text();
      Yaml definition = parts.get(key);
      if (definition == null) {
        linking.add(
            Diagnostic.problem(
                reader,
                Code.UNRESOLVED_REFERENCE,
                at,
                "uses the " + key + ", which is not in the workspace",
                "Export the data model too. Until then it may use more columns than are shown."));
      } else if (beingFollowed.add(key)) {
        walk(definition, reader, whole, use, at);
        beingFollowed.remove(key);
      }
    }
    value.items().forEach(item -> walk(item, reader, whole, use, at));
    value
        .entries()
        .forEach(
            (key, entry) -> {
              switch (key) {
                case "source-table", "source-card" ->
                    source(entry, key.equals("source-card"), reader, whole, at);
                case "filter", "filters", "dimension" ->
                    walk(entry, reader, whole, EdgeKind.FILTER, at);
                case "condition", "conditions" -> walk(entry, reader, whole, EdgeKind.JOIN, at);
                case "breakout" -> walk(entry, reader, whole, EdgeKind.GROUP, at);
                case "aggregation" -> walk(entry, reader, whole, EdgeKind.AGGREGATE, at);
                default -> walk(entry, reader, whole, use, at);
              }
            });
  }

  private void source(Yaml source, boolean isCard, String reader, EdgeKind whole, Location at) {
    if (isCard || source.kind() == Yaml.Kind.STRING) {
      card(source.text().replaceFirst("^card__", ""), reader, at)
          .ifPresent(from -> linking.link(from, reader, EdgeKind.READS, at, Strength.PROVED));
    } else if (!path("table", source, reader, at).isEmpty()) {
      LinkContext.Match table =
          linking.need(TableSpelling.of("", path("table", source, reader, at)), reader, at);
      // Without the names of the fields, any column may be one of them.
      linking.link(
          table.id(),
          reader,
          source.isList() || names.keySet().stream().anyMatch(key -> key.startsWith("field "))
              ? whole
              : EdgeKind.READS,
          at,
          table.strength());
    }
  }

  /** The schema, the table and perhaps the column; none if they are not known. */
  private List<String> path(String kind, Yaml written, String reader, Location at) {
    List<String> path =
        written.isList()
            ? written.items().stream().skip(1).map(Yaml::text).toList()
            : names.getOrDefault(kind + " " + written.text(), List.of());
    if (path.isEmpty()) {
      linking.add(
          Diagnostic.problem(
              reader,
              Code.UNRESOLVED_REFERENCE,
              at,
              "uses a " + kind + " that only a number names",
              "Save the reply of /api/database/ID/metadata in the workspace."));
    }
    return path;
  }
}

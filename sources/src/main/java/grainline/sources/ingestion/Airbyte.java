package grainline.sources.ingestion;

import grainline.core.Location;
import grainline.io.yaml.Yaml;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads Airbyte's catalogs, plain or configured, and its connections. */
final class Airbyte {
  private static final Pattern NOISE =
      Pattern.compile(
          "(?i)airbyte|configured|catalogs?|connections?|sources?|integration_tests|sample_files|discover(ed)?|\\.(nd)?jsonl?$");

  private Airbyte() {}

  /** A connector's own output has a message on each line, of which one is its catalog. */
  static Sync.All parse(List<Yaml> messages, String file) {
    return new Sync.All(messages.stream().flatMap(reply -> syncs(reply, file).stream()).toList());
  }

  private static List<Sync> syncs(Yaml reply, String file) {
    Yaml listed = reply.get("connections").or(reply.get("data")).or(reply);
    List<Sync> syncs = new ArrayList<>();
    for (Yaml each : listed.isList() ? listed.items() : List.of(listed)) {
      List<Sync.Stream> streams = new ArrayList<>();
      for (Yaml entry :
          each.get("syncCatalog")
              .or(each.get("catalog"))
              .or(each.get("configurations"))
              .or(each)
              .get("streams")
              .items()) {
        if (entry.get("config").get("selected").flagOr(true)) {
          streams.add(stream(each, entry));
        }
      }
      syncs.add(
          new Sync(
              each.get("connectionId").text(),
              system(each, file),
              "",
              each.get("status").text().equals("inactive"),
              "",
              "",
              streams,
              "",
              new Location(file, each.line())));
    }
    return syncs.stream().filter(sync -> !sync.streams().isEmpty()).toList();
  }

  private static Sync.Stream stream(Yaml connection, Yaml entry) {
    Yaml stream = entry.get("stream").or(entry);
    Yaml settings = entry.get("config").or(entry);
    String name = stream.get("name").text();
    String own = stream.get("namespace").text();
    String definition = connection.get("namespaceDefinition").text();
    String schema =
        definition.startsWith("custom")
            ? connection.get("namespaceFormat").text().replace("${SOURCE_NAMESPACE}", own)
            : definition.equals("destination") ? "" : own;
    List<String> chosen =
        settings.get("selectedFields").items().stream()
            .flatMap(field -> field.get("fieldPath").texts().stream().limit(1))
            .toList();
    boolean all = chosen.isEmpty() || !settings.get("fieldSelectionEnabled").flagOr(true);
    List<Sync.Column> columns = new ArrayList<>();
    stream
        .get("json_schema")
        .or(stream.get("jsonSchema"))
        .get("properties")
        .entries()
        .forEach(
            (column, type) ->
                columns.add(
                    new Sync.Column(
                        column,
                        all || chosen.contains(column) ? plain(column) : "",
                        false,
                        type.line())));
    return new Sync.Stream(
        own.isEmpty() ? name : own + "." + name,
        plain(schema),
        plain(connection.get("prefix").text() + name),
        settings.get("sync_mode").or(settings.get("syncMode")).text(),
        columns,
        entry.line());
  }

  private static String plain(String name) {
    return name.replaceAll("\\W", "_");
  }

  /** A bare catalog does not name its source, so its path has to. */
  private static String system(Yaml connection, String file) {
    String named =
        connection
            .get("source")
            .get("sourceName")
            .or(connection.get("name"))
            .text()
            .replaceFirst("\\s*(→|->|<>| to ).*", "");
    for (String part : List.of(file.split("/", -1)).reversed()) {
      named =
          named.isEmpty()
              ? NOISE.matcher(part).replaceAll("").replaceAll("^[\\W_]+|[\\W_]+$", "")
              : named;
    }
    return named.isEmpty() ? "airbyte" : named;
  }
}

package grainline.sources.ingestion;

import grainline.core.Location;
import grainline.io.yaml.Yaml;
import grainline.sources.runs.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads Fivetran's replies about connections and their schemas. */
final class Fivetran {
  private Fivetran() {}

  static Sync.All parse(Yaml reply, String file) {
    Yaml data = reply.get("data").or(reply);
    Yaml listed = data.get("items").or(data.get("connections"));
    List<Sync> syncs = new ArrayList<>();
    for (Yaml each : listed.isList() ? listed.items() : List.of(data)) {
      List<Sync.Stream> streams = new ArrayList<>();
      each.get("schemas")
          .entries()
          .forEach(
              (name, schema) ->
                  schema
                      .get("tables")
                      .entries()
                      .forEach(
                          (table, settings) -> {
                            if (isEnabled(schema) && isEnabled(settings)) {
                              streams.add(
                                  new Sync.Stream(
                                      each.get("schemas").entries().size() > 1
                                          ? name + "." + table
                                          : table,
                                      target(name, schema),
                                      target(table, settings),
                                      settings.get("sync_mode").text().toLowerCase(Locale.ROOT),
                                      columns(settings),
                                      settings.line()));
                            }
                          }));
      String schema =
          each.get("schema").textOr(streams.isEmpty() ? "" : streams.getFirst().schema());
      syncs.add(
          new Sync(
              each.get("id").text(),
              each.get("service").text(),
              schema,
              each.get("paused").flagOr(false),
              Times.instant(each.get("succeeded_at")),
              Times.instant(each.get("failed_at")),
              streams,
              reply.get("fetched_at").text(),
              new Location(file, each.line())));
    }
    return new Sync.All(syncs);
  }

  private static List<Sync.Column> columns(Yaml table) {
    List<Sync.Column> columns = new ArrayList<>();
    table
        .get("columns")
        .entries()
        .forEach(
            (name, column) ->
                columns.add(
                    new Sync.Column(
                        name,
                        isEnabled(column) ? target(name, column) : "",
                        column.get("hashed").flagOr(false),
                        column.line())));
    return columns;
  }

  private static boolean isEnabled(Yaml settings) {
    return settings.get("enabled").flagOr(true);
  }

  private static String target(String name, Yaml settings) {
    return settings.get("name_in_destination").textOr(name);
  }
}

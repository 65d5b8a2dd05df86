package grainline.sources.bi.superset;

import grainline.core.Location;
import grainline.graph.EdgeKind;
import grainline.io.json.JsonTree;
import grainline.io.snapshot.Snapshot;
import grainline.io.text.TextDecoder;
import grainline.io.yaml.Yaml;
import grainline.sources.FileKind;
import grainline.sources.LinkContext;
import grainline.sources.Source;
import grainline.sources.bi.Archives;
import grainline.sources.bi.NativeSql;
import grainline.sources.bi.Workbook;
import grainline.sources.bi.Workbook.Field;
import grainline.sources.bi.Workbook.Ref;
import grainline.sources.bi.Workbook.Use;
import grainline.sources.bi.WorkbookLinker;
import grainline.sources.identity.TableSpelling;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The YAML files of Superset's exports, unpacked or in their zip file. */
public final class SupersetSource implements Source {
  /** The settings of a chart that cannot name a field, or that are no longer in use. */
  private static final Pattern LOOKS =
      Pattern.compile(
          ".*(_bak|title.*|[lL]abel.*|[fF]ormat.*|color.*|_type|Type|_mode)|temporal_columns_lookup|column_config|extra_form_data|comparator");

  @Override
  public boolean watches(String path) {
    return FileKind.Form.of(path) == FileKind.Form.YAML || isArchive(path);
  }

  private static boolean isArchive(String path) {
    return path.endsWith(".zip") && (path.contains("_export") || path.contains("superset"));
  }

  @Override
  public void link(Snapshot snapshot, LinkContext linking) {
    List<Workbook> files = new ArrayList<>();
    for (String path : linking.files(FileKind.SUPERSET)) {
      linking
          .read(
              path,
              Workbook.class,
              file -> parse(Yaml.parse(snapshot.text(file)), line -> new Location(file, line)))
          .ifPresent(files::add);
    }
    for (String path : snapshot.files().stream().filter(SupersetSource::isArchive).toList()) {
      linking.read(path, Workbook.class, file -> unpack(snapshot, file)).ifPresent(files::add);
    }
    WorkbookLinker.link(linking, "Superset", files);
  }

  private static Workbook unpack(Snapshot snapshot, String file) throws IOException {
    List<Workbook> parts = new ArrayList<>();
    for (byte[] entry :
        Archives.read(
                snapshot,
                file,
                name -> FileKind.Form.of(name) == FileKind.Form.YAML,
                Integer.MAX_VALUE)
            .values()) {
      parts.add(parse(Yaml.parse(TextDecoder.decode(entry)), line -> new Location(file, 1)));
    }
    return Workbook.of(parts);
  }

  private static Workbook parse(Yaml file, IntFunction<Location> at) throws IOException {
    return new Workbook(
        file.has("table_name") ? List.of(dataset(file, at)) : List.of(),
        List.of(),
        file.has("slice_name") ? List.of(chart(file, at)) : List.of(),
        file.has("dashboard_title") ? List.of(dashboard(file, at)) : List.of());
  }

  private static Workbook.Dataset dataset(Yaml file, IntFunction<Location> at) {
    String name = file.get("table_name").text();
    Yaml sql = file.get("sql");
    Workbook.Origin origin =
        sql.text().isBlank()
            ? new Workbook.Origin(
                "",
                TableSpelling.of(
                    "", List.of(file.get("catalog").text(), file.get("schema").text(), name)),
                NativeSql.NONE,
                at.apply(file.get("table_name").line()))
            : new Workbook.Origin(
                "", null, new NativeSql(sql.text(), "", ""), at.apply(sql.line()));
    List<Field> fields = new ArrayList<>();
    for (Yaml field :
        Stream.concat(file.get("columns").items().stream(), file.get("metrics").items().stream())
            .toList()) {
      String key = field.get("metric_name").or(field.get("column_name")).text();
      String expression = field.get("expression").text().strip();
      fields.add(
          new Field(
              key,
              key,
              field.has("metric_name"),
              field.get("description").text(),
              expression,
              !expression.isEmpty(),
              expression.isEmpty() ? List.of(new Workbook.Column("", key)) : List.of(),
              List.of(),
              at.apply(field.line())));
    }
    return new Workbook.Dataset(
        file.get("uuid").text(),
        "superset." + name,
        name,
        file.get("description").text(),
        List.of(origin),
        "",
        fields,
        Workbook.Preparation.NONE,
        origin.at());
  }

  private static Workbook.Chart chart(Yaml file, IntFunction<Location> at) throws IOException {
    String dataset = file.get("dataset_uuid").text();
    Yaml params =
        file.get("params").isScalar()
            ? JsonTree.parse(file.get("params").text())
            : file.get("params");
    Set<Use> uses = new LinkedHashSet<>(List.of(new Use(new Ref(dataset, ""), "", EdgeKind.OVER)));
    collect(params, dataset, uses);
    String filters =
        params.get("adhoc_filters").items().stream()
            .map(
                filter ->
                    "filters "
                        + filter
                            .get("sqlExpression")
                            .textOr(
                                String.join(
                                    " ",
                                    filter.get("subject").text(),
                                    filter.get("operator").text(),
                                    String.join(",", filter.get("comparator").texts()))))
            .sorted()
            .collect(Collectors.joining("; "));
    String name = file.get("slice_name").text();
    return new Workbook.Chart(
        file.get("uuid").text(),
        "superset." + name,
        name,
        file.get("description").text(),
        List.copyOf(uses),
        filters,
        at.apply(file.get("slice_name").line()));
  }

  /** Each kind of chart has settings of its own, so any text may be a field's name. */
  private static void collect(Yaml value, String dataset, Set<Use> uses) {
    String sql = value.get("sqlExpression").text();
    if (!sql.isBlank() && !value.get("expressionType").text().equals("SIMPLE")) {
      uses.add(new Use(new Ref(dataset, sql), "", EdgeKind.MENTIONS));
      uses.add(
          new Use(
              new Ref(dataset, ""),
              sql,
              value.has("clause") ? EdgeKind.FILTER : EdgeKind.TRANSFORM));
    } else if (value.has("column_name") || value.has("subject")) {
      collect(value.get("column_name").or(value.get("subject")), dataset, uses);
    } else if (value.kind() == Yaml.Kind.STRING && !value.text().isEmpty()) {
      uses.add(
          new Use(
              new Ref(dataset, value.text().replaceFirst("^\\[\"(.*)\", *\\w+]$", "$1")),
              "",
              EdgeKind.MENTIONS));
    } else {
      value.items().forEach(item -> collect(item, dataset, uses));
      value
          .entries()
          .forEach(
              (key, entry) ->
                  collect(LOOKS.matcher(key).matches() ? Yaml.ABSENT : entry, dataset, uses));
    }
  }

  private static Workbook.Dashboard dashboard(Yaml file, IntFunction<Location> at) {
    List<String> charts =
        file.get("position").entries().values().stream()
            .filter(item -> item.get("type").text().equals("CHART"))
            .map(item -> item.get("meta").get("uuid").text())
            .toList();
    List<Ref> filters =
        file.get("metadata").get("native_filter_configuration").items().stream()
            .flatMap(filter -> filter.get("targets").items().stream())
            .map(
                target ->
                    new Ref(
                        target.get("datasetUuid").text(), target.get("column").get("name").text()))
            .filter(ref -> !ref.field().isEmpty())
            .toList();
    String name = file.get("dashboard_title").text();
    return new Workbook.Dashboard(
        "superset." + name,
        name,
        file.get("description").text(),
        charts,
        filters,
        at.apply(file.get("dashboard_title").line()));
  }
}

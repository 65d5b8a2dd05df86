package grainline.sources.bi.powerbi;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.graph.EdgeKind;
import grainline.io.json.JsonTree;
import grainline.io.snapshot.Snapshot;
import grainline.sources.LinkContext;
import grainline.sources.Source;
import grainline.sources.bi.Workbook;
import grainline.sources.bi.Workbook.Ref;
import grainline.sources.bi.WorkbookLinker;
import grainline.sources.dbt.project.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Every folder of TMDL in a workspace, and every {@code .Report} folder. */
public final class PowerBiSource implements Source {
  private static final String REPORT = ".Report/";

  @Override
  public boolean watches(String path) {
    // What Desktop keeps in TMDLScripts are drafts, and no part of the model.
    return (path.endsWith(".tmdl") && !path.contains("TMDLScripts/"))
        || path.endsWith(".pbix")
        || path.endsWith(".bim")
        || (path.contains(REPORT)
            && Stream.of("/report.json", "/page.json", "/visual.json", "/definition.pbir")
                .anyMatch(path::endsWith));
  }

  @Override
  public void link(Snapshot snapshot, LinkContext linking) {
    Map<String, List<Tmdl>> models = new TreeMap<>();
    Map<String, Map<String, ReportPart>> reports = new TreeMap<>();
    for (String path : snapshot.files().stream().filter(this::watches).toList()) {
      if (path.endsWith(".pbix") || path.endsWith(".bim")) {
        linking.add(
            Diagnostic.problem(
                "",
                Code.UNSUPPORTED_FILE,
                new Location(path, 1),
                "this form of Power BI's files is not read",
                "Save it as a Power BI project, with the model in TMDL."));
      } else if (!path.endsWith(".tmdl")) {
        linking
            .read(
                path,
                ReportPart.class,
                file -> ReportPart.parse(JsonTree.parse(snapshot.text(file))))
            .ifPresent(
                part ->
                    reports
                        .computeIfAbsent(
                            path.substring(0, path.indexOf(REPORT) + REPORT.length() - 1),
                            folder -> new TreeMap<>())
                        .put(path, part));
      } else if (!path.contains("/cultures/")) {
        String folder =
            ("/" + Paths.folder(path))
                .replaceFirst("/(tables|roles|perspectives)$", "")
                .replaceFirst("/definition$", "")
                .replaceFirst("^/", "");
        linking
            .read(path, Tmdl.class, file -> Tmdl.parse(file, snapshot.text(file)))
            .ifPresent(file -> models.computeIfAbsent(folder, key -> new ArrayList<>()).add(file));
      }
    }
    List<Workbook> all = new ArrayList<>();
    models.forEach((folder, files) -> all.add(new SemanticModelReader(folder, files).read()));
    reports.forEach((folder, parts) -> all.add(report(folder, parts, models.keySet())));
    WorkbookLinker.link(linking, "Power BI", all);
  }

  /** The folder of a report's model. A published one is that of its name, if it is the only one. */
  private static String model(String report, String written, Set<String> models) {
    if (written.startsWith(".")) {
      return Paths.join(report, written);
    }
    String name = written.isEmpty() ? Paths.stem(report) : written;
    List<String> named =
        models.stream()
            .filter(folder -> SemanticModelReader.name(folder).equalsIgnoreCase(name))
            .toList();
    return named.size() == 1
        ? named.getFirst()
        : Paths.join(report, "../" + name + ".SemanticModel");
  }

  private static Workbook report(String folder, Map<String, ReportPart> parts, Set<String> models) {
    String name = Paths.stem(folder);
    String written =
        Optional.ofNullable(parts.get(folder + "/definition.pbir"))
            .map(ReportPart::title)
            .orElse("");
    String model = model(folder, written, models);
    UnaryOperator<Ref> placed =
        ref -> new Ref(SemanticModelReader.key(model, ref.dataset()), ref.field());
    List<Workbook.Chart> charts = new ArrayList<>();
    List<Ref> filters = new ArrayList<>();
    parts.forEach(
        (file, part) -> {
          filters.addAll(part.filters().stream().map(placed).toList());
          for (ReportPart.Visual visual : part.visuals()) {
            String page =
                Optional.ofNullable(
                        parts.get(file.replaceFirst("visuals/[^/]+/visual.json$", "page.json")))
                    .map(ReportPart::title)
                    .filter(title -> !title.isEmpty())
                    .orElse(visual.page());
            charts.add(
                new Workbook.Chart(
                    folder + " " + page + " " + visual.key(),
                    "powerbi." + name + "." + visual.key(),
                    page + ": " + visual.title(),
                    "",
                    visual.fields().stream()
                        .map(ref -> new Workbook.Use(placed.apply(ref), "", EdgeKind.GROUP))
                        .toList(),
                    "",
                    new Location(file, visual.line())));
          }
        });
    Location at = new Location(parts.keySet().iterator().next(), 1);
    return new Workbook(
        List.of(),
        List.of(),
        charts,
        List.of(
            new Workbook.Dashboard(
                "powerbi." + name,
                name,
                "",
                charts.stream().map(Workbook.Chart::key).toList(),
                filters,
                at)));
  }
}

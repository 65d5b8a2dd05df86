package grainline.sources.bi;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.sources.LinkContext;
import grainline.sources.bi.Workbook.Chart;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Adds all that the files of one BI tool define. */
public final class WorkbookLinker {
  private final LinkContext linking;
  private final String tool;
  private final DatasetLinker datasets;
  private final Map<String, String> charts = new HashMap<>();
  private final Map<String, List<String>> joinsTo = new HashMap<>();
  private final Set<String> paths = new HashSet<>();

  private WorkbookLinker(LinkContext linking, String tool, Workbook all) {
    this.linking = linking;
    this.tool = tool;
    this.datasets = new DatasetLinker(linking, tool, all.datasets());
  }

  public static void link(LinkContext linking, String tool, List<Workbook> files) {
    if (files.isEmpty()) {
      return;
    }
    Workbook all = Workbook.of(files);
    WorkbookLinker linker = new WorkbookLinker(linking, tool, all);
    JoinCheck check = new JoinCheck(linking);
    for (Workbook.Join join : all.joins()) {
      linker
          .datasets
          .join(join, check)
          .ifPresent(
              id ->
                  linker
                      .joinsTo
                      .computeIfAbsent(join.right().dataset(), key -> new ArrayList<>())
                      .add(id));
    }
    all.charts().forEach(linker::add);
    all.dashboards().forEach(linker::add);
  }

  /** A path that is not among those taken, which it joins. */
  static String unique(String path, String key, Set<String> taken) {
    return taken.add(path) ? path : path + "~" + Digest.of(key).substring(0, 6);
  }

  private void add(Chart chart) {
    if (charts.containsKey(chart.key())) {
      return;
    }
    String id = Draft.id(NodeType.CHART, unique(chart.path(), chart.key(), paths));
    charts.put(chart.key(), id);
    new Draft(id, NodeType.CHART, chart.name(), chart.at())
        .described(chart.description())
        .with("tool", tool)
        .defined(BiDefinition.of(chart.settings()))
        .addTo(linking);
    for (Workbook.Use use : chart.uses()) {
      DatasetLinker.Linked dataset = datasets.dataset(use.ref()).orElse(null);
      if (dataset == null) {
        linking.add(
            Diagnostic.problem(
                id,
                Code.UNRESOLVED_REFERENCE,
                chart.at(),
                "shows a dataset that is not in the workspace",
                "Export its dataset too."));
        continue;
      }
      linking.link(dataset.id(), id, EdgeKind.OVER, chart.at(), Strength.PROVED);
      joinsTo
          .getOrDefault(use.ref().dataset(), List.of())
          .forEach(join -> linking.link(join, id, EdgeKind.OVER, chart.at(), Strength.DECLARED));
      if (!use.sql().isEmpty()) {
        datasets.expression(dataset, use.sql(), id, use.kind(), chart.at());
      } else if (!datasets.refer(
              use.ref(),
              id,
              use.kind() == EdgeKind.MENTIONS ? EdgeKind.GROUP : use.kind(),
              chart.at())
          && use.kind() != EdgeKind.MENTIONS) {
        linking.add(
            Diagnostic.problem(
                id,
                Code.UNKNOWN_FIELD,
                chart.at(),
                dataset.dataset().name() + " has no field " + use.ref().field(),
                "Correct the chart, or keep the field."));
      }
    }
  }

  private void add(Workbook.Dashboard dashboard) {
    String id =
        Draft.id(
            NodeType.DASHBOARD,
            unique("dashboard " + dashboard.path(), dashboard.at().file(), paths)
                .substring("dashboard ".length()));
    linking.add(
        new Draft(id, NodeType.DASHBOARD, dashboard.name(), dashboard.at())
            .described(dashboard.description())
            .with("tool", tool)
            .node());
    for (String key : dashboard.charts()) {
      if (charts.containsKey(key)) {
        linking.link(charts.get(key), id, EdgeKind.READS, dashboard.at(), Strength.PROVED);
      } else {
        linking.add(
            Diagnostic.problem(
                id,
                Code.UNRESOLVED_REFERENCE,
                dashboard.at(),
                "shows a chart that is not in the workspace",
                "Export its charts too."));
      }
    }
    dashboard
        .filters()
        .forEach(filter -> datasets.refer(filter, id, EdgeKind.FILTER, dashboard.at()));
  }
}

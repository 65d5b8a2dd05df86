package grainline.tools;

import grainline.tools.cause.RootCauseTool;
import grainline.tools.check.CheckTool;
import grainline.tools.coverage.CoverageTool;
import grainline.tools.cypher.CypherTool;
import grainline.tools.datahub.DataHubTool;
import grainline.tools.describe.DescribeTool;
import grainline.tools.domains.DomainsTool;
import grainline.tools.export.ExportTool;
import grainline.tools.findings.FindingsTool;
import grainline.tools.fix.FixTool;
import grainline.tools.frame.Tool;
import grainline.tools.impact.ImpactTool;
import grainline.tools.index.IndexTool;
import grainline.tools.joins.JoinsTool;
import grainline.tools.lake.LoadTool;
import grainline.tools.lake.ValidateTool;
import grainline.tools.lineage.LineageTool;
import grainline.tools.metric.MetricTool;
import grainline.tools.outline.OutlineTool;
import grainline.tools.pull.PullTool;
import grainline.tools.rename.RenameTool;
import grainline.tools.render.RenderTool;
import grainline.tools.search.SearchTool;
import grainline.tools.sql.SqlTool;
import grainline.tools.status.StatusTool;
import grainline.tools.themes.ThemesTool;
import grainline.tools.warehouse.AddTool;
import grainline.tools.warehouse.ProfileTool;
import grainline.tools.warehouse.QueryTool;
import java.util.List;

/** The one list of tools, from which the command line and the MCP server are built. */
public final class Tools {
  private Tools() {}

  /** Every tool, in the order in which they are offered. Making them does no work. */
  public static List<Tool<?, ?>> all() {
    return List.of(
        new IndexTool(),
        new StatusTool(),
        new SearchTool(),
        new DescribeTool(),
        new LineageTool(),
        new ImpactTool(),
        new SqlTool(),
        new CheckTool(),
        new RenameTool(),
        new FixTool(),
        new JoinsTool(),
        new MetricTool(),
        new RootCauseTool(),
        new FindingsTool(),
        new DataHubTool(),
        new OutlineTool(),
        new ThemesTool(),
        new CoverageTool(),
        new DomainsTool(),
        new CypherTool(),
        new ExportTool(),
        new RenderTool(),
        new QueryTool(),
        new ProfileTool(),
        new LoadTool(),
        new ValidateTool(),
        new PullTool(),
        new AddTool());
  }
}

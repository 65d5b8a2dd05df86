package grainline.app.page;

import grainline.tools.export.ExportTool;
import grainline.workspace.Context;
import grainline.workspace.export.Written;
import java.io.IOException;
import java.nio.file.Path;

/** {@code export site}. Loads nothing of the page until it is asked to write. */
public final class Site implements ExportTool.Site {
  @Override
  public Written write(Path folder, Context context) throws IOException {
    return new SiteWriter(context).write(folder);
  }
}

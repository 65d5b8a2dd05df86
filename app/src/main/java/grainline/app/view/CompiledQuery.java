package grainline.app.view;

import grainline.tools.render.RenderTool;
import grainline.workspace.Context;
import grainline.workspace.sql.Ephemerals;
import java.util.Map;

/**
 * A model's rendered SQL, with the ephemeral models that it reads as CTEs.
 *
 * @param runnable false if a part of it is not known, or is private
 */
public record CompiledQuery(String sql, boolean runnable) {
  static CompiledQuery of(View.Named request, Context context) {
    RenderTool.Result model = Views.run(new RenderTool(), Map.of("name", request.name()), context);
    String sql = context.ask(index -> Ephemerals.inline(index, model.id(), model.sql().strip()));
    return new CompiledQuery(sql, !sql.isEmpty() && Ephemerals.isRunnable(sql));
  }
}

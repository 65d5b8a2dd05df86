package grainline.warehouse.profile;

import static grainline.sql.write.SqlBuilder.column;
import static grainline.sql.write.SqlBuilder.select;

import grainline.sql.syntax.From;
import grainline.sql.write.SelectBuilder;
import grainline.warehouse.connect.Engine;
import grainline.warehouse.connect.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The table that is being profiled, and what has been found out about it so far. */
final class Profiling {
  final Session session;
  final Engine engine;
  final Profiler.Task task;
  final Duration timeout;

  /** The table, or its sample. */
  final From source;

  final Map<String, ColumnProfile> columns = new LinkedHashMap<>();
  final List<TableProfile.KeyCheck> keys = new ArrayList<>();
  long rows;

  Profiling(Session session, Profiler.Task task, Duration timeout) {
    this.session = session;
    this.task = task;
    this.timeout = timeout;
    engine = session.engine();
    From table = task.table().relation().from();
    source = task.samples() ? engine.sample(table, task.maxRows(), task.table().rows()) : table;
  }

  String sql(SelectBuilder select) {
    return engine.unparser().query(select.from(source));
  }

  boolean isClaimed(String column) {
    return task.keys().contains(List.of(column));
  }
}

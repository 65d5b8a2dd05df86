package grainline.sources.airflow;

import grainline.core.Owner;
import java.util.List;

/** The DAGs of one file. A name holds {@link PythonExpression#UNKNOWN} where it is computed. */
record Dags(List<Dags.Dag> dags) {
  record Dag(
      String id,
      String description,
      String schedule,
      List<Owner> owners,
      List<Task> tasks,
      List<Order> orders,
      int line) {}

  /**
   * @param writes the names of tables that its settings say it writes
   * @param connection the id of the Fivetran or Airbyte connection that it starts, or ""
   */
  record Task(
      String id,
      String operator,
      List<Owner> owners,
      List<DbtCall> dbt,
      List<String> writes,
      String connection,
      int line) {}

  record Order(String before, String after, int line) {}
}

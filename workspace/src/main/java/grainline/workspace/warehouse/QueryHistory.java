package grainline.workspace.warehouse;

import grainline.core.UsageException;
import grainline.sources.querylog.Tally;
import grainline.warehouse.catalog.BigQueryRegion;
import grainline.warehouse.connect.Engine;
import grainline.warehouse.connect.Session;
import grainline.warehouse.connect.WarehouseException;
import grainline.workspace.Context;
import java.time.Duration;
import java.util.List;

/** Reads the statements that a warehouse has run lately, from where each engine keeps them. */
public final class QueryHistory {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);
  private static final int MAX_ROWS = 50_000;

  private QueryHistory() {}

  /** Counts the history of the workspace's warehouse, under the given origin. */
  public static Tally read(Context context, String origin) {
    return Access.with(
        context,
        access -> {
          Session session = access.session();
          Tally tally = new Tally(session.engine().dialect(), origin);
          context.progress().report("Reading the query history", 0, 0);
          try {
            for (List<String> row :
                session.query(sql(session), TIMEOUT, MAX_ROWS, Session::texts)) {
              tally.add(row.get(0), row.get(1), Long.parseLong(row.get(2)));
            }
          } catch (WarehouseException e) {
            throw new UsageException(
                "Cannot read the query history: "
                    + e.reason()
                    + "\n"
                    + (session.engine() == Engine.POSTGRES
                        ? "Turn on the extension pg_stat_statements"
                        : "Grant access to it")
                    + ", or give --query-log an export.");
          }
          return tally;
        });
  }

  /** Gives each statement's text, its user and its runs, most run first. */
  private static String sql(Session session) {
    Engine engine = session.engine();
    String rows =
        switch (engine) {
          case POSTGRES ->
              "query, pg_get_userbyid(userid), sum(calls) from pg_stat_statements where dbid ="
                  + " (select oid from pg_database where datname = current_database())";
          case SNOWFLAKE ->
              "query_text, user_name, count(*) from snowflake.account_usage.query_history"
                  + " where start_time > dateadd(day, -30, current_timestamp())"
                  + " and execution_status = 'SUCCESS'";
          case BIGQUERY ->
              "query, user_email, count(*) from "
                  + BigQueryRegion.of(session)
                  + ".INFORMATION_SCHEMA.JOBS"
                  + " where creation_time > timestamp_sub(current_timestamp(), interval 30 day)"
                  + " and job_type = 'QUERY' and error_result is null";
          case REDSHIFT ->
              "h.query_text, u.usename, count(*) from sys_query_history h"
                  + " left join pg_user u on u.usesysid = h.user_id where h.status = 'success'";
          case DATABRICKS ->
              "statement_text, executed_by, count(*) from system.query.history"
                  + " where start_time > current_timestamp() - interval 30 days"
                  + " and execution_status = 'FINISHED'";
          case TRINO ->
              "query, \"user\", count(*) from system.runtime.queries where state = 'FINISHED'";
          case DUCKDB, SQLITE ->
              throw new UsageException(
                  engine.label() + " keeps no query history. Give --query-log an export instead.");
        };
    return "select " + rows + " group by 1, 2 order by 3 desc limit " + MAX_ROWS;
  }
}

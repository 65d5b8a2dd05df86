package grainline.agent.context;

import grainline.compiler.Diagnostics;
import grainline.core.Address;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.sql.Analysis;
import grainline.sql.SqlAnalyzer;
import grainline.sql.lineage.Lineage;
import grainline.sql.text.SqlException;
import grainline.warehouse.connect.Engine;
import grainline.warehouse.query.Guard;
import grainline.warehouse.query.Refusal;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.UpstreamClosure;
import grainline.workspace.sql.Statements;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a query before it runs.
 *
 * @param fault why it cannot run, or null if nothing says so
 * @param tables the ids of the known tables that it reads
 */
public record Review(
    @Nullable String fault, List<Diagnostic> findings, List<String> tables, List<Address> used) {
  /** Why the guard refuses the query by its form alone, if it does. */
  public static Optional<String> refusal(String sql, SchemaIndex schemaIndex) {
    Engine engine =
        schemaIndex.warehouse().engine() != null
            ? schemaIndex.warehouse().engine()
            : switch (schemaIndex.dialect()) {
              case SPARK -> Engine.DATABRICKS;
              case ATHENA -> Engine.TRINO;
              default -> Engine.named(schemaIndex.dialect().label()).orElse(Engine.POSTGRES);
            };
    try {
      Guard.parse(sql, engine);
      return Optional.empty();
    } catch (Refusal refusal) {
      return Optional.of(String.valueOf(refusal.getMessage()));
    }
  }

  public static Review of(String sql, SchemaIndex schemaIndex, Index index) {
    Optional<String> refused = refusal(sql, schemaIndex);
    if (refused.isPresent()) {
      return new Review(refused.get(), List.of(), List.of(), List.of());
    }
    try {
      Analysis analysis = SqlAnalyzer.analyze(sql, schemaIndex.dialect(), index.catalog());
      // With no lines to read, no comment that a model writes can silence a finding.
      List<Diagnostic> findings =
          analysis.findings().stream()
              .filter(finding -> finding.code() != Code.SAMPLED_RESULT)
              .map(
                  finding ->
                      Diagnostics.of(
                          finding, Statements.text(sql, "<sql>"), sql.lines().toList(), null))
              .toList();
      List<String> tables = new ArrayList<>();
      String fault =
          findings.stream()
              .filter(finding -> finding.kind() == Code.BROKEN_REFERENCE)
              .map(finding -> (finding.message() + ". " + finding.help()).strip())
              .findFirst()
              .orElse(null);
      for (Lineage.Read read : analysis.lineage().reads()) {
        if (index.outline(read.table()).isEmpty()) {
          fault = "there is no table " + read.span().of(sql) + ".";
        } else if (!tables.contains(read.table())) {
          tables.add(read.table());
        }
      }
      return new Review(
          fault,
          findings,
          tables,
          UpstreamClosure.uses(analysis.lineage()).stream()
              .filter(use -> tables.contains(use.node()))
              .toList());
    } catch (SqlException e) {
      return new Review(e.reason(), List.of(), List.of(), List.of());
    }
  }
}

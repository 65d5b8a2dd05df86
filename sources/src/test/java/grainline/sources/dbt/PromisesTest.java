package grainline.sources.dbt;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.graph.Node;
import grainline.sql.schema.Constraint;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PromisesTest {
  private static List<String> constraints(String sql, String yaml) {
    Shop shop =
        new Shop(
            "models/a.sql",
            sql,
            "models/b.sql",
            "select 1",
            "models/p.yml",
            "models:\n- {name: a, " + yaml + "}\n");
    return shop.definition("a").constraints().stream()
        .map(stated -> describe(stated.constraint()))
        .toList();
  }

  private static String describe(Constraint constraint) {
    return constraint.strength().label()
        + switch (constraint) {
          case Constraint.Unique unique ->
              (unique.strict() ? " strict " : " lax ") + unique.columns();
          case Constraint.NotNull notNull -> " not null " + notNull.column();
          case Constraint.References references ->
              " " + references.columns() + " in " + references.table() + references.tableColumns();
          case Constraint.Values values -> " " + values.column() + " in " + values.values();
          case Constraint.DisjointWindows windows -> " windows " + windows.partition();
          case Constraint.Repeats repeats ->
              " " + repeats.columns() + " repeats across " + repeats.across();
          case Constraint.OneRun run -> " replaced by " + run.columns();
          default -> constraint.toString();
        };
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      unique ¦ tested lax [id]
      not_null ¦ tested not null id
      {unique: {config: {severity: warn}}} ¦ assumed lax [id]
      {unique: {error_if: '>10'}} ¦ assumed lax [id]
      {unique: {error_if: '> 0', warn_if: '>10', limit: 5}} ¦ tested lax [id]
      {unique: {fail_calc: sum(n_records)}} ¦ tested lax [id]
      {unique: {fail_calc: "greatest(count(*) - 10, 0)"}} ¦
      {unique: {config: {limit: 0}}} ¦
      {dbt_expectations.expect_column_values_to_be_unique: {row_condition: id is not null, where: is_current}} ¦
      {unique: {where: id is not null}} ¦ tested lax [id]
      {unique: {where: "day >= current_date - 7"}} ¦ assumed lax [id]
      {unique: {where: is_current}} ¦
      {not_null: {where: id is not null}} ¦
      {unique: {config: {enabled: false}}} ¦
      {accepted_values: {arguments: {values: [a, 1]}}} ¦ tested id in [a, 1]
      {accepted_values: {values: "{{ var('v') }}"}} ¦
      {relationships: {to: "ref('b')", field: Key}} ¦ tested [id] in model:shop.b[key]
      {test_name: unique, name: own} ¦ tested lax [id]
      """)
  void columnTests(String test, String stated) {
    assertThat(constraints("select 1", "columns: [{name: ID, data_tests: [" + test + "]}]"))
        .isEqualTo(stated == null ? List.of() : List.of(stated));
  }

  @Test
  void modelTests() {
    assertThat(
            constraints(
                "select 1",
                """
        tests: [{dbt_utils.unique_combination_of_columns: {combination_of_columns: [x, y]}},
          {unique: {column_name: "x || '-' || z"}}, {unique: {column_name: "lower(x)"}},
          {dbt_utils.mutually_exclusive_ranges: {lower_bound_column: f, upper_bound_column: t, partition_by: x}}]"""))
        .containsExactly("tested strict [x, y]", "tested lax [x, z]", "tested windows [x]");
  }

  @Test
  void metaMarksBalancesAndPinsTheGrain() {
    assertThat(
            constraints(
                "select 1", "columns: [{name: ARR, meta: {grainline: {not_additive_over: day}}}]"))
        .containsExactly("declared [arr] repeats across [day]");
    Shop shop =
        new Shop(
            "models/a.sql",
            "{{ config(meta={'grainline': {'grain': ['x', 'y'], 'where': ['x > 0', 'y']}}) }}select 1");
    assertThat(shop.definition("a").node().attributes())
        .contains(
            new Node.Attribute("pinned grain", "x, y"),
            new Node.Attribute("pinned predicate", "x > 0"),
            new Node.Attribute("pinned predicate", "y"));
  }

  @Test
  void snowflakeEnforcesOnlyNotNull() {
    assertThat(
            constraints(
                "select 1",
                "config: {materialized: table, contract: {enforced: true}}, columns: [{name: id, constraints: [{type: not_null}, {type: unique}]}]"))
        .containsExactly("enforced not null id", "declared lax [id]");
  }

  @Test
  void onlyAMergeKeepsOneRowForEachUniqueKey() {
    String sql = "{{ config(materialized='incremental', unique_key=['day']) }}select 1";
    assertThat(constraints(sql, ""))
        .containsExactly("declared lax [day]", "declared replaced by [day]");
    assertThat(constraints(sql, "config: {incremental_strategy: delete+insert}"))
        .containsExactly("declared replaced by [day]");
  }
}

package grainline.sources.dbt;

import grainline.core.Strength;
import grainline.io.yaml.Yaml;
import grainline.jinja.syntax.Template;
import grainline.sources.dbt.project.Config;
import grainline.sources.dbt.project.Project;
import grainline.sources.dbt.project.Reference;
import grainline.sources.dbt.project.Resource;
import grainline.sources.dbt.render.GenericTests;
import grainline.sql.schema.Constraint;
import grainline.sql.text.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a data test promises about its subject's rows. */
final class TestConstraints {
  /**
   * A filter that only keeps recent rows, to save work, as against one that picks a kind of row.
   */
  private static final Pattern RECENT =
      Pattern.compile(
          "(?is)__\\w+__|(?!.*\\b(and|or)\\b)\\s*[\\w.()\"` :]+>=?.*(current_|now\\(|getdate|sysdate|today|'\\d{4}-\\d\\d).*");

  private final Project project;
  private final DataTest test;
  private final Dialect dialect;
  private final List<String> listed = new ArrayList<>();
  private final List<String> columns;

  TestConstraints(Project project, DataTest test) {
    this.project = project;
    this.test = test;
    dialect = project.target().dialect();
    for (String key :
        List.of(
            "combination_of_columns",
            "column_list",
            "column_names",
            "fk_column_names",
            "fk_column_name")) {
      listed.addAll(texts(key));
    }
    columns =
        listed.isEmpty()
            ? ColumnNames.ofKey(test.column(), dialect)
            : ColumnNames.all(listed, dialect);
  }

  /** The columns under test, as far as they are plain names. */
  List<String> columns() {
    return columns;
  }

  /** The other resource that it reads, or null. */
  @Nullable Resource parent() {
    List<Reference> references =
        Reference.scan(
            argument("to").or(argument("pk_table_name")).or(argument("compare_model")).text(), 1);
    return references.isEmpty()
        ? null
        : project.registry().find(references.getFirst(), test.owner());
  }

  /** The columns that it reads there. */
  List<String> parentColumns() {
    return ColumnNames.all(
        argument("field").or(argument("pk_column_name")).or(argument("pk_column_names")).texts(),
        dialect);
  }

  private Yaml argument(String name) {
    return test.arguments().get(name);
  }

  /** An argument's texts, or one empty text if a template has to be run to know them. */
  private List<String> texts(String name) {
    Yaml written = argument(name);
    boolean computed =
        written.texts().stream().anyMatch(text -> Template.hasTags(text) || text.startsWith("var("))
            || written.items().stream().anyMatch(item -> !item.isScalar() && !item.isNull());
    return computed ? List.of("") : written.texts();
  }

  /** The filters that leave rows out of it, but for one that only spares what is exempt anyway. */
  private List<String> filters(Config own) {
    boolean exemptsNulls = columns.size() == 1 && !test.macro().contains("null") && !isStrict();
    return Stream.of(
            argument("row_condition").text(),
            argument("from_condition").text(),
            test.config().text("where", own.text("where", "")))
        .map(String::strip)
        .filter(
            filter ->
                !filter.isEmpty()
                    && !(exemptsNulls && filter.equalsIgnoreCase(test.column() + " is not null")))
        .toList();
  }

  /** These tests group by the columns, so two rows with the same NULLs fail them. */
  private boolean isStrict() {
    return test.macro().equals("unique_combination_of_columns")
        || test.macro().equals("primary_key");
  }

  /** The macros behind a project's tests. A manifest is slow to read, so it only fills in. */
  static GenericTests macros(LoadedProject loaded) {
    boolean partial = loaded.fromManifest() || !loaded.project().layout().missing().isEmpty();
    return new GenericTests(
        loaded.renderer(), partial ? loaded.artifacts().manifest() : Yaml.ABSENT);
  }

  /** A test that is not the published one of its name is trusted only for what its SQL checks. */
  List<Constraint> constraints(GenericTests macros) {
    if (Set.of("fail", "warn", "error").contains(test.status())
        || named(Strength.TESTED, "").isEmpty()) {
      return List.of();
    }
    if (macros.isStandard(test.kind(), test.owner())) {
      return configured(macros, new Config());
    }
    GenericTests.Rendered own =
        macros.render(test.kind(), test.owner(), test.subject(), test.macroArguments());
    return own == null
        ? List.of()
        : configured(macros, own.config()).stream()
            .flatMap(constraint -> checked(constraint, queries(own.sql())).stream())
            .toList();
  }

  private TestQueries queries(String sql) {
    return new TestQueries(sql, test.subject().referenced().text(), dialect);
  }

  /** As much of the constraint as the SQL checks. */
  private Optional<Constraint> checked(Constraint constraint, TestQueries sql) {
    List<String> written = listed.isEmpty() ? List.of(test.column()) : listed;
    Resource parent = parent();
    if (constraint instanceof Constraint.Unique key) {
      return Stream.of(true, false)
          .filter(strict -> sql.checksUnique(written, strict))
          .findFirst()
          .map(
              strict ->
                  new Constraint.Unique(
                      key.columns(),
                      strict && columns.size() == written.size(),
                      key.strength(),
                      key.reason()));
    }
    boolean holds =
        switch (constraint) {
          case Constraint.NotNull filled ->
              written.size() == 1 && sql.checksNotNull(written.getFirst());
          case Constraint.Values values ->
              sql.checksValues(
                  test.column(),
                  values.values().stream()
                      .map(value -> argument("quote").flagOr(true) ? "'" + value + "'" : value)
                      .toList());
          case Constraint.References key ->
              parent != null
                  && sql.checksReference(
                      test.column(), parent.referenced().text(), argument("field").text());
          default -> false;
        };
    return holds ? Optional.of(constraint) : Optional.empty();
  }

  /**
   * What its name says, at the strength that its configuration and its macro's {@code own} leave.
   */
  private List<Constraint> configured(GenericTests macros, Config own) {
    TestStrictness strictness = TestStrictness.of(test.config()).laxest(TestStrictness.of(own));
    List<String> filters = filters(own);
    if (strictness == TestStrictness.BLIND
        || !filters.stream().allMatch(filter -> RECENT.matcher(filter).matches())) {
      return List.of();
    }
    if (!filters.isEmpty() || !seesAllRows(macros)) {
      return named(Strength.ASSUMED, ", for some rows only");
    }
    return strictness == TestStrictness.WARNS || macros.overrides("get_test_sql")
        ? named(Strength.ASSUMED, ", which may fail without stopping a build")
        : named(Strength.TESTED, "");
  }

  private boolean seesAllRows(GenericTests macros) {
    if (!macros.overrides("get_where_subquery")) {
      return true;
    }
    String rows = macros.testedRows(test.owner(), test.subject());
    return rows != null && queries(rows).isWholeTable();
  }

  /** What the published test of its name checks. */
  private List<Constraint> named(Strength strength, String caveat) {
    String reason =
        test.macro()
            + " test on "
            + test.subject().name()
            + (columns.isEmpty()
                ? ""
                : columns.size() == 1
                    ? "." + columns.getFirst()
                    : " (" + String.join(", ", columns) + ")")
            + caveat;
    if (test.macro().equals("mutually_exclusive_ranges")) {
      return windows(strength, reason);
    }
    if (columns.isEmpty()) {
      return List.of();
    }
    String only = ColumnNames.of(test.column(), dialect);
    List<Constraint> found = new ArrayList<>();
    switch (test.macro()) {
      case "unique",
          "unique_key",
          "expect_column_values_to_be_unique",
          "unique_combination_of_columns",
          "expect_compound_columns_to_be_unique" ->
          found.add(new Constraint.Unique(columns, isStrict(), strength, reason));
      case "primary_key" -> {
        found.add(new Constraint.Unique(columns, true, strength, reason));
        columns.forEach(column -> found.add(new Constraint.NotNull(column, strength, reason)));
      }
      case "not_null", "expect_column_values_to_not_be_null" -> {
        if (only != null) {
          found.add(new Constraint.NotNull(only, strength, reason));
        }
      }
      case "accepted_values",
          "expect_column_values_to_be_in_set",
          "expect_column_distinct_values_to_be_in_set" -> {
        List<String> values = texts(test.macro().startsWith("accepted") ? "values" : "value_set");
        if (only != null && !values.isEmpty() && !values.equals(List.of(""))) {
          found.add(new Constraint.Values(only, values, strength, reason));
        }
      }
      case "relationships", "relationships_where", "foreign_key" -> {
        Resource parent = parent();
        if (parent != null
            && parentColumns().size() == columns.size()
            && (only != null || test.column().isEmpty())) {
          found.add(
              new Constraint.References(columns, parent.id(), parentColumns(), strength, reason));
        }
      }
      default -> {}
    }
    return found;
  }

  private List<Constraint> windows(Strength strength, String reason) {
    List<String> bounds =
        ColumnNames.all(
            List.of(argument("lower_bound_column").text(), argument("upper_bound_column").text()),
            dialect);
    String written = argument("partition_by").text();
    List<String> partition = ColumnNames.all(List.of(written.split(",", -1)), dialect);
    return bounds.isEmpty() || (partition.isEmpty() && !argument("partition_by").isNull())
        ? List.of()
        : List.of(
            new Constraint.DisjointWindows(
                partition, bounds.getFirst(), bounds.getLast(), "", strength, reason));
  }
}

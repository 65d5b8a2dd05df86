package grainline.sql.bind;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Span;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Types;
import grainline.sql.schema.Catalog;
import grainline.sql.schema.Table;
import grainline.sql.syntax.Query;
import grainline.sql.text.Dialect;
import grainline.sql.text.SqlException;
import grainline.sql.text.TableName;
import grainline.sql.type.DataType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Binds a query. One instance is the shared state of one pass. */
public final class Binder {
  /** Each pass can only learn names, and real queries settle in three. */
  private static final int MAX_PASSES = 12;

  final Dialect dialect;
  final OpenTables open;
  final Names names = new Names(this);
  final QueryBinder queries = new QueryBinder(this);
  final FromBinder tables = new FromBinder(this, List.of());
  final List<Scalar.Ref> mentions = new ArrayList<>();
  final List<Plan.Scan> scans = new ArrayList<>();
  final List<Plan> ctes = new ArrayList<>();
  final NameLog log = new NameLog();
  private final Catalog catalog;
  private final String text;
  private final Set<Diagnostic> gaps = new LinkedHashSet<>();
  private int columns;

  /** How many names have been taken for aliases though a column that is not known may have them. */
  int doubtfulAliases;

  private Binder(String text, Dialect dialect, Catalog catalog, OpenTables open) {
    this.text = text;
    this.dialect = dialect;
    this.catalog = catalog;
    this.open = open;
  }

  /** {@code text} is what the query's spans point into. */
  public static BoundQuery bind(Query query, String text, Dialect dialect, Catalog catalog) {
    return settled(query, text, dialect, catalog, Binder::finish);
  }

  /** The plan, with what each name in the text refers to. */
  public static NameUses names(Query query, String text, Dialect dialect, Catalog catalog) {
    return settled(
        query,
        text,
        dialect,
        catalog,
        (binder, relation) -> binder.log.finish(query, text, binder.finish(relation), relation));
  }

  private static <T> T settled(
      Query query,
      String text,
      Dialect dialect,
      Catalog catalog,
      BiFunction<Binder, Relation, T> finish) {
    OpenTables open = new OpenTables();
    for (int pass = 1; pass <= MAX_PASSES; pass++) {
      Binder binder = new Binder(text, dialect, catalog, open);
      Relation relation = binder.queries.bind(query, new Scope.Root());
      if (!open.grew()) {
        return finish.apply(binder, relation);
      }
    }
    throw new SqlException("the columns of its open tables could not be settled", query.span());
  }

  private BoundQuery finish(Relation relation) {
    List<BoundQuery.Output> outputs = new ArrayList<>();
    List<BoundQuery.Rest> rests = new ArrayList<>();
    for (Field field : relation.fields()) {
      Field.Rest rest = field.rest();
      if (field.isNamed()) {
        outputs.add(
            new BoundQuery.Output(field.name(), field.spelling(), field.column(), field.span()));
      } else if (rest != null && !rest.unlikely()) {
        rests.add(
            new BoundQuery.Rest(
                field.column(), rest.except(), !rest.tables().isEmpty(), field.span()));
        if (rest.tables().isEmpty() && gaps.isEmpty()) {
          gap(
              Code.DYNAMIC_COLUMNS,
              "the names of these columns depend on data or on a struct whose type is not known",
              field.span());
        }
      }
    }
    return new BoundQuery(
        relation.plan(), outputs, rests, mentions, scans, ctes, List.copyOf(gaps), dialect);
  }

  Table find(TableName name) {
    return catalog.find(name);
  }

  String text(Span span) {
    return span.of(text);
  }

  Column column(String name, DataType type) {
    return new Column(columns++, name, type);
  }

  /** A new column that holds the value, added to the assignments. */
  Column assign(List<Plan.Assignment> assignments, String name, Scalar value, Span span) {
    Column column = column(name, Types.of(value, dialect));
    assignments.add(new Plan.Assignment(column, value, span));
    return column;
  }

  /** Notes a gap, and gives the value that stands for it. */
  Scalar gap(Code kind, String message, Span span, Scalar... dependencies) {
    return gap(Diagnostic.gap(kind, message, span), dependencies);
  }

  Scalar gap(Diagnostic gap, Scalar... dependencies) {
    gaps.add(gap);
    return new Scalar.Apply(Scalar.Apply.OPAQUE, text(gap.span()), List.of(dependencies));
  }

  /** Notes why the engine will refuse a part, if there is a reason. */
  void refuse(@Nullable String reason, Span span) {
    if (reason != null) {
      gaps.add(Diagnostic.gap(Code.INVALID_SQL, reason, span));
    }
  }

  int gapCount() {
    return gaps.size();
  }

  /** Takes back the refusals among all gaps but the first {@code kept}, after a wrong reading. */
  void forgetRefusals(int kept) {
    gaps.stream()
        .skip(kept)
        .filter(gap -> gap.code() == Code.INVALID_SQL)
        .toList()
        .forEach(gaps::remove);
  }

  Scalar placeholder(Span span, Scalar... dependencies) {
    return gap(Code.UNRENDERED_PART, "this part could not be rendered", span, dependencies);
  }

  /** Rows that are not understood, any column of which depends on all of the input's. */
  Relation opaque(Scalar gap, @Nullable Relation input, Span span) {
    List<Scalar> dependencies = new ArrayList<>(List.of(gap));
    if (input != null) {
      input.columns().forEach(column -> dependencies.add(new Scalar.Ref(column, span)));
    }
    List<Plan.Assignment> assignments = new ArrayList<>();
    Column all =
        assign(
            assignments, Field.STAR, new Scalar.Apply(Scalar.Apply.OPAQUE, "", dependencies), span);
    Plan plan =
        new Plan.Opaque(input == null ? List.of() : List.of(input.plan()), assignments, text(span));
    return new Relation(plan, List.of(Field.rest(all, Field.Rest.INSIDE, span)));
  }

  static Plan compute(Plan input, List<Plan.Assignment> assignments) {
    return assignments.isEmpty() ? input : new Plan.Project(input, assignments);
  }
}

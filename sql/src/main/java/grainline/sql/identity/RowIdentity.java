package grainline.sql.identity;

import grainline.sql.identity.Value.Kind;
import grainline.sql.lineage.ColumnUse;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Table;
import grainline.sql.text.Placeholder;
import grainline.sql.text.TimeUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the rows of one table stand for, as its readers and people are told. */
public final class RowIdentity {
  private static final int MAX_DETERMINANTS = 40;
  private static final int MAX_DEPTH = 40;

  /**
   * One part of a grain.
   *
   * @param name a column's name, or that of the array or table whose elements or rows it is
   * @param unit the period, if it is one
   */
  public record Part(String name, Part.Form form, @Nullable TimeUnit unit) {
    /** Where the part is to be found. */
    public enum Form {
      COLUMN,
      /** A value that the table is built from, and has no column for. */
      HIDDEN,
      ELEMENT,
      ROW
    }
  }

  /**
   * The columns that a surrogate key is computed from. They determine it where it is not NULL.
   *
   * @param accumulated several runs have stored it, which may have computed it in other ways
   */
  public record Inputs(List<String> columns, boolean accumulated) {}

  private final Subject subject;
  private final Map<String, Value> outputs;
  private final Choice.Candidate chosen;
  private final Dependencies dependencies;
  private @Nullable List<Dependencies.Dependency> summary;

  private RowIdentity(
      Subject subject, Map<String, Value> outputs, Rows rows, Dependencies dependencies) {
    this.subject = subject;
    this.outputs = outputs;
    this.dependencies = dependencies;
    for (Constraint constraint : subject.table().constraints()) {
      if (constraint instanceof Constraint.Period period) {
        Value value = outputs.get(period.column());
        if (value != null && (value.unit == null || value.unit.days() < period.unit().days())) {
          value.unit = period.unit();
        }
      }
    }
    outputs.values().forEach(value -> value.accumulated |= subject.accumulates());
    chosen = new Choice(subject, outputs, dependencies).best(rows);
  }

  /** The identity of a table that has no query, or none that is understood. */
  public static RowIdentity of(Subject subject) {
    Map<String, Value> outputs = new LinkedHashMap<>();
    for (Table.Column column : subject.table().columns()) {
      outputs.put(column.name(), Value.column(column.name()));
    }
    List<Value> row = List.of(new Value(Kind.ROW, subject.name()));
    row.getFirst().named = !subject.name().contains(Placeholder.UNKNOWN);
    Dependencies dependencies = new Dependencies();
    addUnlisted(subject, outputs, row, dependencies);
    return new RowIdentity(subject, outputs, new Rows(row), dependencies);
  }

  /** The identity of a query's rows, given that of each table that it reads. */
  public static RowIdentity of(
      Subject subject, BoundQuery query, Function<Table, RowIdentity> upstream) {
    Walker walker = new Walker(query.dialect(), upstream, subject.lookUps());
    Rows rows = walker.rows(query.plan());
    Map<String, Value> outputs = new LinkedHashMap<>();
    for (BoundQuery.Output output : query.outputs()) {
      outputs.putIfAbsent(output.name(), walker.expressions.of(output.column()));
    }
    List.copyOf(outputs.entrySet())
        .reversed()
        .forEach(output -> output.getValue().name = output.getKey());
    if (!query.rests().isEmpty()) {
      // A star over a table whose columns are not listed passes its key on.
      rows.key().stream()
          .filter(part -> part.is(Kind.COLUMN) && !outputs.containsValue(part))
          .forEach(part -> outputs.putIfAbsent(part.name, part));
    }
    addUnlisted(subject, outputs, rows.key(), walker.dependencies);
    return new RowIdentity(
        subject,
        outputs,
        walker.visibleKey(rows, List.copyOf(outputs.values())),
        walker.dependencies);
  }

  private static void addUnlisted(
      Subject subject, Map<String, Value> outputs, List<Value> key, Dependencies dependencies) {
    List<String> names = new ArrayList<>();
    subject.table().columns().forEach(column -> names.add(column.name()));
    if (subject.table().open()) {
      subject.keys().forEach(known -> names.addAll(known.columns()));
      names.addAll(subject.uniqueKey());
      names.addAll(subject.columnsInUse());
    }
    names.forEach(name -> outputs.computeIfAbsent(name, Value::column));
    dependencies.add(key, List.copyOf(outputs.values()));
  }

  /** What one row stands for: things first, then categories, then times. */
  public List<Part> parts() {
    return chosen.rows().key().stream()
        .sorted(Comparator.comparingInt(RowIdentity::place))
        .map(this::part)
        .distinct()
        .toList();
  }

  private static int place(Value value) {
    return switch (Role.of(value)) {
      case ENTITY -> 0;
      case UNNAMED -> value.is(Kind.ROW) ? 0 : 1;
      case CATEGORY, DESCRIPTION, TECHNICAL -> 1;
      case PERIOD, MOMENT -> 2;
    };
  }

  private Part part(Value value) {
    String column = column(value);
    Part.Form form =
        switch (value.kind) {
          case ROW -> Part.Form.ROW;
          case ELEMENT -> Part.Form.ELEMENT;
          default -> column == null ? Part.Form.HIDDEN : Part.Form.COLUMN;
        };
    if (form == Part.Form.HIDDEN && Role.isGeneric(value.name) && !value.table.isEmpty()) {
      return new Part(value.table, Part.Form.ROW, null);
    }
    return new Part(column == null ? value.name : column, form, value.period());
  }

  private @Nullable String column(Value value) {
    return outputs.entrySet().stream()
        .filter(output -> output.getValue().equals(value))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(null);
  }

  /** Whether the parts say more than that a row is a row of this table, or of one with no name. */
  public boolean isTelling() {
    return chosen.rows().key().stream()
        .noneMatch(part -> part.is(Kind.ROW) && (!part.named || part.name.equals(subject.name())));
  }

  /** The known key from which the parts follow, or nothing if they are only presumed. */
  public Optional<List<String>> basis() {
    return Optional.ofNullable(chosen.basis()).map(Subject.Key::columns);
  }

  public List<Premise> premises() {
    return List.copyOf(chosen.rows().premises());
  }

  /** The longest period in which a column has one value, or null. */
  public @Nullable TimeUnit period(String column) {
    Value value = outputs.get(column);
    return value == null ? null : value.period();
  }

  /** The other columns that a column is a hash or a concatenation of, here or upstream. */
  public Optional<Inputs> inputs(String column) {
    Value value = outputs.get(column);
    if (value == null || !value.isSurrogate()) {
      return Optional.empty();
    }
    List<Value> parts = Surrogates.parts(value, outputs::containsValue);
    List<String> columns = parts.stream().map(this::column).filter(Objects::nonNull).toList();
    return columns.size() == parts.size() && Surrogates.follows(value, parts)
        ? Optional.of(new Inputs(columns, Surrogates.isAccumulated(value, parts)))
        : Optional.empty();
  }

  /** Gives a reader its own copy of the values, and of the dependencies among them. */
  Rows read(Plan.Scan scan, Expressions expressions, Dependencies into) {
    Copier copier = new Copier(expressions, into);
    List<Value> columns = new ArrayList<>();
    for (Column column : scan.columns()) {
      Value own = outputs.get(column.name());
      Value copy = own == null ? expressions.define(column) : copier.copy(own, 0);
      expressions.bind(column, copy);
      copy.table = subject.name();
      columns.add(copy);
    }
    List<Value> key = copier.copy(chosen.rows().key());
    if (key.size() == 1 && key.getFirst().is(Kind.ROW) && key.getFirst().named) {
      key.getFirst().name = subject.name();
    }
    into.addKey(key, columns);
    columns.stream()
        .filter(column -> column.name.equals(ColumnUse.ALL_COLUMNS))
        .forEach(star -> star.over = key);
    for (Dependencies.Dependency known : summary()) {
      into.addKey(copier.copy(known.from()), copier.copy(known.to()));
    }
    Rows rows = new Rows(key);
    Set<Premise> premises = chosen.rows().premises();
    return premises.stream().allMatch(premise -> premise.kind() == Premise.Kind.NAME)
        ? rows.presuming(premises)
        : rows.presuming(Premise.Kind.UPSTREAM, subject.name());
  }

  /** The dependencies among the outputs and the key that a reader's grouping or join may need. */
  private List<Dependencies.Dependency> summary() {
    if (summary != null) {
      return summary;
    }
    Set<Value> kept = new LinkedHashSet<>(outputs.values());
    kept.addAll(chosen.rows().key());
    List<Dependencies.Dependency> found = new ArrayList<>();
    for (Subject.Key key : subject.keys()) {
      if (outputs.keySet().containsAll(key.columns()) && key.columns().size() <= Narrowing.WIDE) {
        found.add(
            new Dependencies.Dependency(
                key.columns().stream().map(outputs::get).filter(Objects::nonNull).toList(),
                chosen.rows().key()));
      }
    }
    Set<List<Value>> determinants = new LinkedHashSet<>(List.of(List.of()));
    kept.stream()
        .filter(
            value -> Role.of(value) == Role.TECHNICAL || Role.of(value).compareTo(Role.PERIOD) <= 0)
        .forEach(value -> determinants.add(List.of(value)));
    dependencies.keys().stream().filter(kept::containsAll).forEach(determinants::add);
    Set<Value> constants = dependencies.closure(List.of());
    for (List<Value> from : determinants) {
      Set<Value> closure = dependencies.closure(from);
      List<Value> to =
          kept.stream()
              .filter(value -> closure.contains(value) && !from.contains(value))
              .filter(value -> from.isEmpty() ? !variesByRun(value) : !constants.contains(value))
              .toList();
      if (!to.isEmpty() && found.size() < MAX_DETERMINANTS) {
        found.add(new Dependencies.Dependency(from, to));
      }
    }
    summary = found;
    return found;
  }

  private boolean variesByRun(Value value) {
    return subject.accumulates() && value.literal == null;
  }

  /** Copies values with the formulas that a reader can use: those of keys, periods and flags. */
  private static final class Copier {
    private final Map<Value, Value> copies = new HashMap<>();
    private final Expressions expressions;
    private final Dependencies dependencies;

    Copier(Expressions expressions, Dependencies dependencies) {
      this.expressions = expressions;
      this.dependencies = dependencies;
    }

    List<Value> copy(List<Value> values) {
      return values.stream().map(value -> copy(value, 0)).toList();
    }

    Value copy(Value value, int depth) {
      Value known = value.is(Kind.CONSTANT) ? value : copies.get(value);
      if (known != null) {
        return known;
      }
      boolean keepsFormula = depth < MAX_DEPTH && isUseful(value);
      boolean plain = !keepsFormula && !value.is(Kind.ROW) && !value.is(Kind.ELEMENT);
      Value copy = expressions.add(new Value(plain ? Kind.COLUMN : value.kind, value.name));
      copies.put(value, copy);
      copy.named = value.named;
      copy.table = value.table;
      copy.hashed = value.isHash() && (value.hashed || !keepsFormula);
      copy.unit = value.period();
      copy.oneDayOf = value.oneDayOf;
      copy.literal = value.literal;
      copy.paddings = value.paddings;
      copy.inexact = value.inexact;
      copy.sparse = value.sparse;
      copy.accumulated = value.accumulated;
      if (keepsFormula) {
        copy.operator = value.operator;
        copy.arguments = value.arguments.stream().map(each -> copy(each, depth + 1)).toList();
        copy.partition = value.partition.stream().map(each -> copy(each, depth + 1)).toList();
        copy.order = value.order.stream().map(each -> copy(each, depth + 1)).toList();
        copy.over = value.over.stream().map(each -> copy(each, depth + 1)).toList();
        if (!copy.is(Kind.WINDOW)) {
          dependencies.add(copy.inputs(), List.of(copy));
        }
        if (copy.is(Kind.PACKED)) {
          dependencies.add(List.of(copy), copy.inputs());
        }
      }
      return copy;
    }

    private static boolean isUseful(Value value) {
      return switch (value.kind) {
        case PACKED, TRUNCATED, DAY_OF_MONTH -> !value.arguments.isEmpty();
        case WINDOW -> value.operator.matches("row_number|(dense_)?rank");
        case COMPUTED ->
            value.operator.matches("=|case|iff|if")
                && value.arguments.size() <= 3
                && value.arguments.stream()
                    .anyMatch(each -> !each.is(Kind.PACKED) && isUseful(each));
        default -> false;
      };
    }
  }
}

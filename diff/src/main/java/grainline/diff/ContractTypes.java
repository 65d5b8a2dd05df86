package grainline.diff;

import grainline.compiler.Compiled;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.sources.Definition;
import grainline.sql.Analysis;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import grainline.sql.type.DataType;
import grainline.sql.type.DataTypes;
import java.util.ArrayList;
import java.util.List;

/** Columns whose type is not the one that an enforced contract promises. dbt fails such a model. */
final class ContractTypes {
  private ContractTypes() {}

  static List<Diagnostic> faults(Compiled model) {
    Definition definition = model.definition();
    if (!definition.build().governance().contracted() || model.queries().isEmpty()) {
      return List.of();
    }
    List<Diagnostic> faults = new ArrayList<>();
    for (Table.Column given :
        model
            .queries()
            .getFirst()
            .analysis()
            .map(Analysis::result)
            .map(Table::columns)
            .orElse(List.of())) {
      for (Definition.Column promised : definition.columns()) {
        if (promised.name().equals(given.name())
            && differ(
                DataTypes.parse(promised.type(), definition.dialect()),
                given.type(),
                definition.dialect())) {
          faults.add(
              Diagnostic.problem(
                  model.id(),
                  Code.INVALID_SQL,
                  promised.location(),
                  "its contract promises "
                      + promised.name()
                      + " as "
                      + promised.type()
                      + ", and its SQL gives "
                      + given.type().name(),
                  "cast the column, or change its data_type"));
        }
      }
    }
    return faults;
  }

  /** dbt compares the types that the driver reports, and most of those have no size. */
  private static boolean differ(DataType promised, DataType given, Dialect dialect) {
    if (!isPlain(promised) || !isPlain(given)) {
      return false;
    }
    if (promised.getClass() != given.getClass()) {
      return dialect != Dialect.ANSI || !promised.isNumber() || !given.isNumber();
    }
    return dialect != Dialect.ANSI
        && switch (promised) {
          case DataType.Int a when given instanceof DataType.Int b ->
              a.bits() != DataType.UNSIZED
                  && b.bits() != DataType.UNSIZED
                  && (dialect == Dialect.DUCKDB
                      ? !a.sameAs(b)
                      : (a.bits() == 64) != (b.bits() == 64));
          case DataType.Floating a when given instanceof DataType.Floating b ->
              dialect == Dialect.DUCKDB
                  && a.bits() != DataType.UNSIZED
                  && b.bits() != DataType.UNSIZED
                  && a.bits() != b.bits();
          case DataType.Decimal a when given instanceof DataType.Decimal b ->
              dialect == Dialect.DUCKDB
                  && a.precision() != DataType.UNSIZED
                  && b.precision() != DataType.UNSIZED
                  && !a.sameAs(b);
          // An account of Snowflake chooses what a bare TIMESTAMP is.
          case DataType.Timestamp a when given instanceof DataType.Timestamp b ->
              dialect != Dialect.SNOWFLAKE && a.zone() != b.zone();
          default -> false;
        };
  }

  private static boolean isPlain(DataType type) {
    return switch (type) {
      case DataType.Unknown unknown -> false;
      case DataType.Other other -> false;
      case DataType.Timestamp stamp -> stamp.zone() != DataType.Zone.UNKNOWN;
      // A contract may list an array of structs as a RECORD.
      case DataType.Struct struct -> !struct.fields().isEmpty();
      default -> true;
    };
  }
}

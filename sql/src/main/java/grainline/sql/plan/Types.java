package grainline.sql.plan;

import grainline.sql.function.Functions;
import grainline.sql.function.SqlFunction;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.text.Dialect;
import grainline.sql.type.DataType;
import grainline.sql.type.DataTypes;
import java.util.ArrayList;
import java.util.List;

/** Gives a call its type, from the table of functions and the types of its arguments. */
public final class Types {
  private Types() {}

  /** The type of a function or operator that is not a cast. */
  public static DataType of(String name, String detail, List<Scalar> arguments, Dialect dialect) {
    DataType first = arguments.isEmpty() ? DataTypes.UNKNOWN : arguments.getFirst().type();
    if (name.equals("field")) {
      return first.field(detail);
    }
    if (name.equals("struct")) {
      return struct(detail, arguments, dialect);
    }
    SqlFunction function = Functions.of(name, dialect);
    return switch (function.rule()) {
      case FIXED -> function.fixedType();
      case FIRST -> first;
      case COMMON -> common(arguments);
      case ARRAY_OF_FIRST -> first.isKnown() ? DataTypes.array(first, dialect) : first;
      case ELEMENT -> first.element();
      default -> DataTypes.UNKNOWN;
    };
  }

  /** The type that all the values share, NULLs aside. */
  public static DataType common(List<Scalar> values) {
    DataType shared = null;
    for (Scalar value : values) {
      if (!value.equals(Scalar.NULL)) {
        if (shared != null && !shared.name().equals(value.type().name())) {
          return DataTypes.UNKNOWN;
        }
        shared = value.type();
      }
    }
    return shared == null ? DataTypes.UNKNOWN : shared;
  }

  private static DataType struct(String detail, List<Scalar> values, Dialect dialect) {
    String[] names = detail.split(Apply.SEPARATOR, -1);
    List<DataType.Field> fields = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      if (i >= names.length
          || names[i].isEmpty()
          || !names[i].chars().allMatch(Character::isJavaIdentifierPart)) {
        return DataTypes.UNKNOWN;
      }
      fields.add(new DataType.Field(names[i], values.get(i).type()));
    }
    return DataTypes.struct(fields, dialect);
  }
}

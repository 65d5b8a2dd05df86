package grainline.sql.identity;

import grainline.sql.function.Functions;
import grainline.sql.function.SqlFunction.Trait;
import grainline.sql.grain.ColumnWords;
import grainline.sql.plan.Scalar;
import grainline.sql.text.Dialect;
import grainline.sql.text.TimeUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value that each row has. Copies of a column share one, and each use of a CTE has its own. */
final class Value {
  /** What it is, as far as that matters to a row's identity. */
  enum Kind {
    COLUMN,
    COMPUTED,
    CONSTANT,
    /** Its arguments, hashed, joined or converted. */
    PACKED,
    /** Its argument, cut down to its unit. */
    TRUNCATED,
    DAY_OF_MONTH,
    /** The same throughout one run, as {@code current_date} is. */
    RUN_TIME,
    /** A window function. */
    WINDOW,
    /** An element of an array. */
    ELEMENT,
    /** A row of the table that it is named after, which no known column identifies. */
    ROW
  }

  final Kind kind;
  String name;

  /** The table that it was last read from, or "". */
  String table = "";

  /** It is chosen from among surrogate keys, as by COALESCE or MAX, and cannot be opened. */
  boolean hashed;

  /** Whether an arm of a union leaves it NULL. */
  boolean sparse;

  /** A column has had its name. */
  boolean named;

  String operator = "";
  List<Value> arguments = List.of();
  Scalar.@Nullable Constant literal;
  List<Value> partition = List.of();
  List<Value> order = List.of();

  /** For a window function, the key of the rows that it ran over; for a star, that of its table. */
  List<Value> over = List.of();

  /** It has one distinct value at most in each such period. */
  @Nullable TimeUnit unit;

  /** All of its values fall on one day of each such period. */
  @Nullable TimeUnit oneDayOf;

  /** The join that made it a part of a key, while it is open whether that finds several rows. */
  @Nullable String doubtfulJoin;

  /** How many outer joins may have made it NULL. */
  int paddings;

  /** It is packed from its arguments in a way that may differ from row to row. */
  boolean inexact;

  /** It was stored by several runs, each of which may have packed it otherwise. */
  boolean accumulated;

  /** For a value that this query packs, the key of the rows at that point. */
  @Nullable List<Value> packedPer;

  /** The last name whose role was asked for. Sorting a wide query's values asks again and again. */
  private String judgedName = "";

  private @Nullable Role judgedRole;

  Value(Kind kind, String name) {
    this.kind = kind;
    this.name = name;
  }

  static Value column(String name) {
    Value value = new Value(Kind.COLUMN, name);
    value.named = true;
    return value;
  }

  Role roleOfName() {
    if (judgedRole == null || !judgedName.equals(name)) {
      judgedName = name;
      judgedRole = Role.ofName(name);
    }
    return judgedRole;
  }

  boolean is(Kind wanted) {
    return kind == wanted;
  }

  /** Its arguments that are not literals. */
  List<Value> inputs() {
    return arguments.stream().filter(argument -> !argument.is(Kind.CONSTANT)).toList();
  }

  /** Whether it is packed from values that are known. A union's arms may each have their own. */
  boolean isPacked() {
    return is(Kind.PACKED) && !inputs().isEmpty();
  }

  /** Whether it is a hash, or is put together from several values. */
  boolean isSurrogate() {
    List<Value> inputs = inputs();
    return isPacked()
        && (inputs.size() > 1
            || Functions.of(operator, Dialect.ANSI).is(Trait.HASH)
            || (inputs.size() == 1 && inputs.getFirst().isSurrogate()));
  }

  boolean isHash() {
    return hashed || isSurrogate();
  }

  /** The value whose day this is, or this one. */
  Value moment() {
    boolean sameDay =
        is(Kind.TRUNCATED) ? operator.equals(Expressions.DAY) : operator.equals("cast");
    return sameDay && arguments.size() == 1 ? arguments.getFirst().moment() : this;
  }

  /** The longest period in which it has one value. Dates that are all first days are months. */
  @Nullable TimeUnit period() {
    TimeUnit picked = moment().oneDayOf;
    return unit == TimeUnit.DAY && picked != null ? picked : unit;
  }

  boolean isTime() {
    return unit != null || ColumnWords.isTime(name);
  }
}

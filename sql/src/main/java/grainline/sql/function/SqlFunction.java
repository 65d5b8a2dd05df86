package grainline.sql.function;

import grainline.sql.type.DataType;
import java.util.Set;

/**
 * What is known about a function or operator in one dialect. A trait that is absent is not claimed.
 *
 * @param canonical the one name of all its synonyms
 * @param fixedType its result's type if the rule is {@link ResultRule#FIXED}, else unknown
 */
public record SqlFunction(
    String name, String canonical, ResultRule rule, DataType fixedType, Set<Trait> traits) {
  /** A property of a function. The table spells each in lower case. */
  public enum Trait {
    /** It gives one value for a group of rows, and may be given a window. */
    AGGREGATE,
    /** Some engines have a function of one row by this aggregate's name. */
    AMBIGUOUS,
    /** It needs a window. */
    WINDOW,
    /** It gives rows, also when it stands in a select list. */
    SET_RETURNING,
    /** It gives NULL if any argument is NULL. */
    STRICT,
    /** It gives NULL only if some argument is NULL. */
    TOTAL,
    /** It never gives NULL. */
    NEVER_NULL,
    /** An aggregate that ignores the rows in which its argument is NULL. */
    SKIPS_NULLS,
    /** Equal arguments may give different values within one statement. */
    VOLATILE,
    /** It gives one value throughout a statement, and may give another in the next. */
    STABLE,
    /** Different values of its only argument give different results. */
    INJECTIVE,
    /** It is injective unless two hashes collide. */
    HASH,
    /** The order of its arguments means nothing. */
    COMMUTATIVE,
    /** An aggregate whose value stays the same when a row is repeated. */
    IGNORES_DUPLICATES,
    /** An aggregate that is known to change when a row is repeated. */
    COUNTS_DUPLICATES,
    /**
     * An aggregate that picks a row, or builds a set or a sketch, and so is used over repeated
     * rows.
     */
    TOLERATES_DUPLICATES,
    /** An aggregate that gives a central value, and so keeps one that every row has. */
    AVERAGES,
    /** An aggregate that gives one of its argument's values. */
    PICKS,
    /** A window function that numbers rows from 1. */
    RANKS,
    /** It takes and gives numbers or times, and never a list or a text. */
    NUMERIC,
    /** It cuts a date or a timestamp down to a unit. */
    TRUNCATES,
    /** It writes its only argument in another alphabet, and loses nothing. */
    ENCODES,
    /** It puts its arguments together as one text. */
    JOINS_TEXT,
    /** With no arguments, it gives a random UUID. */
    UUID,
    /** An aggregate whose value does not follow the order in which rows arrive. */
    IGNORES_ORDER,
    /** It builds an object from keys and values in turn. */
    BUILDS_OBJECT,
    /** Its further arguments are keys or positions, by which it reads a part of its first. */
    READS_KEYS,
    /** Its second argument is a JSON path, by which it reads a part of its first. */
    READS_PATH,
    /**
     * It picks, collects or converts values of its first argument, and leaves each field as it is.
     */
    KEEPS_FIELDS,
    /** The engine refuses text that is not a literal as its first argument. */
    REFUSES_TEXT,
    /** The engine refuses a boolean as its first argument. */
    REFUSES_BOOLEAN,
    /** The engine refuses a date or a timestamp as its first argument. */
    REFUSES_DATE,
    /** The engine refuses a number as its first argument. */
    REFUSES_NUMBER,
    /** The engine refuses a number, or text that is not a literal, as its second argument. */
    NEEDS_TIME_SECOND
  }

  /**
   * How the type of a call follows from its arguments. The table spells each after an {@code @}.
   */
  public enum ResultRule {
    UNKNOWN,
    FIXED,
    /** The type of the first argument. */
    FIRST,
    /** The least or greatest of the first argument's values. */
    EXTREME,
    /** The type that all the arguments are converted to. */
    COMMON,
    /** That of the first argument and of a third, which is its default. */
    OFFSET,
    /** An array of the first argument's type. */
    ARRAY_OF_FIRST,
    /** An array of the arguments' common type. */
    ARRAY_OF_COMMON,
    /** An element of the first argument. */
    ELEMENT,
    /** Text, if the first argument is text. Many such functions also take bytes or lists. */
    TEXT_OF_TEXT,
    /** The first argument's, if that is a number. */
    NUMBER,
    /** A number of the first argument's kind, whose scale may differ. */
    ROUNDED,
    CASE,
    SUM,
    AVERAGE,
    ARITHMETIC,
    CONCATENATION,
    /** The first argument's, if that is a timestamp, or a date and the function is one of dates. */
    MOMENT,
    /** A date or timestamp cut down to a unit. */
    TRUNCATED,
    /** A date or timestamp moved by some units. */
    SHIFTED
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }
}

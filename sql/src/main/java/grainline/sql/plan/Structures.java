package grainline.sql.plan;

import grainline.sql.function.Functions;
import grainline.sql.function.SqlFunction;
import grainline.sql.function.SqlFunction.Trait;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalar.Constant;
import grainline.sql.text.Dialect;
import grainline.sql.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Recognizes the calls that build, pass on and take apart structs and JSON objects. */
public final class Structures {
  private static final Pattern STEP =
      Pattern.compile("\\G(?:(?:^|\\.)(?:(\\w+)|\"([^\"\\\\]+)\")|\\[(?:\\d+|'([^'\\\\]+)')])");

  private Structures() {}

  /** A field that a call gives its result. Its name is its spelling in lower case. */
  public record Member(String name, String spelling, Scalar value) {}

  /** A call that has {@link #members}, with others in their place. Its type is left as it was. */
  public static Apply withMembers(Apply call, List<Member> members) {
    if (!call.is("struct")) {
      return call.withArguments(
          members.stream()
              .flatMap(member -> Stream.of(Constant.of(member.spelling()), member.value()))
              .toList());
    }
    String names = members.stream().map(Member::name).collect(Collectors.joining(Apply.SEPARATOR));
    return new Apply("struct", names, members.stream().map(Member::value).toList(), "", call.type())
        .spelled(
            members.stream().map(Member::spelling).collect(Collectors.joining(Apply.SEPARATOR)));
  }

  /** The fields that a call builds its result from, or null if it does not name them all. */
  public static @Nullable List<Member> members(Apply call, Dialect dialect) {
    List<Member> members = new ArrayList<>();
    if (call.is("struct")) {
      List<String> names = call.fieldNames();
      List<String> spellings =
          call.spelling().isEmpty() ? names : List.of(call.spelling().split(Apply.SEPARATOR, -1));
      if (names.size() != call.arguments().size() || spellings.size() != names.size()) {
        return null;
      }
      for (int i = 0; i < names.size(); i++) {
        if (names.get(i).equals("*") || names.get(i).startsWith("_col_")) {
          return null;
        }
        members.add(
            new Member(names.get(i).toLowerCase(Locale.ROOT), spellings.get(i), call.argument(i)));
      }
      return members;
    }
    if (!Functions.of(call.name(), dialect).is(Trait.BUILDS_OBJECT)
        || call.arguments().size() % 2 != 0) {
      return null;
    }
    for (int i = 0; i < call.arguments().size(); i += 2) {
      String key = text(call.argument(i));
      // PostgreSQL also takes a literal array of keys.
      if (key == null || key.startsWith("{")) {
        return null;
      }
      members.add(new Member(key.toLowerCase(Locale.ROOT), key, call.argument(i + 1)));
    }
    return members;
  }

  /**
   * The path of fields that a call reads from its first argument, or null if it does something
   * else. The path is empty for a call that gives an element, or the same value in another form.
   */
  public static @Nullable List<String> path(Apply call, Dialect dialect) {
    if (call.arguments().isEmpty()) {
      return null;
    }
    DataType owner = call.argument(0).type();
    List<Scalar> rest = call.arguments().subList(1, call.arguments().size());
    SqlFunction function = Functions.of(call.name(), dialect);
    if (call.is("field")) {
      return call.detail().isEmpty() || Character.isDigit(call.detail().charAt(0))
          ? null
          : List.of(call.detail().toLowerCase(Locale.ROOT));
    } else if (call.isCast()) {
      // A cast to a struct takes fields by position.
      return call.type() instanceof DataType.Json ? List.of() : null;
    } else if (function.is(Trait.KEEPS_FIELDS)) {
      boolean single =
          rest.isEmpty()
              && !(owner instanceof DataType.Map)
              && !(function.is(Trait.SET_RETURNING)
                  && (owner instanceof DataType.Struct
                      || !(call.detail().isEmpty() || call.detail().equals("#0"))));
      return single ? List.of() : null;
    } else if (function.is(Trait.READS_KEYS) || function.is(Trait.READS_PATH)) {
      String text = rest.size() == 1 ? text(rest.getFirst()) : null;
      boolean asPath =
          function.is(Trait.READS_PATH)
              && (!function.is(Trait.READS_KEYS) || (text != null && text.startsWith("$")));
      return !asPath ? keys(rest, owner) : text == null ? null : steps(text);
    }
    return null;
  }

  private static @Nullable List<String> keys(List<Scalar> keys, DataType owner) {
    List<String> path = new ArrayList<>();
    for (Scalar key : keys) {
      String text = text(key);
      // A text of digits may be a position, and one with a slash a JSON pointer.
      if (text != null && text.matches("[\\p{L}_][\\p{L}\\d_ -]*")) {
        path.add(text.toLowerCase(Locale.ROOT));
      } else if (!(key instanceof Constant || isPosition(key))
          || text != null
          || owner instanceof DataType.Struct
          || owner instanceof DataType.Map) {
        return null;
      }
    }
    return path;
  }

  private static boolean isPosition(Scalar key) {
    return key instanceof Apply call
        && call.name().matches("(safe_)?(offset|ordinal)")
        && call.arguments().stream().allMatch(Constant.class::isInstance);
  }

  private static @Nullable List<String> steps(String written) {
    String text = written.startsWith("$") ? written.substring(1) : written;
    List<String> path = new ArrayList<>();
    Matcher step = STEP.matcher(text);
    int end = 0;
    while (step.find()) {
      for (int group = 1; group <= 3; group++) {
        if (step.group(group) != null) {
          path.add(step.group(group).toLowerCase(Locale.ROOT));
        }
      }
      end = step.end();
    }
    return end == text.length()
            && path.stream().noneMatch(name -> Character.isDigit(name.charAt(0)))
        ? path
        : null;
  }

  /** The array whose elements a column of Snowflake's FLATTEN holds, or null. */
  public static @Nullable Scalar flattened(String function, List<Scalar> arguments) {
    List<Scalar> inputs =
        arguments.stream()
            .filter(
                argument ->
                    !(argument instanceof Apply named
                        && named.is("=>")
                        && named.detail().equals("outer")
                        && named.argument(0) instanceof Constant))
            .toList();
    if (!function.equals("flatten") || inputs.size() != 1) {
      return null;
    }
    Scalar input =
        inputs.getFirst() instanceof Apply named && named.is("=>")
            ? named.argument(0)
            : inputs.getFirst();
    return input.type() instanceof DataType.Array ? input : null;
  }

  /** Whether the fields of values that are given one type are sure to be matched by their names. */
  public static boolean matchByName(List<Scalar> values, Dialect dialect) {
    if (values.size() < 2 || dialect == Dialect.SNOWFLAKE || dialect == Dialect.REDSHIFT) {
      return true;
    }
    String shared = null;
    for (Scalar value : values) {
      if (!(value instanceof Constant)) {
        String layout = layout(value.type());
        if (layout == null || (shared != null && !shared.equals(layout))) {
          return false;
        }
        shared = layout;
      }
    }
    return true;
  }

  private static @Nullable String layout(DataType type) {
    if (type instanceof DataType.Array array) {
      return layout(array.element());
    }
    if (type.fields().isEmpty()) {
      return type.isKnown() && !(type instanceof DataType.Struct) ? "" : null;
    }
    StringBuilder layout = new StringBuilder("(");
    for (DataType.Field field : type.fields()) {

      layout.append(field.name()).append(' ').append(layout(field.type())).append(',');
    }
    return layout.append(')').toString();
  }

  private static @Nullable String text(Scalar value) {
    return value instanceof Constant constant ? constant.text() : null;
  }
}

package grainline.sql.identity;

import grainline.sql.grain.ColumnWords;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What a value's name and formula say of its place in a grain. The most telling come first. */
enum Role {
  ENTITY,
  PERIOD,
  MOMENT,
  CATEGORY,
  DESCRIPTION,
  /** A hash or a row number that is named only for being the key. */
  TECHNICAL,
  /** A row or an element that no column stands for. */
  UNNAMED;

  private static final Pattern GENERIC =
      Pattern.compile(
          "_*((primary|surrogate|unique|row|record|hash|composite|dbt_scd)_?)?"
              + "(id|key|pk|sk|uid|hash)");
  private static final Pattern IDENTIFIER =
      Pattern.compile(".*(id|_ids?_.*|_number|_no|_code)|id_.*");
  private static final Pattern NO_IDENTIFIER = Pattern.compile("(.*_)?(is_.*|valid|paid|void)");
  private static final Pattern VERSION_START =
      Pattern.compile(".*(valid_from|effective_(date|from|at|start.*)|valid_start.*)");
  private static final Pattern VERSION_END =
      Pattern.compile(".*(valid_to|valid_until|effective_(to|until|end.*)|valid_end.*)");

  static Role of(Value value) {
    if (value.is(Value.Kind.ROW) || value.is(Value.Kind.ELEMENT)) {
      return UNNAMED;
    }
    if ((value.isHash() && isGeneric(value.name)) || value.operator.equals("row_number")) {
      return TECHNICAL;
    }
    Role named = value.unit != null ? PERIOD : value.roleOfName();
    return named == CATEGORY && value.is(Value.Kind.WINDOW) ? DESCRIPTION : named;
  }

  /** What a name alone says. */
  static Role ofName(String written) {
    String name = written.toLowerCase(Locale.ROOT);
    if (ColumnWords.isPeriod(name) || name.startsWith("date_")) {
      return PERIOD;
    }
    if (ColumnWords.isIdentifier(name)
        || (IDENTIFIER.matcher(name).matches() && !NO_IDENTIFIER.matcher(name).matches())) {
      return ENTITY;
    }
    if (ColumnWords.isTime(name) || VERSION_START.matcher(written).matches()) {
      return MOMENT;
    }
    return ColumnWords.isDescriptive(name) ? DESCRIPTION : CATEGORY;
  }

  /** Such as {@code primary_key}: a name that does not say what it identifies. */
  static boolean isGeneric(String name) {
    return GENERIC.matcher(name.toLowerCase(Locale.ROOT)).matches();
  }

  /** Whether a column is named as the key of a table, as {@code order_id} is of {@code orders}. */
  static boolean namesKeyOf(String column, String table) {
    int end = column.lastIndexOf('_');
    if (end <= 0 || !ColumnWords.isIdentifier(column)) {
      return false;
    }
    String thing =
        column
            .substring(0, end)
            .toLowerCase(Locale.ROOT)
            .replace("_", "")
            .replaceFirst("^(dim|fct|fact)", "");
    List<String> words = List.of(table.toLowerCase(Locale.ROOT).split("[_.]", -1));
    List<String> forms = List.of(thing, thing + "s", thing + "es", thing.replaceFirst("y$", "ies"));
    return !thing.isEmpty()
        && IntStream.range(0, words.size())
            .anyMatch(first -> forms.contains(String.join("", words.subList(first, words.size()))));
  }

  static boolean startsVersion(Value value) {
    return VERSION_START.matcher(value.name).matches();
  }

  static boolean endsVersion(Value value) {
    return VERSION_END.matcher(value.name).matches();
  }

  static boolean marksCurrentVersion(Value value) {
    return value.name.matches("_?(is_)?(current|latest)(_record|_version|_row|_flag)?");
  }
}

package grainline.workspace.warehouse;

import grainline.sql.Analysis;
import grainline.sql.SqlAnalyzer;
import grainline.sql.lineage.ColumnUse;
import grainline.sql.lineage.Lineage;
import grainline.sql.lineage.UseKind;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import grainline.sql.text.SqlException;
import grainline.sql.text.TableName;
import grainline.sql.type.DataTypes;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.history.History;
import grainline.warehouse.profile.ColumnKind;
import grainline.warehouse.profile.ColumnProfile;
import grainline.warehouse.profile.Personal;
import grainline.warehouse.query.Guard;
import grainline.warehouse.query.Rows;
import grainline.workspace.index.PersonalColumns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hides the columns of a query's result that come from personal data, and such data in others. */
public final class Masking {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\d_]+");

  /** What can take a field out of JSON that is stored as text. */
  private static final Pattern READS_JSON = Pattern.compile("(?i)->|json|'\\$");

  private static final Pattern COUNT =
      Pattern.compile("(?i)count\\s*\\((distinct\\s+)?[\\w.\"`]+\\)(\\s+(as\\s+)?[\\w\"`]+)?");

  private static final String FIELD =
      "[\\w\"`]++(?:\\s*+(?:[.:][\\w\"`]++|(?:->>?|#>>?)\\s*+(?:'[^']*+'|\\d++)|\\[(?:'[^']*+'|\\d++)]))*+";

  /** A select item that takes a field or an item out whole, so that an email in it is still one. */
  private static final Pattern WHOLE_FIELD =
      Pattern.compile(
          "(?i)(?:(?:unnest|json_extract(?:_string|_scalar|_path_text)?|json_value|get_json_object)?\\s*+\\("
              + FIELD
              + "(?:\\s*+,\\s*+'[^']*+')*+\\)|"
              + FIELD
              + ")(?:::(?:text|varchar|string|json))?(?:\\s+(?:as\\s+)?[\\w\"`]+)?");

  private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\d([ T][\\d:.+Z-]+)?");
  private static final Pattern PIVOT = Pattern.compile("(?i)\\bpivot");

  private final Guard.Passed query;
  private final Map<String, Set<String>> personal = new HashMap<>();

  /** The columns that may have a personal field inside, by table. */
  private final Map<String, Set<String>> nested = new HashMap<>();

  /** The columns in whose values a profile saw personal data, by table. */
  private final Map<String, Set<String>> quoting = new HashMap<>();

  private final boolean namesField;
  private final @Nullable Lineage lineage;

  public Masking(
      Guard.Passed query,
      Dialect dialect,
      PersonalColumns columns,
      Map<String, History.Kept> profiles) {
    this.query = query;
    Map<TableName, Table> tables = new HashMap<>();
    boolean namesField = namesPersonalField(query);
    boolean readsJson = namesField && READS_JSON.matcher(query.sql()).find();
    for (StoredTable table : query.tables()) {
      TableName name = new TableName(table.relation().parts());
      List<Table.Column> listed =
          table.columns().stream()
              .map(
                  column ->
                      new Table.Column(
                          dialect.normalize(column.name(), true),
                          DataTypes.parse(column.type(), dialect)))
              .toList();
      tables.put(name, new Table(name.toString(), listed, false, List.of()));
      Set<String> marked = columns.of(table);
      History.Kept kept = profiles.get(table.relation().toString());
      for (StoredTable.Column column : table.columns()) {
        String spelled = dialect.normalize(column.name(), true);
        ColumnKind kind = ColumnKind.of(column.type());
        if (kept != null
            && kept.profile()
                .column(column.name())
                .filter(ColumnProfile::quotesPersonal)
                .isPresent()) {
          quoting.computeIfAbsent(name.toString(), id -> new HashSet<>()).add(spelled);
        }
        if (marked.contains(column.name())) {
          personal.computeIfAbsent(name.toString(), id -> new HashSet<>()).add(spelled);
        } else if ((kind == ColumnKind.OTHER && (namesField || hasPersonalField(column)))
            || (kind == ColumnKind.TEXT && readsJson)) {
          nested.computeIfAbsent(name.toString(), id -> new HashSet<>()).add(spelled);
        }
      }
    }
    this.namesField = namesField;
    lineage =
        (personal.isEmpty() && nested.isEmpty() && quoting.isEmpty())
                || tables.size() < query.tables().size()
            ? null
            : trace(query.sql(), dialect, tables);
  }

  /** Whether the query has a personal name that is no column's, as in {@code doc ->> 'phone'}. */
  private static boolean namesPersonalField(Guard.Passed query) {
    return personalWords(query.sql())
        .anyMatch(
            word ->
                query.tables().stream()
                        .noneMatch(
                            table ->
                                table.column(word).isPresent()
                                    || table.relation().name().equalsIgnoreCase(word))
                    || Pattern.compile(
                            "['\"]" + Pattern.quote(word) + "['\"]|[.:]" + Pattern.quote(word))
                        .matcher(query.sql())
                        .find());
  }

  /** Whether a struct's type lists a field with a personal name. */
  private static boolean hasPersonalField(StoredTable.Column column) {
    return personalWords(column.type()).findAny().isPresent();
  }

  private static Stream<String> personalWords(String text) {
    return WORD.matcher(text).results().map(MatchResult::group).filter(Personal::isField);
  }

  /** The lineage, if every part of the query is understood. */
  private static @Nullable Lineage trace(
      String sql, Dialect dialect, Map<TableName, Table> tables) {
    try {
      Analysis analysis =
          SqlAnalyzer.analyze(
              sql, dialect, name -> tables.getOrDefault(name, Table.unknown(name.toString())));
      Lineage lineage = analysis.lineage();
      return analysis.gaps().isEmpty() && !lineage.opaqueColumns() && lineage.openStars().isEmpty()
          ? lineage
          : null;
    } catch (SqlException e) {
      return null;
    }
  }

  /** Whether the engine's message for a failure could quote a personal value. */
  public boolean mayLeakInErrors() {
    return (namesField && !nested.isEmpty())
        || (!(personal.isEmpty() && quoting.isEmpty())
            && (lineage == null
                || Stream.concat(
                        lineage.mentions().stream(),
                        lineage.outputs().stream().flatMap(output -> output.uses().stream()))
                    .anyMatch(use -> isPersonal(use) || isAmong(quoting, use))));
  }

  /**
   * Whether the result's column names could be values too, as under a PIVOT that the data decides.
   */
  public boolean isUntraced() {
    return lineage == null
        && (!personal.isEmpty() || (!quoting.isEmpty() && PIVOT.matcher(query.sql()).find()));
  }

  /** Masks the rows in place, and gives the names of the columns in which it hid anything. */
  public List<String> mask(Rows rows) {
    List<String> masked = new ArrayList<>();
    for (int i = 0; i < rows.columns().size(); i++) {
      boolean whole = isHidden(rows, i);
      boolean reworked = isReworked(rows, i);
      boolean changed = whole;
      for (List<@Nullable Object> row : rows.rows()) {
        Object shown =
            whole || (reworked && isText(row.get(i))) ? Personal.MASK : masked(row.get(i));
        changed |= !Objects.equals(shown, row.get(i));
        row.set(i, shown);
      }
      if (changed) {
        masked.add(Personal.masked(rows.columns().get(i)));
      }
    }
    return masked;
  }

  private static @Nullable Object masked(@Nullable Object cell) {
    if (cell instanceof List<?> items) {
      List<@Nullable Object> masked = new ArrayList<>();
      items.forEach(item -> masked.add(masked(item)));
      return masked;
    }
    return cell instanceof String text ? Personal.masked(text) : cell;
  }

  /**
   * Whether a column is computed from values that have personal data inside. Once that is cut or
   * rewritten, it can no longer be found by its look.
   */
  private boolean isReworked(Rows rows, int position) {
    if (lineage == null || lineage.outputs().size() != rows.columns().size()) {
      return !quoting.isEmpty();
    }
    Lineage.Output output = lineage.outputs().get(position);
    boolean whole = WHOLE_FIELD.matcher(output.span().of(query.sql())).matches();
    return (output.opaque() && !quoting.isEmpty())
        || output.uses().stream()
            .filter(use -> use.kind().isDirect() && use.kind() != UseKind.COPY)
            .filter(use -> isAmong(quoting, use))
            .anyMatch(use -> !whole || !isWithin(use, output));
  }

  private static boolean isWithin(ColumnUse use, Lineage.Output output) {
    return use.span().start() >= output.span().start() && use.span().end() <= output.span().end();
  }

  /** Whether a cell has text from the data: not a time, nor a string that the query itself has. */
  private boolean isText(@Nullable Object cell) {
    return cell instanceof List<?> items
        ? items.stream().anyMatch(this::isText)
        : cell instanceof String text
            && !TIME.matcher(text).matches()
            && !query.sql().contains("'" + text + "'");
  }

  /** Where the lineage does not fit the result, every column may be personal. */
  private boolean isHidden(Rows rows, int position) {
    if (personal.isEmpty() && nested.isEmpty()) {
      return false;
    }
    if (lineage == null || lineage.outputs().size() != rows.columns().size()) {
      return !personal.isEmpty() || namesField || Personal.isName(rows.columns().get(position));
    }
    return reveals(lineage.outputs().get(position), rows, position);
  }

  private boolean reveals(Lineage.Output output, Rows rows, int position) {
    List<ColumnUse> sources =
        output.uses().stream()
            .filter(
                use ->
                    use.kind().isDirect()
                        && (isPersonal(use) || takesField(use, rows.columns().get(position))))
            .toList();
    boolean counts =
        sources.size() == 1
            && COUNT.matcher(output.span().of(query.sql())).matches()
            && isWithin(sources.getFirst(), output)
            && !query.sql().matches("(?is).*\\bunion\\b.*")
            && rows.rows().stream().allMatch(row -> row.get(position) instanceof Number);
    return output.opaque() || (!sources.isEmpty() && !counts);
  }

  /** A field that is taken out has lost the name by which it would be masked inside its column. */
  private boolean takesField(ColumnUse use, String output) {
    return use.kind() != UseKind.COPY
        && (namesField || Personal.isName(output))
        && isAmong(nested, use);
  }

  private boolean isPersonal(ColumnUse use) {
    return isAmong(personal, use);
  }

  private static boolean isAmong(Map<String, Set<String>> tables, ColumnUse use) {
    Set<String> columns = tables.getOrDefault(use.table(), Set.of());
    return use.column().equals(ColumnUse.ALL_COLUMNS)
        ? !columns.isEmpty()
        : columns.contains(use.column());
  }
}

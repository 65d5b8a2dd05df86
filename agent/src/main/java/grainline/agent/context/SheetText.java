package grainline.agent.context;

import grainline.core.Phrases;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Risk;
import grainline.sql.write.Quoting;
import grainline.warehouse.profile.ColumnProfile;
import grainline.warehouse.profile.TableProfile;
import grainline.workspace.search.Standing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Writes a table as DDL, with what the other layers know of it in comments. */
record SheetText(
    Set<Rung> rungs,
    boolean dataValues,
    Set<String> asked,
    SchemaIndex schemaIndex,
    SheetFacts known) {
  /** How much is said. The columns that a question names, and the keys, are kept longest. */
  enum Detail {
    BRIEF(14, 3, 140, 8, 3),
    NAMES(60, 8, 300, 12, 5),
    FULL(150, 150, 700, 30, 8);

    private final int columns;
    private final int comments;
    private final int length;
    private final int values;
    private final int filters;

    Detail(int columns, int comments, int length, int values, int filters) {
      this.filters = filters;
      this.columns = columns;
      this.comments = comments;
      this.length = length;
      this.values = values;
    }
  }

  String write(Sheet sheet, Detail detail) {
    Set<String> keys = new HashSet<>(sheet.key().orElse(List.of()));
    Map<String, Double> worth = new HashMap<>();
    sheet.columns().forEach(column -> worth.put(column.name(), worth(column, keys)));
    List<Sheet.Column> ranked =
        sheet.columns().stream()
            .sorted(Comparator.comparingDouble(column -> -worth.getOrDefault(column.name(), 0.0)))
            .toList();
    Map<String, String> shown = new HashMap<>();
    int comments = 0;
    for (Sheet.Column column : Phrases.first(ranked, detail.columns)) {
      boolean room =
          comments < detail.comments && (detail != Detail.BRIEF || !keys.contains(column.name()));
      String comment = room ? comment(sheet, column, detail) : "";
      comments += comment.isEmpty() ? 0 : 1;
      shown.put(column.name(), comment);
    }
    StringBuilder text = new StringBuilder(heading(sheet, detail));
    text.append(rungs.contains(Rung.DDL) ? "create table " : "")
        .append(sheet.sqlName())
        .append(" (\n ");
    int left = shown.size();
    for (Sheet.Column column : sheet.columns()) {
      String comment = shown.get(column.name());
      if (comment != null) {
        left--;
        if (rungs.contains(Rung.DDL) || !comment.isEmpty()) {
          text.append(comment.isEmpty() || text.charAt(text.length() - 2) == '\n' ? " " : "\n  ");
          text.append(declaration(column))
              .append(left > 0 ? "," : "")
              .append(comment.isEmpty() ? "" : " -- " + comment + "\n ");
        }
      }
    }
    int more = sheet.columns().size() - shown.size();
    return text.toString().stripTrailing()
        + "\n);"
        + (more > 0
            ? " -- and " + Phrases.count(more, "more column")
            : sheet.outline().table().open() && schemaIndex.warehouse().engine() == null
                ? " -- it may have more columns"
                : "")
        + "\n";
  }

  private String declaration(Sheet.Column column) {
    return (Quoting.column(column.name(), schemaIndex.dialect())
            + " "
            + (rungs.contains(Rung.DDL)
                ? Phrases.brief(column.type().toLowerCase(Locale.ROOT), 120)
                : ""))
        .strip();
  }

  private double worth(Sheet.Column column, Set<String> keys) {
    double worth = keys.contains(column.name()) ? 100 : 0;
    for (String stem : column.stems()) {
      worth +=
          asked.contains(stem)
              ? (1 + schemaIndex.ranking.rarity(stem)) * (1 + 1.0 / column.stems().size())
              : 0;
    }
    worth += column.values().stream().anyMatch(this::isAsked) ? 5 : 0;
    worth +=
        column.descriptionStems().stream()
            .filter(asked::contains)
            .mapToDouble(stem -> 0.3 * schemaIndex.ranking.rarity(stem))
            .sum();
    String last = column.stems().isEmpty() ? "" : column.stems().getLast();
    return worth
        + (last.endsWith("id") || last.equals("key")
            ? 1.5
            : last.endsWith("date") || last.equals("name") || column.name().endsWith("_at")
                ? 1
                : 0);
  }

  private boolean isAsked(String value) {
    List<String> stems = Stems.of(value);
    return !stems.isEmpty() && asked.containsAll(stems);
  }

  private String heading(Sheet sheet, Detail detail) {
    List<String> facts = new ArrayList<>();
    if (rungs.contains(Rung.DOCS)) {
      if (sheet.role().isRetired()) {
        facts.add(
            "Avoid it: it is "
                + (sheet.role() == Standing.Role.SANDBOX
                    ? "a sandbox model."
                    : sheet.role().label() + "."));
      }
      facts.add(sentence(Phrases.brief(sheet.description(), detail.length)));
      known.grain(sheet).ifPresent(facts::add);
      known.population(sheet, detail.filters).ifPresent(facts::add);
    }
    TableProfile profile = sheet.profile();
    if (rungs.contains(Rung.METRICS) && profile != null && !profile.sampled()) {
      facts.add(Phrases.count(profile.rows(), "row") + ".");
    }
    facts.remove("");
    return facts.isEmpty() ? "" : "-- " + String.join(" ", facts) + "\n";
  }

  private static String sentence(String text) {
    return text.isEmpty() || ".!?…".indexOf(text.charAt(text.length() - 1)) >= 0
        ? text
        : text + ".";
  }

  private String comment(Sheet sheet, Sheet.Column column, Detail detail) {
    List<String> facts = new ArrayList<>();
    if (rungs.contains(Rung.DOCS)) {
      facts.add(sentence(Phrases.brief(column.description(), detail.length / 2)));
      facts.addAll(known.of(sheet, column));
      List<String> across = known.notAdditiveAcross(sheet, column);
      facts.add(across.isEmpty() ? "" : "Do not sum across " + Phrases.and(across) + ".");
      if (column.type().matches("(?i)(dec|num|double|float|real|u?(big|huge|small)?int).*")
          && !column.name().matches(".*(id|key|number)")) {
        sheet.constraints(Constraint.Repeats.class).stream()
            .filter(
                repeats ->
                    repeats.risk().worseThan(Risk.UNKNOWN)
                        && repeats.columns().contains(column.name()))
            .findFirst()
            .ifPresent(
                repeats ->
                    facts.add(
                        "Do not sum: repeated for each "
                            + Phrases.brief(repeats.reason(), 80)
                            + "."));
      }
    }
    if (rungs.contains(Rung.METRICS)) {
      facts.addAll(observed(sheet, column, detail));
    }
    facts.remove("");
    return String.join(" ", facts);
  }

  private List<String> observed(Sheet sheet, Sheet.Column column, Detail detail) {
    List<String> facts = new ArrayList<>();
    ColumnProfile profile = column.profile();
    TableProfile table = sheet.profile();
    boolean whole = table != null && !table.sampled();
    if (dataValues && !column.values().isEmpty()) {
      List<String> values =
          column.values().stream()
              .sorted(Comparator.comparing(value -> !isAsked(value)))
              .map(value -> Quoting.string(Phrases.brief(value, 60), schemaIndex.dialect()))
              .toList();
      facts.add(
          (profile == null || whole ? "Values: " : "Values in a sample: ")
              + Phrases.some(values, detail.values)
              + ".");
    }
    if (profile != null && table != null && whole) {
      if (dataValues) {
        profile
            .coverage()
            .ifPresent(
                days ->
                    facts.add(
                        "From "
                            + days.first()
                            + " to "
                            + days.last()
                            + (days.partialMonths().isEmpty()
                                ? "."
                                : "; only part of "
                                    + Phrases.and(
                                        days.partialMonths().stream()
                                            .map(Object::toString)
                                            .toList())
                                    + ".")));
      }
      if (profile.nulls() > 0) {
        facts.add(
            profile.nulls() == table.rows()
                ? "Always null."
                : Math.clamp(Math.round(100.0 * profile.nulls() / table.rows()), 1, 99)
                    + "% null.");
      }
    }
    return facts;
  }
}

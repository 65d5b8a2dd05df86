package grainline.tools.describe;

import grainline.core.Phrases;
import grainline.tools.answer.Print;
import grainline.tools.describe.Description.Column;
import grainline.tools.frame.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes a relation's measures and columns, in as much detail as there is room for. */
record ColumnsText(Description subject) {
  private static final int WIDEST_NAME = 36;
  private static final int DESCRIPTION = 140;
  private static final int SHORT_DESCRIPTION = 60;
  private static final int NAMES_IN_USE = 100;

  void measures(int room, Text out) {
    List<String> names =
        subject.columns().stream().filter(Column::measure).map(Column::name).toList();
    if (names.isEmpty() || !subject.columnFilter().isEmpty()) {
      return;
    }
    String title = "Measures (" + Phrases.number(names.size()) + ")";
    int left = room - title.length() - 5;
    Print.heading(title, out);
    String plain = String.join(", ", names);
    String folded = String.join(", ", folded(names));
    out.line(
        "  "
            + (plain.length() <= left
                ? plain
                : folded.length() <= left ? folded : fitting(names, names.size(), left)));
  }

  /**
   * Writes the first words that several names share only once, as in {@code count_{posts, teams}}.
   */
  private static List<String> folded(List<String> names) {
    Map<String, List<String>> byStart = new LinkedHashMap<>();
    for (String name : names) {
      String start = name.substring(0, name.indexOf('_', 1) + 1);
      String key = start.isEmpty() || start.equals(name) ? name + "\n" : start;
      byStart.computeIfAbsent(key, each -> new ArrayList<>()).add(name);
    }
    List<String> folded = new ArrayList<>();
    byStart.forEach(
        (start, all) -> {
          List<String> rests =
              all.size() == 1
                  ? List.of()
                  : folded(all.stream().map(name -> name.substring(start.length())).toList());
          folded.add(
              rests.isEmpty()
                  ? all.getFirst()
                  : rests.size() == 1
                      ? start + rests.getFirst()
                      : start + "{" + String.join(",", rests) + "}");
        });
    return folded;
  }

  /** As many names as fit, and how many more there are. */
  private static String fitting(List<String> names, int total, int room) {
    int count = names.size();
    while (count > 1 && Phrases.some(names, count, total).length() > room) {
      count--;
    }
    return Phrases.some(names, count, total);
  }

  void columns(int room, Text out) {
    if (subject.type().isRelation() || !subject.columns().isEmpty()) {
      Layout.firstThatFits(
          room,
          List.of(
              text -> table(DESCRIPTION, true, text),
              text -> table(SHORT_DESCRIPTION, false, text),
              text -> table(0, false, text),
              text -> names(room, text)),
          out);
    }
  }

  private String title() {
    String count = Phrases.number(subject.totalColumns());
    return "Columns"
        + (subject.columnFilter().isEmpty()
            ? ""
            : " named like " + Phrases.brief(String.join(" or ", subject.columnFilter()), 80))
        + " ("
        + (subject.moreColumns() ? count + " known; there may be more" : count)
        + ")";
  }

  private void table(int described, boolean aligned, Text out) {
    Print.heading(title(), out);
    int width =
        subject.columns().stream().mapToInt(column -> column.name().length()).max().orElse(0);
    for (Column column : subject.columns()) {
      List<String> facts = new ArrayList<>(column.facts());
      if (column.type() != null) {
        facts.addFirst(Phrases.brief(column.type(), 60));
      }
      String about =
          column.description() == null || described == 0
              ? ""
              : Phrases.brief(column.description(), described);
      boolean padded = aligned && !(facts.isEmpty() && about.isEmpty());
      int padding = padded ? Math.max(0, Math.min(width, WIDEST_NAME) - column.name().length()) : 0;
      out.add("  ").add(Text.Style.NAME, column.name() + " ".repeat(padding));
      out.add(facts.isEmpty() ? "" : "  [" + String.join("; ", facts) + "]");
      out.add(Text.Style.DIM, about.isEmpty() ? "" : "  " + about).line();
    }
    Print.cut(subject.columns().size(), subject.totalColumns(), out);
    if (!subject.columnsInUse().isEmpty()) {
      out.line("  Its readers also name: " + Phrases.some(subject.columnsInUse(), NAMES_IN_USE));
    }
  }

  /** Only the names of the columns that are not listed as measures. */
  private void names(int room, Text out) {
    boolean filtered = !subject.columnFilter().isEmpty();
    List<String> names =
        Stream.concat(
                subject.columns().stream()
                    .filter(column -> filtered || !column.measure())
                    .sorted(
                        Comparator.comparingInt(
                            column -> Measures.importance(column.name(), column.type() != null)))
                    .map(Column::name),
                subject.columnsInUse().stream())
            .toList();
    int unlisted = subject.totalColumns() - subject.columns().size();
    String title =
        title() + (names.size() < subject.columns().size() ? ", besides the measures" : "");
    int left = room - title.length() - 5;
    String folded = Phrases.some(folded(names), 0, folded(names).size() + unlisted);
    String plain = fitting(names, names.size() + unlisted, left);
    Print.heading(title, out);
    out.line(
        "  "
            + (String.join(", ", names).length() > left && folded.length() <= left
                ? folded
                : plain));
  }
}

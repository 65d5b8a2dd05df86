package grainline.warehouse.sheet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Settles the types and spellings of a table's columns from all of its values. */
public final class Typing {
  private final Hints hints;
  private final Map<String, ValueType> declared;
  private final Map<String, ColumnGuess> columns = new LinkedHashMap<>();
  private boolean semicolons;
  private boolean workbook;

  /**
   * What was settled for a column.
   *
   * @param doubt why its values could be read in two ways, with the setting that says which; or ""
   * @param note why it is text although it looks typed, or ""
   */
  public record Column(String name, ValueType type, Spelling spelling, String doubt, String note) {}

  /** Types that are not declared are found from the values. */
  public Typing(Hints hints, Map<String, ValueType> declared) {
    this.hints = hints;
    this.declared = declared;
  }

  /** Reads a sheet to its end. Rows that are not the table's have no say. */
  public void read(Sheet sheet) throws IOException {
    semicolons |= sheet.hasSemicolons();
    workbook |= sheet.isWorkbook();
    List<ColumnGuess> guesses = new ArrayList<>();
    for (String name : sheet.names()) {
      ValueType type = declared.get(name);
      guesses.add(
          columns.computeIfAbsent(
              name, key -> new ColumnGuess(name, type == null ? null : type.kind())));
    }
    for (Row row = sheet.next(); row != null; row = sheet.next()) {
      boolean sound =
          row.flaw() == Row.Flaw.NONE || (row.flaw() == Row.Flaw.SHORT && declared.isEmpty());
      for (int i = 0; sound && i < guesses.size(); i++) {
        String value = hints.value(row.cell(i));
        if (value != null) {
          guesses.get(i).add(row.line(), value);
        }
      }
    }
  }

  public List<Column> columns() {
    List<Votes> numbers =
        columns.values().stream()
            .filter(ColumnGuess::holdsNumbers)
            .map(guess -> guess.numbers)
            .toList();
    List<Votes> dates =
        columns.values().stream()
            .filter(ColumnGuess::holdsDates)
            .map(guess -> guess.dates)
            .toList();
    List<Column> settled = new ArrayList<>();
    columns.forEach((name, guess) -> settled.add(settle(name, guess, numbers, dates)));
    return settled;
  }

  private Column settle(String name, ColumnGuess guess, List<Votes> numbers, List<Votes> dates) {
    Optional<Boolean> comma = comma(guess.numbers, numbers);
    Optional<Boolean> monthFirst =
        hints.dates().isEmpty()
            ? guess.dates.other(dates)
            : Optional.of(hints.dates().equals(Hints.MONTH_FIRST));
    String doubt = "";
    if (guess.holdsNumbers() && comma.isEmpty()) {
      doubt =
          guess.numbers.torn()
              + " could have a decimal mark or a thousands separator. Set `decimal` to point or comma";
    } else if (guess.holdsDates() && monthFirst.isEmpty()) {
      doubt =
          guess.dates.torn()
              + " could have the day or the month first. Set `dates` to day-first or month-first";
    }
    Spelling spelling = new Spelling(comma.orElse(false), monthFirst.orElse(false));
    ValueType type = declared.get(name);
    if (type != null) {
      return new Column(name, type, spelling, doubt, "");
    }
    ValueType found = doubt.isEmpty() ? guess.type(spelling) : ValueType.of(ValueType.Kind.TEXT);
    return new Column(
        name,
        found,
        spelling,
        doubt,
        found.kind() == ValueType.Kind.TEXT ? guess.whyText(spelling) : "");
  }

  private Optional<Boolean> comma(Votes own, List<Votes> file) {
    if (!hints.decimal().isEmpty()) {
      return Optional.of(hints.decimal().equals(","));
    }
    // 1.234 is what a clean file and a workbook's own numbers look like. Semicolons come with
    // commas.
    boolean clean = !semicolons && own.tornHas('.') && !own.tornHas(',');
    if (clean && own.isSilent() && file.stream().allMatch(Votes::isSilent)) {
      return Optional.of(false);
    }
    return own.other(file).filter(comma -> !(comma && clean && workbook));
  }
}

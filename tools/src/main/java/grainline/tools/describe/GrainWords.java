package grainline.tools.describe;

import grainline.core.Phrases;
import grainline.sql.identity.Premise;
import grainline.sql.identity.RowIdentity.Part;
import grainline.sql.text.TimeUnit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Puts a {@link RowIdentity} into words. */
final class GrainWords {
  /** A longer list of columns says no more than that whole rows do not repeat. */
  static final int MAX_PARTS = 9;

  private static final int NAMED_PARTS = 5;

  private GrainWords() {}

  static String sentence(List<Part> parts, boolean presumed, boolean strict) {
    List<String> words = parts.stream().map(GrainWords::part).toList();
    String grain =
        words.isEmpty()
            ? "at most one row"
            : parts.stream().anyMatch(part -> part.form() == Part.Form.ROW)
                ? "one row for each " + String.join(" and each ", words)
                : words.size() > MAX_PARTS
                    ? "one row per combination of " + Phrases.some(words, NAMED_PARTS) + " columns"
                    : "one row per " + Phrases.and(words);
    List<String> hidden =
        parts.stream().filter(part -> part.form() == Part.Form.HIDDEN).map(Part::name).toList();
    return (presumed ? "probably " : "")
        + grain
        + (strict ? "" : ", nulls aside")
        + (hidden.isEmpty() ? "" : "; it has no column for " + Phrases.some(hidden, NAMED_PARTS));
  }

  private static String part(Part part) {
    TimeUnit unit = part.unit();
    return switch (part.form()) {
      case ROW -> "row of " + part.name();
      case ELEMENT -> "element of " + part.name();
      case COLUMN, HIDDEN ->
          unit == null || unit.label().equals(part.name())
              ? part.name()
              : unit.label() + " (" + part.name() + ")";
    };
  }

  /** One clause for each kind of premise, to follow "if". */
  static List<String> presumptions(List<Premise> premises) {
    Map<Premise.Kind, List<String>> subjects = new EnumMap<>(Premise.Kind.class);
    premises.forEach(
        premise ->
            subjects
                .computeIfAbsent(premise.kind(), kind -> new ArrayList<>())
                .add(premise.subject()));
    List<String> clauses = new ArrayList<>();
    subjects.forEach((kind, names) -> clauses.add(clause(kind, names)));
    return clauses.isEmpty() ? List.of("nothing repeats the rows that it starts from") : clauses;
  }

  private static String clause(Premise.Kind kind, List<String> subjects) {
    String names =
        Phrases.some(
            subjects.stream().map(name -> name.isEmpty() ? "a subquery" : name).toList(), 3);
    return switch (kind) {
      case SURROGATE -> "`" + names + "`, which is computed from these, is unique";
      case FORMULA -> "these stand for the values that the unique `" + names + "` is computed from";
      case SETTING -> "its unique_key " + names + " is unique";
      case NAME ->
          names
              + (subjects.size() == 1
                  ? " is the key that its name suggests"
                  : " are the keys that their names suggest");
      case UPSTREAM -> "the grain presumed for " + names + " holds";
      case JOIN ->
          "the join"
              + (subjects.size() == 1 ? " to " + names + " is" : "s to " + names + " are")
              + " to-one";
      case ATTRIBUTES -> "the other columns that it groups by only describe these";
      case UNION -> "the arms of its union do not overlap";
      case TIES -> "no rows tie for the first place";
      case RUNS -> "no run adds a row that is there already";
    };
  }
}

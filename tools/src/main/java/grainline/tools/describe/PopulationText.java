package grainline.tools.describe;

import grainline.core.Phrases;
import grainline.tools.answer.Print;
import grainline.tools.describe.Description.Condition;
import grainline.tools.frame.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Writes which rows a relation holds. */
record PopulationText(Description subject) {
  private static final int LONGEST = 400;
  private static final int SHORTENED = 150;
  private static final int MAX_TRIED = 20;

  void print(int room, Text out) {
    if (subject.totalPopulation() == 0 && subject.populationFrom().isEmpty()) {
      return;
    }
    List<Condition> ranked = new ArrayList<>(subject.population().reversed());
    ranked.sort(Comparator.comparingInt(Condition::remoteness));
    List<Consumer<Text>> forms = new ArrayList<>(List.of(text -> print(ranked, LONGEST, text)));
    for (int count = Math.min(ranked.size(), MAX_TRIED); count >= 0; count--) {
      List<Condition> nearest = ranked.subList(0, count);
      forms.add(text -> print(nearest, SHORTENED, text));
    }
    Layout.firstThatFits(room, forms, out);
  }

  private void print(List<Condition> shown, int length, Text out) {
    Print.heading("Population", out);
    String sources = Phrases.some(subject.populationFrom(), 3);
    if (subject.totalPopulation() == 0) {
      out.line(
          "  from all rows of "
              + sources
              + ": no filter, inner join or dedupe on the way drops any");
    } else if (!sources.isEmpty()) {
      out.line("  from " + sources);
    }
    Set<Condition> chosen = new HashSet<>(shown);
    String file = null;
    for (Condition condition : subject.population()) {
      if (chosen.contains(condition)) {
        if (condition.file().equals(file)) {
          out.add("    :").add(Text.Style.GOOD, "" + condition.line()).add(": ");
        } else {
          Print.place(condition.file(), condition.line(), out.add("  "));
        }
        file = condition.file();
        out.line(shortened(condition.text(), length));
      }
    }
    Print.cut(shown.size(), subject.totalPopulation(), out);
  }

  /** The end of a long condition says which rows it is for, so the middle goes. */
  private static String shortened(String text, int length) {
    int end = length / 3;
    return text.length() <= length
        ? Phrases.brief(text, length)
        : Phrases.brief(text, length - end)
            + Phrases.brief(
                text.substring(
                    text.offsetByCodePoints(
                        text.length(), -Math.min(end, text.codePointCount(0, text.length())))),
                length);
  }
}

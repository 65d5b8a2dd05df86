package grainline.tools.describe;

import grainline.compiler.KeyNote;
import grainline.core.Phrases;
import grainline.sql.grain.JoinFact;
import grainline.sql.schema.Risk;
import grainline.tools.answer.Print;
import grainline.tools.frame.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Writes a {@link Grain} for people and agents. */
final class GrainText {
  private static final int KEYS = 4;
  private static final int JOINS = 25;
  private static final int MEASURES = 8;
  private static final int WHY = 240;
  private static final int SHORT_WHY = 120;

  private final Grain grain;

  GrainText(Grain grain) {
    this.grain = grain;
  }

  void keys(int room, Text out) {
    Layout.firstThatFits(
        room,
        List.of(
            text -> keys(KEYS, MEASURES, WHY, text),
            text -> keys(2, 2, SHORT_WHY, text),
            text -> keys(1, 1, 0, text)),
        out);
  }

  private void keys(int keys, int measures, int why, Text out) {
    Print.heading("Grain", out);
    if (grain.sentence() == null) {
      out.add("  ").add(Text.Style.WARNING, "unknown");
      out.line(
          ": no key is declared or follows from the SQL. A unique test here or upstream would tell.");
    } else if (grain.isProved()) {
      why(
          grain.keys().getFirst(),
          why,
          out.add("  ").add(Text.Style.STRONG, Phrases.brief(grain.sentence(), 400)));
    } else {
      out.add("  ").add(Text.Style.STRONG, Phrases.brief(grain.sentence(), 400));
      String premises = Phrases.brief(String.join("; ", grain.presumes()), why + WHY / 2);
      out.add(Text.Style.DIM, "  [not proved: holds if " + premises + "]").line();
    }
    for (Grain.Key key :
        grain.keys().stream().skip(grain.isProved() ? 1 : 0).limit(keys).toList()) {
      out.add(grain.isProved() ? "  also unique: " : "  unique: ");
      out.add(
          Phrases.some(key.columns(), GrainWords.MAX_PARTS)
              + (key.strict() ? "" : ", nulls aside"));
      why(key, why / 2, out);
    }
    for (KeyNote note : grain.keyNotes()) {
      boolean grave = note.kind() == KeyNote.Kind.UNSUPPORTED;
      if (!grave && !(grain.isProved() && grain.columns().containsAll(note.columns()))) {
        continue;
      }
      out.add("  ")
          .add(grave ? Text.Style.WARNING : Text.Style.DIM, grave ? "warning: " : "note: ");
      out.add(Phrases.brief(note.message(), why + WHY / 2));
      out.line(note.kind() == KeyNote.Kind.UNTESTED ? "" : " (" + note.location() + ")");
    }
    // A column that is repeated in several ways is told once.
    Set<String> told = new HashSet<>();
    List<Grain.Measure> repeated = new ArrayList<>(grain.measures());
    repeated.sort(Comparator.comparing(measure -> measure.risk() != Risk.BY_DESIGN));
    List<Grain.Measure> telling = new ArrayList<>();
    for (Grain.Measure measure : repeated) {
      if (told.addAll(measure.columns())) {
        telling.add(measure);
      }
    }
    for (Grain.Measure measure : Phrases.first(telling, measures)) {
      out.add("  ")
          .add(
              Text.Style.WARNING,
              measure.risk() == Risk.BY_DESIGN ? "repeated: " : "may be repeated: ");
      out.add(Phrases.some(measure.columns(), 8));
      out.add(measure.per().isEmpty() ? "" : ", defined per " + Phrases.and(measure.per()));
      out.add(", once for each " + measure.repeatedForEach());
      out.line(
          measure.across().isEmpty()
              ? ""
              : "; add up only within one " + Phrases.and(measure.across()));
    }
    rest(measures, telling.size(), out);
  }

  private static void why(Grain.Key key, int length, Text out) {
    String why = key.why().isEmpty() || length == 0 ? "" : ": " + Phrases.brief(key.why(), length);
    out.add(Text.Style.DIM, "  [" + key.strength().label() + why + "]").line();
  }

  void joins(Text out) {
    if (grain.joins().isEmpty()) {
      return;
    }
    Print.heading("Joins (" + grain.joins().size() + ")", out);
    for (Grain.Join join : Phrases.first(grain.joins(), JOINS)) {
      out.add(Text.Style.DIM, "  line " + join.line() + ": ");
      out.add(join.kind() + " join ")
          .add(Text.Style.NAME, join.table())
          .add(", " + join.cardinality());
      if (join.shape() == JoinFact.Shape.RANGE || join.shape() == JoinFact.Shape.AS_OF) {
        String shape = join.shape() == JoinFact.Shape.RANGE ? "range" : "as-of";
        out.add(", " + shape + (join.lookUp() ? " look-up" : " expansion"));
      }
      out.add("; left rows " + fate(join.left()) + "; right rows " + fate(join.right()));
      out.add(
          Text.Style.DIM,
          join.lookUp() || join.left().why().isEmpty()
              ? ""
              : "  [" + Phrases.brief(join.left().why(), WHY) + "]");
      out.line();
    }
    rest(JOINS, grain.joins().size(), out);
  }

  private static String fate(JoinFact.Side side) {
    return switch (side.repeated()) {
      case NEVER -> side.mayBeDropped() ? "may drop" : "kept once";
      case UNKNOWN -> side.mayBeDropped() ? "may repeat or drop" : "may repeat";
      case LIKELY, BY_DESIGN -> side.mayBeDropped() ? "repeat, may drop" : "repeat";
    };
  }

  private static void rest(int shown, int total, Text out) {
    if (total > shown) {
      out.add(Text.Style.DIM, "  … " + shown + " of " + total + " shown; --json lists all").line();
    }
  }
}

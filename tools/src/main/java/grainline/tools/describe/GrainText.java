package grainline.tools.describe;

import grainline.compiler.KeyNote;
import grainline.core.Phrases;
import grainline.sql.grain.JoinFact;
import grainline.sql.schema.Risk;
import grainline.tools.answer.Print;
import grainline.tools.frame.Text;

/** Writes a {@link Grain} for people and agents. */
final class GrainText {
  private static final int KEYS = 4;
  private static final int JOINS = 25;
  private static final int MEASURES = 8;
  private static final int WHY = 240;

  private final Grain grain;
  private final Text out;

  GrainText(Grain grain, Text out) {
    this.grain = grain;
    this.out = out;
  }

  void keys() {
    Print.heading("Grain", out);
    if (grain.sentence() == null) {
      out.add("  ").add(Text.Style.WARNING, "unknown");
      out.line(
          ": no key is declared or follows from the SQL. A unique test here or upstream would tell.");
    } else {
      out.add("  ").add(Text.Style.STRONG, grain.sentence());
      why(grain.keys().getFirst());
    }
    for (Grain.Key key : grain.keys().stream().skip(1).limit(KEYS).toList()) {
      out.add(
          "  also unique: "
              + String.join(", ", key.columns())
              + (key.strict() ? "" : ", nulls aside"));
      why(key);
    }
    if (!grain.probableKey().isEmpty()) {
      out.add("  probably one row per " + Phrases.and(grain.probableKey()));
      out.add(Text.Style.DIM, "  [not proved: it rests on keys upstream that nothing tests]")
          .line();
    }
    for (KeyNote note : grain.keyNotes()) {
      boolean grave = note.kind() == KeyNote.Kind.UNSUPPORTED;
      out.add("  ")
          .add(grave ? Text.Style.WARNING : Text.Style.DIM, grave ? "warning: " : "note: ");
      out.add(note.message());
      out.line(note.kind() == KeyNote.Kind.UNTESTED ? "" : " (" + note.location() + ")");
    }
    for (Grain.Measure measure : Phrases.first(grain.measures(), MEASURES)) {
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
    rest(MEASURES, grain.measures().size());
  }

  private void why(Grain.Key key) {
    String why = key.why().isEmpty() ? "" : ": " + Phrases.brief(key.why(), WHY);
    out.add(Text.Style.DIM, "  [" + key.strength().label() + why + "]").line();
  }

  void joins() {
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
    rest(JOINS, grain.joins().size());
  }

  private static String fate(JoinFact.Side side) {
    return switch (side.repeated()) {
      case NEVER -> side.mayBeDropped() ? "may drop" : "kept once";
      case UNKNOWN -> side.mayBeDropped() ? "may repeat or drop" : "may repeat";
      case LIKELY, BY_DESIGN -> side.mayBeDropped() ? "repeat, may drop" : "repeat";
    };
  }

  private void rest(int shown, int total) {
    if (total > shown) {
      out.add(Text.Style.DIM, "  … " + shown + " of " + total + " shown; --json lists all").line();
    }
  }
}

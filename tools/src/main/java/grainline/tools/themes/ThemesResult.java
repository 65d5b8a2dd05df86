package grainline.tools.themes;

import grainline.core.Phrases;
import grainline.tools.answer.Print;
import grainline.tools.answer.Resolution;
import grainline.tools.frame.Text;
import grainline.workspace.lookup.Stamp;
import grainline.workspace.themes.Theme;
import grainline.workspace.themes.ThemeSnapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The themes. The documents of those listed, of those left out and of none add up to the total.
 *
 * @param themesLeftOut how many a filter or the limit left out
 * @param ungrouped how many documents are in no theme
 * @param by the column whose rows were counted, if one was given
 * @param snapshots every snapshot, if they were asked for
 * @param changes what happened between two snapshots, if that was asked for
 */
public record ThemesResult(
    double resolution,
    List<Theme> themes,
    int totalThemes,
    int themesLeftOut,
    int totalDocuments,
    int grouped,
    int documentsLeftOut,
    int ungrouped,
    ThemesResult.@Nullable By by,
    ThemeSnapshot snapshot,
    List<ThemeSnapshot> snapshots,
    @Nullable Evolution changes,
    boolean listsDocuments,
    List<String> notes,
    Stamp revision) {
  /** A column's rows in all, and those that any theme touches. Themes may share rows. */
  public record By(String column, @Nullable String distinct, long rows, Theme.Touch anyTheme) {}

  void print(Text out) {
    out.add(Text.Style.STRONG, Phrases.count(totalDocuments, "document"));
    out.add(": " + Phrases.number(grouped) + " in " + Phrases.count(totalThemes, "theme"));
    out.line(
        ", "
            + Phrases.number(ungrouped)
            + " in none (resolution "
            + Resolution.text(resolution)
            + ")");
    if (by != null) {
      out.add(
          "Of " + Phrases.count(by.rows(), "row") + ", themes touch " + touch(by.anyTheme(), by));
      out.line(". A row counts for each theme that names its value.");
    }
    if (changes != null) {
      changes.print(out.line());
    }
    for (ThemeSnapshot kept : snapshots) {
      out.add(Text.Style.NAME, kept.label())
          .add("  " + kept.taken() + "  " + Phrases.count(kept.themes(), "theme"));
      out.line(
          " at resolution "
              + Resolution.text(kept.resolution())
              + (kept.head() == null ? "" : " on " + kept.head()));
    }
    if (changes == null && snapshots.isEmpty()) {
      themes.forEach(theme -> print(theme, out.line()));
      if (themesLeftOut > 0) {
        out.line()
            .add(
                Text.Style.DIM,
                "… "
                    + Phrases.count(themesLeftOut, "theme")
                    + " with "
                    + Phrases.count(documentsLeftOut, "document"));
        out.add(Text.Style.DIM, " left out; --limit 0 and no filter lists all").line();
      }
    }
    out.line();
    Print.notes(notes, out);
    Print.revision(revision, out.add(Text.Style.DIM, snapshot.label() + ", "));
  }

  private void print(Theme theme, Text out) {
    String words =
        switch (theme.cohesion()) {
          case TIGHT -> "tightly knit";
          case MODERATE -> "moderately knit";
          case LOOSE -> "loosely knit";
        };
    out.add(Text.Style.NAME, theme.id())
        .add("  " + Phrases.count(theme.size(), "document") + ", " + words);
    out.line(": " + Math.round(100 * theme.conductance()) + "% of its link ends lead elsewhere");
    if (theme.touches() != null && by != null) {
      out.add(Text.Style.DIM, "  touches  ").line(touch(theme.touches(), by));
    }
    List<String> labels =
        theme.labels().stream()
            .map(l -> '"' + Phrases.brief(l.label(), 90) + "\" (" + l.documents() + ")")
            .toList();
    if (!labels.isEmpty()) {
      out.add(Text.Style.DIM, "  labels   ").line(String.join(", ", labels));
    }
    String heading = "  central  ";
    for (Theme.Central central : theme.central()) {
      out.add(Text.Style.DIM, heading)
          .line(Phrases.brief(central.name(), 80) + "  " + central.uri());
      heading = " ".repeat(heading.length());
    }
    if (listsDocuments) {
      theme.documents().stream()
          .skip(theme.central().size())
          .forEach(uri -> out.line("           " + uri));
      Print.cut(theme.documents().size(), theme.size(), out);
    }
  }

  private static String touch(Theme.Touch touch, By by) {
    return Phrases.count(touch.rows(), "row")
        + (touch.distinct() == null
            ? ""
            : " with " + Phrases.number(touch.distinct()) + " distinct " + by.distinct())
        + ", by "
        + Phrases.count(touch.values(), "value")
        + " of "
        + by.column();
  }
}

package grainline.tools.check;

import grainline.core.Phrases;
import grainline.io.text.MarkdownText;
import grainline.tools.frame.Text;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the old and the new SQL of a model or metric give on today's data.
 *
 * @param unsummed the columns that may change and that no figure covers
 * @param reason why it has no figures, if it has none
 */
public record Measurement(
    String id,
    String name,
    List<Measurement.Figure> figures,
    List<String> unsummed,
    @Nullable String reason) {
  private static final MathContext SHOWN = new MathContext(3);

  /** One that was not taken. */
  Measurement(String id, String name, String reason) {
    this(id, name, List.of(), List.of(), reason);
  }

  /**
   * A count of {@code rows}, a {@code sum(column)} or a metric's {@code value}. Null where a side
   * has none.
   */
  public record Figure(String of, Optional<BigDecimal> before, Optional<BigDecimal> after) {
    /** Sums of floating-point numbers depend on their order, so the last digits do not count. */
    boolean differs() {
      if (before.isEmpty() || after.isEmpty()) {
        return before.isPresent() || after.isPresent();
      }
      BigDecimal noise = before.get().abs().movePointLeft(12);
      return before.get().subtract(after.get()).abs().compareTo(noise) > 0;
    }

    /** As in "23 → 99 (4.3×)". */
    String text() {
      if (!differs()) {
        return number(before) + ", as before";
      }
      String change = "";
      if (before.isPresent() && after.isPresent() && before.get().signum() > 0) {
        BigDecimal ratio = after.get().divide(before.get(), MathContext.DECIMAL64);
        BigDecimal percent =
            ratio.subtract(BigDecimal.ONE).movePointRight(2).round(new MathContext(2));
        change =
            ratio.doubleValue() >= 2
                ? " (" + ratio.round(SHOWN).stripTrailingZeros().toPlainString() + "×)"
                : " ("
                    + (percent.signum() > 0 ? "+" : "")
                    + percent.stripTrailingZeros().toPlainString()
                    + "%)";
      }
      return number(before) + " → " + number(after) + change;
    }

    private static String number(Optional<BigDecimal> value) {
      return value
          .map(
              number ->
                  String.format(
                          Locale.ROOT, number.abs().doubleValue() < 100 ? "%,.4f" : "%,.2f", number)
                      .replaceFirst("\\.0+$", ""))
          .orElse("none");
    }
  }

  /** Its rows, and the other figures that differ, on one line. */
  private String summary() {
    if (reason != null) {
      return "not measured. " + reason;
    }
    // With the same number of rows, the line would otherwise read as if nothing had changed.
    String rest =
        unsummed.isEmpty() || figures.getFirst().differs()
            ? ""
            : "; not summed: " + Phrases.some(unsummed, 4);
    return figures.stream()
        .filter(figure -> figure.differs() || figure.equals(figures.getFirst()))
        .map(figure -> figure.of() + " " + figure.text())
        .collect(Collectors.joining("; ", "", rest));
  }

  static void print(@Nullable List<Measurement> all, Text out) {
    if (all == null || all.isEmpty()) {
      return;
    }
    out.add(Text.Style.STRONG, "Measured on the warehouse").line();
    int width = all.stream().mapToInt(one -> one.name().length()).max().orElse(0);
    all.forEach(
        one ->
            out.add("  ")
                .add(Text.Style.NAME, one.name())
                .line(" ".repeat(width - one.name().length() + 2) + one.summary()));
    out.line();
  }

  static void printMarkdown(@Nullable List<Measurement> all, Text out) {
    if (all == null || all.isEmpty()) {
      return;
    }
    out.line("### Measured on the warehouse").line();
    all.forEach(one -> out.line("- " + MarkdownText.escape(one.name() + ": " + one.summary())));
    out.line();
  }
}

package grainline.tools.answer;

import grainline.core.Diagnostic;
import grainline.core.Phrases;
import grainline.core.Witness;
import grainline.tools.frame.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes a witness as small tables. */
public final class WitnessText {
  private static final String INDENT = "           ";
  private static final int MAX_RESULT_ROWS = 6;
  private static final int MAX_NAMED = 3;
  private static final int MAX_COLUMNS = 6;

  private WitnessText() {}

  /** Writes nothing if no witness was looked for. */
  static void print(Diagnostic found, Text out) {
    Witness witness = found.witness();
    if (witness != null) {
      out.add(Text.Style.DIM, "  witness  ").add(Text.Style.STRONG, witness.summary()).line();
      tables(witness).lines().forEach(line -> out.line(INDENT + line));
    } else if (found.noWitness() != null) {
      out.add(Text.Style.DIM, "  witness  ")
          .line("none, which proves nothing: " + found.noWitness());
    }
  }

  /** The finding without its witness, if that is among those shown. If not, it is added to them. */
  public static Diagnostic once(Diagnostic found, Set<Witness> shown) {
    Witness witness = found.witness();
    return witness == null || shown.add(witness) ? found : found.shown(null, null);
  }

  /** The inputs, the two results and what was assumed, as plain lines. */
  public static String tables(Witness witness) {
    Text text = new Text(false);
    List<String> empty = new ArrayList<>();
    for (Witness.Rows table : witness.tables()) {
      if (table.rows().isEmpty()) {
        empty.add(table.name());
      } else {
        table(narrowed(table), 0, text);
      }
    }
    if (!empty.isEmpty()) {
      text.line(Phrases.some(empty, MAX_NAMED) + ": no rows");
    }
    List.of(witness.expected(), witness.actual())
        .forEach(result -> table(result, MAX_RESULT_ROWS, text));
    if (!witness.assumes().isEmpty()) {
      text.line("if " + String.join("; ", witness.assumes()));
    }
    return text.toString();
  }

  /** A wide table without the columns that have no part in the story. */
  private static Witness.Rows narrowed(Witness.Rows table) {
    List<String> columns = table.columns();
    if (columns.size() <= MAX_COLUMNS || table.unread().isEmpty()) {
      return table;
    }
    List<String> kept = columns.stream().filter(name -> !table.unread().contains(name)).toList();
    return new Witness.Rows(
        table.id(),
        table.name() + ", without " + Phrases.count(table.unread().size(), "unread column"),
        kept,
        table.rows().stream()
            .map(
                row ->
                    kept.stream()
                        .<@Nullable Object>map(name -> row.get(columns.indexOf(name)))
                        .toList())
            .toList());
  }

  private static void table(Witness.Rows table, int most, Text out) {
    if (table.rows().isEmpty() || table.columns().isEmpty()) {
      out.line(
          table.name()
              + ": "
              + (table.rows().isEmpty() ? "no rows" : Phrases.count(table.rows().size(), "row")));
      return;
    }
    Text grid = new Text(false);
    Grid.print(table.columns(), Phrases.first(table.rows(), most), grid);
    out.line(
        table.name()
            + ":"
            + (most > 0 && table.rows().size() > most
                ? " the first " + most + " of " + table.rows().size() + " rows"
                : ""));
    grid.toString().lines().forEach(line -> out.line("  " + line));
  }
}

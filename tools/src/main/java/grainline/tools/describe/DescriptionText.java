package grainline.tools.describe;

import grainline.core.Phrases;
import grainline.documents.store.Uris;
import grainline.graph.EdgeKind;
import grainline.graph.Labels;
import grainline.graph.NodeType;
import grainline.tools.answer.Caveat;
import grainline.tools.answer.Print;
import grainline.tools.frame.Text;
import grainline.workspace.lookup.DiagnosticView;
import grainline.workspace.lookup.Item;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Writes a {@link Description} for people and agents. */
final class DescriptionText {
  /** The most characters of a brief text. With its envelope, an MCP reply stays under 5,000. */
  static final int BUDGET = 4500;

  private static final int LABEL_WIDTH = 12;
  private static final int NAMES = 25;
  private static final int FEW_NAMES = 4;
  private static final int DESCRIPTION = 1500;
  private static final int PROBLEMS = 5;

  /** The room that is kept for the line that says what was cut. */
  private static final int CUT_NOTE = 240;

  private final Description subject;
  private final int labelWidth;

  DescriptionText(Description subject) {
    this.subject = subject;
    this.labelWidth =
        Math.max(
            subject.code() == null ? LABEL_WIDTH : SymbolView.LABEL_WIDTH,
            subject.attributes().keySet().stream().mapToInt(String::length).max().orElse(0));
  }

  void print(Text out) {
    Layout layout = layout();
    int budget = BUDGET - Text.length(this::end);
    if (!subject.brief() || Text.length(layout::printWhole) <= budget) {
      layout.printWhole(out);
    } else {
      List<String> cut = layout.print(budget - CUT_NOTE, out);
      out.line()
          .add(Text.Style.DIM, "Cut to fit: " + String.join(", ", cut) + ". --limit 0 gives all");
      out.add(
              Text.Style.DIM,
              subject.totalColumns() > 0 ? ", and --columns WORD some columns in full." : ".")
          .line();
    }
    end(out);
  }

  private void end(Text out) {
    out.line();
    Print.revision(subject.revision(), out);
  }

  /** The sections from the top down, each with its claim to room. */
  private Layout layout() {
    Layout layout = new Layout();
    ColumnsText columns = new ColumnsText(subject);
    Grain grain = subject.grain();
    boolean narrowed = !subject.columnFilter().isEmpty();
    layout.add("name", 0, 400, this::name);
    layout.add("description", 4, 260, this::description);
    if (grain != null) {
      layout.add("grain", 1, 750, new GrainText(grain)::keys);
      layout.add("population", narrowed ? 9 : 3, 1100, new PopulationText(subject)::print);
      layout.add("measures", 2, 2400, columns::measures);
      layout.add("columns", 8, BUDGET, columns::columns);
      layout.add("joins", 9, BUDGET, new GrainText(grain)::joins);
    }
    layout.add("details", 6, grain == null ? 1500 : 420, this::details);
    SymbolView code = subject.code();
    if (code != null) {
      layout.add("code", 8, BUDGET, out -> code.print(subject.line(), out));
    } else if (subject.type() == NodeType.COLUMN) {
      layout.add("facts", 7, 800, this::constraints);
      layout.add("sources", 7, 1000, out -> edges("Comes from", subject.upstream(), out));
      layout.add("readers", 8, BUDGET, out -> edges("Goes to", subject.downstream(), out));
    } else if (grain == null) {
      layout.add("columns", 8, BUDGET, columns::columns);
    }
    layout.add("caveats", 5, 450, out -> Caveat.print(subject.caveats(), out));
    layout.add("findings", 5, 300, out -> Print.earlier(subject.earlierFindings(), out));
    Optional.ofNullable(subject.documents())
        .ifPresent(ties -> layout.add("documents", 10, BUDGET, ties::print));
    Optional.ofNullable(subject.runs())
        .ifPresent(runs -> layout.add("runs", 10, BUDGET, runs::print));
    Optional.ofNullable(subject.profile())
        .ifPresent(
            profile ->
                layout.add(
                    "profile", 7, narrowed ? 1800 : 900, out -> profile.print("Profile", out)));
    layout.add("problems", 10, BUDGET, this::problems);
    layout.add("SQL", 10, BUDGET, this::sql);
    layout.add("notes", 1, 450, this::notes);
    return layout;
  }

  private void name(Text out) {
    Print.item(
            new Item(subject.id(), subject.name(), subject.type(), subject.file(), subject.line()),
            out)
        .line();
  }

  private void description(int room, Text out) {
    if (!subject.description().isBlank()) {
      boolean whole = subject.id().startsWith(Uris.LIBRARY) || subject.code() != null;
      out.line(
          whole
              ? "\n" + subject.description()
              : Phrases.brief(subject.description(), Math.clamp(room - 2L, 2, DESCRIPTION)));
    }
  }

  private void details(int room, Text out) {
    Layout.firstThatFits(
        room,
        List.of(
            text -> details(NAMES, 200, text),
            text -> details(FEW_NAMES, 60, text),
            text -> details(2, 40, text)),
        out);
  }

  private void details(int names, int length, Text out) {
    out.line();
    field("id", subject.id(), out);
    field("in SQL", subject.type().isRelation() ? subject.relation() : null, out);
    subject.attributes().forEach((name, value) -> field(name, Phrases.brief(value, length), out));
    List<String> owners =
        subject.owners().stream()
            .map(owner -> Phrases.owner(owner) + " (" + owner.source() + ")")
            .toList();
    field("owners", Phrases.some(owners, Math.min(names, 6)), out);
    field("computed as", subject.expression(), out);
    if (subject.code() == null && subject.type() != NodeType.COLUMN) {
      neighbours(names, out);
    }
  }

  private void field(String label, @Nullable String value, Text out) {
    if (value != null && !value.isEmpty()) {
      out.add(Text.Style.DIM, label + " ".repeat(Math.max(0, labelWidth - label.length()) + 2))
          .line(value);
    }
  }

  private void neighbours(int most, Text out) {
    List<Description.Neighbour> above = subject.upstream().nodes();
    List<String> macros = names(above, neighbour -> neighbour.kind() == EdgeKind.CALLS);
    List<String> read = names(above, neighbour -> neighbour.kind() != EdgeKind.CALLS);
    field("reads", Phrases.some(read, most, subject.upstream().total() - macros.size()), out);
    field("calls", most == NAMES ? Phrases.some(macros, most) : null, out);
    List<String> readers = names(subject.downstream().nodes(), neighbour -> true);
    field(
        subject.type() == NodeType.MACRO ? "called by" : "read by",
        Phrases.some(readers, most, subject.downstream().total()),
        out);
  }

  private static List<String> names(
      List<Description.Neighbour> neighbours, Predicate<Description.Neighbour> wanted) {
    return neighbours.stream()
        .filter(wanted)
        .map(
            other ->
                Labels.label(other.id(), other.name())
                    + (other.type() == NodeType.EXPOSURE ? " (exposure)" : ""))
        .toList();
  }

  private static void edges(String title, Description.Neighbours neighbours, Text out) {
    if (neighbours.total() > 0) {
      Print.heading(title, out);
    }
    for (Description.Neighbour other : neighbours.nodes()) {
      Print.place(other.file(), other.line(), out).add(other.kind().label() + " ");
      out.add(Text.Style.NAME, Labels.label(other.id(), other.name())).line();
    }
    Print.cut(neighbours.nodes().size(), neighbours.total(), out);
  }

  private void constraints(Text out) {
    if (!subject.constraints().isEmpty()) {
      Print.heading("Known", out);
    }
    for (Description.Stated stated : subject.constraints()) {
      Print.place(stated.file(), stated.line(), out).add(stated.claim());
      out.add(Text.Style.DIM, " (" + stated.strength().label() + ")").line();
    }
  }

  private void problems(Text out) {
    if (!subject.problems().isEmpty()) {
      Print.heading("Not understood", out);
      for (DiagnosticView doubt : Phrases.first(subject.problems(), PROBLEMS)) {
        Print.doubt(doubt, out);
        out.add(Text.Style.DIM, "  fix: ").line(doubt.help());
      }
      if (subject.problems().size() > PROBLEMS) {
        out.line(
            "… `status " + subject.id() + " --limit 0` lists all " + subject.problems().size());
      }
    }
  }

  private void sql(Text out) {
    if (subject.sql() != null) {
      Print.heading("SQL", out);
      out.line(subject.sql().strip());
    }
  }

  private void notes(Text out) {
    if (!subject.notes().isEmpty()) {
      Print.notes(subject.notes(), out.line());
    }
  }
}

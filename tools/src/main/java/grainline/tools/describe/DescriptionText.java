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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Writes a {@link Description} for people and agents. */
final class DescriptionText {
  private static final int LABEL_WIDTH = 12;
  private static final int WIDEST_NAME = 36;
  private static final int NAMES = 25;

  private final Description subject;
  private final Text out;
  private final int labelWidth;

  DescriptionText(Description subject, Text out) {
    this.subject = subject;
    this.out = out;
    this.labelWidth =
        Math.max(
            subject.code() == null ? LABEL_WIDTH : SymbolView.LABEL_WIDTH,
            subject.attributes().keySet().stream().mapToInt(String::length).max().orElse(0));
  }

  void print() {
    Print.item(
            new Item(subject.id(), subject.name(), subject.type(), subject.file(), subject.line()),
            out)
        .line();
    if (!subject.description().isBlank()) {
      boolean whole = subject.id().startsWith(Uris.LIBRARY) || subject.code() != null;
      out.line(whole ? "\n" + subject.description() : Phrases.brief(subject.description(), 1500));
    }
    out.line();
    field("id", subject.id());
    field("in SQL", subject.type().isRelation() ? subject.relation() : null);
    subject.attributes().forEach((name, value) -> field(name, Phrases.brief(value, 200)));
    field(
        "owners",
        Phrases.some(
            subject.owners().stream()
                .map(owner -> Phrases.owner(owner) + " (" + owner.source() + ")")
                .toList(),
            6));
    field("computed as", subject.expression());
    if (subject.code() != null) {
      subject.code().print(subject.line(), out);
    } else if (subject.type() == NodeType.COLUMN) {
      constraints();
      edges("Comes from", subject.upstream());
      edges("Goes to", subject.downstream());
    } else {
      neighbours();
      Optional<GrainText> grain =
          Optional.ofNullable(subject.grain()).map(known -> new GrainText(known, out));
      grain.ifPresent(GrainText::keys);
      columns();
      grain.ifPresent(GrainText::joins);
    }
    Caveat.print(subject.caveats(), out);
    Print.earlier(subject.earlierFindings(), out);
    if (subject.documents() != null) {
      subject.documents().print(out);
    }
    if (subject.runs() != null) {
      subject.runs().print(out);
    }
    if (subject.profile() != null) {
      subject.profile().print("Profile", out);
    }
    problems();
    if (subject.sql() != null) {
      Print.heading("SQL", out);
      out.line(subject.sql().strip());
    }
    out.line();
    Print.notes(subject.notes(), out);
    Print.revision(subject.revision(), out);
  }

  private void field(String label, @Nullable String value) {
    if (value != null && !value.isEmpty()) {
      out.add(Text.Style.DIM, pad(label, labelWidth) + "  ").line(value);
    }
  }

  private void neighbours() {
    List<Description.Neighbour> above = subject.upstream().nodes();
    List<String> macros = names(above, neighbour -> neighbour.kind() == EdgeKind.CALLS);
    List<String> read = names(above, neighbour -> neighbour.kind() != EdgeKind.CALLS);
    field("reads", Phrases.some(read, NAMES, subject.upstream().total() - macros.size()));
    field("calls", Phrases.some(macros, NAMES));
    List<String> readers = names(subject.downstream().nodes(), neighbour -> true);
    field(
        subject.type() == NodeType.MACRO ? "called by" : "read by",
        Phrases.some(readers, NAMES, subject.downstream().total()));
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

  private void edges(String title, Description.Neighbours neighbours) {
    if (neighbours.total() > 0) {
      Print.heading(title, out);
    }
    for (Description.Neighbour other : neighbours.nodes()) {
      Print.place(other.file(), other.line(), out).add(other.kind().label() + " ");
      out.add(Text.Style.NAME, Labels.label(other.id(), other.name())).line();
    }
    Print.cut(neighbours.nodes().size(), neighbours.total(), out);
  }

  private void constraints() {
    if (!subject.constraints().isEmpty()) {
      Print.heading("Known", out);
    }
    for (Description.Stated stated : subject.constraints()) {
      Print.place(stated.file(), stated.line(), out).add(stated.claim());
      out.add(Text.Style.DIM, " (" + stated.strength().label() + ")").line();
    }
  }

  private void columns() {
    if (!subject.type().isRelation() && subject.columns().isEmpty()) {
      return;
    }
    String count = Phrases.number(subject.totalColumns());
    String extent = subject.moreColumns() ? count + " known; there may be more" : count;
    Print.heading("Columns (" + extent + ")", out);
    int width = subject.columns().stream().mapToInt(c -> c.name().length()).max().orElse(0);
    for (Description.Column column : subject.columns()) {
      List<String> facts = new ArrayList<>(column.facts());
      if (column.type() != null) {
        facts.addFirst(Phrases.brief(column.type(), 60));
      }
      String about = column.description() == null ? "" : Phrases.brief(column.description(), 140);
      boolean bare = facts.isEmpty() && about.isEmpty();
      out.add("  ");
      out.add(Text.Style.NAME, pad(column.name(), bare ? 0 : Math.min(width, WIDEST_NAME)));
      out.add(facts.isEmpty() ? "" : "  [" + String.join("; ", facts) + "]");
      out.add(Text.Style.DIM, about.isEmpty() ? "" : "  " + about).line();
    }
    Print.cut(subject.columns().size(), subject.totalColumns(), out);
    if (!subject.columnsInUse().isEmpty()) {
      out.line("  Its readers also name: " + Phrases.some(subject.columnsInUse(), 4 * NAMES));
    }
  }

  private void problems() {
    if (!subject.problems().isEmpty()) {
      Print.heading("Not understood", out);
      for (DiagnosticView doubt : Phrases.first(subject.problems(), 5)) {
        Print.doubt(doubt, out);
        out.add(Text.Style.DIM, "  fix: ").line(doubt.help());
      }
      if (subject.problems().size() > 5) {
        out.line(
            "… `status " + subject.id() + " --limit 0` lists all " + subject.problems().size());
      }
    }
  }

  private static String pad(String text, int width) {
    return text + " ".repeat(Math.max(0, width - text.length()));
  }
}

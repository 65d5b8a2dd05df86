package grainline.tools.impact;

import grainline.code.link.Program;
import grainline.core.Owner;
import grainline.core.Phrases;
import grainline.core.Strength;
import grainline.diff.Prominence;
import grainline.graph.Labels;
import grainline.tools.answer.DiagnosticText;
import grainline.tools.answer.PatchText;
import grainline.tools.answer.Print;
import grainline.tools.answer.Totals;
import grainline.tools.frame.Text;
import grainline.workspace.impact.Impact;
import grainline.workspace.lookup.DiagnosticView;
import grainline.workspace.lookup.Item;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes an {@link Impact} for people and agents: the verdict, then exposures, then the rest. */
final class ImpactText {
  private static final int NAMES_ON_A_LINE = 6;

  private final Impact impact;
  private final Text out;

  ImpactText(Impact impact, Text out) {
    this.impact = impact;
    this.out = out;
  }

  void print() {
    if (impact.brief() && impact.total() > 0 && impact.tried() == null) {
      names();
      return;
    }
    verdict();
    Impact.Tried tried = impact.tried();
    if (tried != null && tried.patch() != null) {
      PatchText.print(
          tried.patch(),
          "Apply the diff as it is, or run `grainline rename` with --apply.",
          out.line());
      signOff();
      Print.revision(impact.revision(), out.line());
      return;
    }
    if (tried != null) {
      if (tried.noPatch() != null) {
        out.line("No patch is offered: " + tried.noPatch());
      }
      Print.heading(
          tried.total() == 0
              ? "The change alters no existing row or value downstream"
              : "With the change",
          out);
      tried.findings().forEach(finding -> DiagnosticText.print(finding, out));
      Print.cut(tried.findings().size(), tried.total(), out);
    }
    for (Prominence group : Prominence.values()) {
      section(group);
    }
    Print.cut(impact.affected().size(), impact.total(), out);
    namedBy();
    unknown();
    Print.earlier(impact.earlierFindings(), out);
    signOff();
    if (impact.total() + impact.totalUnknown() > 0) {
      out.line();
    }
    Print.notes(impact.notes(), out);
    Print.revision(impact.revision(), out);
  }

  /** What is uncertain stays in, however short the rest is. */
  private void names() {
    impact.affected().stream()
        .collect(
            Collectors.groupingBy(
                Impact.Affected::type,
                LinkedHashMap::new,
                Collectors.mapping(
                    entry ->
                        Labels.label(entry.id(), entry.name())
                            + (entry.strength() == Strength.ASSUMED ? " (assumed)" : ""),
                    Collectors.joining(", "))))
        .forEach((type, names) -> out.add(Text.Style.DIM, type.label() + ": ").line(names));
    Print.cut(impact.affected().size(), impact.total(), out);
    if (impact.totalUnknown() > 0) {
      out.add(Text.Style.WARNING, "could not tell: ")
          .line(
              Phrases.some(
                  impact.unknown().stream().map(Impact.Unknown::name).toList(),
                  0,
                  impact.totalUnknown()));
    }
    Print.earlier(impact.earlierFindings(), out);
    Print.notes(impact.notes(), out);
    Print.revision(impact.revision(), out);
  }

  private void verdict() {
    out.add(Text.Style.NAME, impact.subject().label());
    if (impact.total() > 0) {
      out.add(" reaches ").add(Text.Style.STRONG, Phrases.and(Totals.phrases(impact.totals())));
      out.add(".");
    } else {
      out.add(
          impact.totalUnknown() > 0
              ? " has no certain reader."
              : impact.namedBy().isEmpty()
                  ? " is used by nothing in the graph."
                  : " is read by no table, but tests or settings name it.");
    }
    if (impact.totalUnknown() > 0) {
      String count = Phrases.number(impact.totalUnknown());
      out.add(Text.Style.WARNING, " Could not tell for " + count + ".");
    }
    out.line(
        impact.tests() == 0 ? "" : " " + Phrases.count(impact.tests(), "test") + " on the way.");
  }

  private void section(Prominence group) {
    List<Impact.Affected> entries =
        impact.affected().stream()
            .filter(
                entry ->
                    (entry.effect() == Impact.Effect.DEPENDS
                            ? Prominence.CODE
                            : Prominence.of(entry.type(), entry.dataset() != null))
                        == group)
            .toList();
    if (!entries.isEmpty()) {
      Print.heading(group.heading(), out);
      entries.forEach(this::entry);
    }
  }

  private void signOff() {
    if (!impact.owners().isEmpty()) {
      Print.heading("Sign-off", out);
    }
    // Those who own the same things, as the members of a team do, share a line.
    Map<List<Object>, List<Impact.Share>> together = new LinkedHashMap<>();
    impact
        .owners()
        .forEach(
            share ->
                together
                    .computeIfAbsent(
                        List.of(share.nodes(), share.names(), share.sources()),
                        key -> new ArrayList<>())
                    .add(share));
    for (List<Impact.Share> shares : together.values()) {
      Impact.Share first = shares.getFirst();
      List<String> names =
          shares.stream()
              .map(share -> Phrases.owner(new Owner(share.name(), share.contact(), "")))
              .toList();
      out.add(
          Text.Style.NAME,
          first.name().isEmpty() ? "No owner" : Phrases.some(names, NAMES_ON_A_LINE));
      out.add(
          Text.Style.DIM,
          first.sources().isEmpty() ? "" : " (" + String.join(", ", first.sources()) + ")");
      out.line(": " + Phrases.some(first.names(), NAMES_ON_A_LINE, first.nodes()));
    }
  }

  private void entry(Impact.Affected entry) {
    Print.item(new Item(entry.id(), entry.name(), entry.type(), entry.file(), entry.line()), out);
    List<String> path = new ArrayList<>(List.of(impact.subject().label()));
    entry.path().forEach(hop -> path.add(Labels.label(hop.id(), hop.name())));
    String columns = Phrases.some(entry.columns(), NAMES_ON_A_LINE);
    out.add(
        switch (entry.effect()) {
          case ROWS -> "  rows" + (columns.isEmpty() ? "" : "; values of " + columns);
          case VALUES -> columns.isEmpty() ? "  values" : "  values of " + columns;
          case NAMES -> "  names it";
          case DEPENDS -> columns.isEmpty() ? "" : "  names " + columns;
          case SHOWS -> owners(entry);
        });
    if (entry.effect() == Impact.Effect.SHOWS) {
      out.line().add(Text.Style.DIM, "  " + String.join(" → ", path));
    } else {
      String before = path.get(path.size() - 2);
      boolean inCode =
          (entry.path().size() == 1
                  ? impact.subject().id()
                  : entry.path().get(entry.path().size() - 2).id())
              .startsWith(Program.SCHEME);
      // The symbol before has a row of its own, with its whole name.
      String from =
          entry.path().getLast().kind().label()
              + " "
              + (inCode
                  ? before.replaceFirst("^.*(::|[./])(?=[^a-z]\\w*(::|\\.)\\w+$)|^.*(::|[./])", "")
                  : before);
      String assumed = entry.strength() == Strength.ASSUMED ? ", assumed" : "";
      out.add(Text.Style.DIM, "  (hop " + entry.hops() + ", " + from + assumed + ")");
    }
    out.line();
  }

  private static String owners(Impact.Affected entry) {
    List<String> owners = entry.owners().stream().map(Phrases::owner).toList();
    return owners.isEmpty() ? "" : "  owner " + Phrases.some(owners, 2);
  }

  private void namedBy() {
    if (!impact.namedBy().isEmpty()) {
      Print.heading("Tests and settings that name it", out);
    }
    for (Impact.Naming naming : impact.namedBy()) {
      Print.place(naming.file(), naming.line(), out);
      out.line(naming.name());
    }
  }

  private void unknown() {
    if (impact.unknown().isEmpty()) {
      return;
    }
    Print.heading("Could not tell", out);
    Map<DiagnosticView, List<String>> beyond = new LinkedHashMap<>();
    for (Impact.Unknown entry : impact.unknown()) {
      List<String> names = beyond.computeIfAbsent(entry.reason(), reason -> new ArrayList<>());
      if (!entry.id().equals(entry.reason().id())) {
        names.add(
            entry.type().isRelation() ? entry.name() : entry.type().label() + " " + entry.name());
      }
    }
    beyond.forEach(
        (reason, names) -> {
          Print.doubt(reason, out);
          if (!names.isEmpty()) {
            out.add(Text.Style.DIM, "  and so: ").line(String.join(", ", names));
          }
        });
    Print.cut(impact.unknown().size(), impact.totalUnknown(), out);
  }
}

package grainline.tools.describe;

import grainline.core.Address;
import grainline.core.Phrases;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.tools.answer.Print;
import grainline.tools.frame.Text;
import grainline.workspace.code.CodeGraph;
import grainline.workspace.code.CodeSymbol;
import grainline.workspace.code.Usage;
import grainline.workspace.lookup.Item;
import grainline.workspace.symbols.Codebase;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What {@code describe} says of a symbol, beside its doc comment.
 *
 * @param source its text, or the start of that
 * @param uses what it implements, extends, takes, returns, holds and calls
 * @param usedBy how many symbols use it
 */
public record SymbolView(
    String signature,
    String visibility,
    List<String> reexports,
    String source,
    int lastLine,
    List<SymbolView.Member> members,
    int totalMembers,
    List<Item> implementers,
    int totalImplementers,
    List<SymbolView.Tie> uses,
    List<SymbolView.Tie> tables,
    int usedBy) {
  public static final int LABEL_WIDTH = 12;
  private static final int LINES = 60;
  private static final int NAMES = 12;

  /** A field, variant, method or item that it defines. */
  public record Member(
      String id, String name, NodeType type, String signature, String file, int line) {}

  /** Something that it depends on, at the first line that does. */
  public record Tie(EdgeKind kind, String id, String name, int line, Strength strength) {}

  /** With a limit of 0 nothing is cut. */
  public static SymbolView of(CodeSymbol symbol, Codebase code, int limit) {
    CodeGraph graph = code.graph();
    List<CodeSymbol> members =
        symbol.kind() == NodeType.FUNCTION || symbol.kind() == NodeType.METHOD
            ? List.of()
            : graph.members(symbol.key());
    List<Usage> incoming = graph.usesOf(symbol.key());
    List<Item> implementers =
        incoming.stream()
            .filter(use -> use.kind() == EdgeKind.IMPLEMENTS || use.kind() == EdgeKind.EXTENDS)
            .map(Usage::source)
            .distinct()
            .flatMap(key -> code.symbol(key).stream())
            .map(Codebase::item)
            .toList();
    Map<List<Object>, Tie> uses = new LinkedHashMap<>();
    // A type's impls may be in any file that has one of its members.
    for (String file :
        Stream.concat(
                Stream.of(symbol),
                symbol.kind() == NodeType.MODULE ? Stream.empty() : members.stream())
            .map(CodeSymbol::file)
            .distinct()
            .toList()) {
      graph.usesIn(file).stream()
          .filter(use -> use.source() == symbol.key() && use.target() != symbol.key())
          .sorted(Comparator.comparingInt(Usage::line))
          .forEachOrdered(
              use ->
                  code.symbol(use.target())
                      .ifPresent(
                          target ->
                              uses.putIfAbsent(
                                  List.of(use.kind(), target.key()),
                                  new Tie(
                                      use.kind(),
                                      target.id(),
                                      target.qualified(),
                                      use.line(),
                                      use.strength()))));
    }
    List<Tie> tables =
        graph.tablesOf(symbol.key()).stream()
            .map(
                use -> {
                  String id = new Address(use.table(), use.column()).id();
                  return new Tie(
                      use.kind(),
                      id,
                      id.replaceFirst("^\\w+:", "").replace('#', '.'),
                      use.line(),
                      use.strength());
                })
            .distinct()
            .toList();
    boolean file = symbol.signature().isEmpty();
    String source =
        file
            ? ""
            : code.files
                .text(symbol.file())
                .lines()
                .skip(symbol.line() - 1L)
                .limit(
                    Math.clamp(
                        symbol.lastLine() - symbol.line() + 1L,
                        1,
                        limit == 0 ? Integer.MAX_VALUE : LINES))
                .collect(Collectors.joining("\n"));
    return new SymbolView(
        symbol.signature(),
        symbol.visibility(),
        graph.aliases(symbol.key()),
        source,
        symbol.lastLine(),
        Phrases.first(members, limit).stream()
            .map(
                each ->
                    new Member(
                        each.id(),
                        each.name(),
                        each.kind(),
                        each.signature(),
                        each.file(),
                        each.line()))
            .toList(),
        members.size(),
        Phrases.first(implementers, limit),
        implementers.size(),
        List.copyOf(uses.values()),
        tables,
        (int)
            incoming.stream()
                .map(Usage::source)
                .filter(key -> key != symbol.key())
                .distinct()
                .count());
  }

  /** {@code line} is the symbol's first. */
  public void print(int line, Text out) {
    Map<String, List<String>> fields = new LinkedHashMap<>();
    fields.put("visibility", visibility.isEmpty() ? List.of() : List.of(visibility));
    fields.put("re-exported", reexports);
    Stream.concat(
            uses.stream()
                .sorted(
                    Comparator.comparing(
                        tie -> tie.kind() == EdgeKind.CALLS || tie.kind() == EdgeKind.USES)),
            tables.stream())
        .forEachOrdered(
            tie ->
                fields
                    .computeIfAbsent(tie.kind().label(), label -> new ArrayList<>())
                    .add(tie.name() + (tie.strength() == Strength.ASSUMED ? " (a guess)" : "")));
    fields.put(
        "used by",
        List.of(
            usedBy == 0
                ? "nothing that resolves to it; `impact` says what may"
                : Phrases.count(usedBy, "symbol") + "; `impact` lists them"));
    fields.values().removeIf(List::isEmpty);
    fields.forEach(
        (label, names) ->
            out.add(Text.Style.DIM, label + " ".repeat(LABEL_WIDTH + 2 - label.length()))
                .line(Phrases.some(names.stream().distinct().toList(), NAMES)));
    if (!source.isEmpty()) {
      long shown = source.lines().count();
      Print.heading(
          "Source, lines "
              + line
              + " to "
              + (line + shown - 1)
              + (line + shown <= lastLine ? " of " + lastLine : ""),
          out);
      out.line(source);
    }
    if (totalMembers > 0) {
      Print.heading("Members (" + totalMembers + ")", out);
      members.forEach(
          member ->
              Print.place(member.file(), member.line(), out)
                  .line(
                      member.signature().isEmpty()
                          ? member.type().label() + " " + member.name()
                          : Phrases.brief(member.signature(), 160)));
      Print.cut(members.size(), totalMembers, out);
    }
    if (totalImplementers > 0) {
      Print.heading("Implemented or extended by (" + totalImplementers + ")", out);
      implementers.forEach(item -> Print.item(item, out).line());
      Print.cut(implementers.size(), totalImplementers, out);
    }
  }
}

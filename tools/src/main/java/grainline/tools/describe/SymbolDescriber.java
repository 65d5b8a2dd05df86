package grainline.tools.describe;

import grainline.workspace.code.CodeSymbol;
import grainline.workspace.generated.Filled;
import grainline.workspace.lookup.Stamp;
import grainline.workspace.symbols.Codebase;
import java.util.List;
import java.util.stream.Collectors;

/** Describes a symbol of code. */
final class SymbolDescriber {
  private SymbolDescriber() {}

  static Description describe(
      CodeSymbol symbol, Codebase code, int limit, Stamp stamp, List<Filled> generated) {
    Description.Neighbours none = new Description.Neighbours(List.of(), 0);
    return new Description(
        symbol.id(),
        symbol.qualified(),
        symbol.kind(),
        symbol.file(),
        symbol.line(),
        symbol.doc(),
        generated.stream().collect(Collectors.toMap(Filled::heading, Filled::text)),
        code.owners(symbol.file()),
        null,
        null,
        List.of(),
        null,
        List.of(),
        0,
        List.of(),
        List.of(),
        0,
        List.of(),
        false,
        List.of(),
        null,
        List.of(),
        none,
        none,
        null,
        null,
        List.of(),
        List.of(),
        null,
        List.of(),
        List.of(),
        null,
        SymbolView.of(symbol, code, limit),
        false,
        stamp);
  }
}

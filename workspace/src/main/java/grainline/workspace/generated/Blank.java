package grainline.workspace.generated;

import grainline.core.Address;
import grainline.core.Digest;
import grainline.core.Phrases;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.io.json.Json;
import grainline.sql.Analysis;
import grainline.sql.lineage.Lineage;
import grainline.workspace.code.CodeSymbol;
import grainline.workspace.index.Index;
import grainline.workspace.index.StoredQuery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Something that no person has written yet.
 *
 * @param facts all that a model is told of it. No value of a row is among them.
 */
public record Blank(String id, String name, Aspect aspect, String facts) {
  private static final int SOURCE_LENGTH = 2500;
  private static final Set<NodeType> SYMBOLS =
      Set.of(
          NodeType.CLASS,
          NodeType.STRUCT,
          NodeType.ENUM,
          NodeType.TRAIT,
          NodeType.INTERFACE,
          NodeType.FUNCTION,
          NodeType.METHOD);

  /** What its answer is kept under, so that it is asked again only when its facts change. */
  public String hash() {
    return Digest.of(aspect.name(), facts);
  }

  /** The blanks of a relation, then those of its columns. */
  public static List<Blank> of(Node table, Index index) {
    List<Blank> blanks = new ArrayList<>();
    List<Node> columns = index.graph().columns(table.id());
    if (table.description().isBlank() && !columns.isEmpty()) {
      String file = table.location().file();
      String sql =
          file.endsWith(".sql") && table.type() == NodeType.MODEL && index.files().exists(file)
              ? "\nSQL: " + Phrases.brief(index.files().text(file), SOURCE_LENGTH)
              : "";
      blanks.add(
          new Blank(
              table.id(),
              table.name(),
              Aspect.SUMMARY,
              table.type().label()
                  + ": "
                  + table.name()
                  + "\ncolumns: "
                  + Phrases.some(
                      columns.stream().map(column -> Address.of(column.id()).column()).toList(), 40)
                  + sql));
    }
    Map<String, String> expressions = expressions(table, index);
    for (Node column : columns) {
      String name = Address.of(column.id()).column();
      String facts =
          "table: "
              + table.name()
              + "\ncolumn: "
              + name
              + line("type", column.get(Property.TYPE))
              + line("description", column.description())
              + line("computed as", expressions.getOrDefault(name, ""));
      for (Aspect aspect : List.of(Aspect.ROLE, Aspect.LABEL)) {
        if (column.get(Property.meta(Json.label(aspect))).isEmpty()) {
          blanks.add(new Blank(column.id(), column.name(), aspect, facts));
        }
      }
    }
    return blanks;
  }

  private static Map<String, String> expressions(Node table, Index index) {
    Map<String, String> expressions = new HashMap<>();
    for (StoredQuery query : Phrases.first(index.queries(table.id()), 1)) {
      Analysis analysis = query.analysis();
      for (Lineage.Output output :
          analysis == null ? List.<Lineage.Output>of() : analysis.lineage().outputs()) {
        String text = output.span().of(query.query().sql());
        expressions.put(output.name(), text.matches("[\\w.*\"`]*") ? "" : text);
      }
    }
    return expressions;
  }

  private static String line(String label, String text) {
    return text.isBlank() ? "" : "\n" + label + ": " + Phrases.brief(text, 300);
  }

  /** The blank of a type or a function with no doc comment. */
  public static List<Blank> of(CodeSymbol symbol, Index index) {
    if (!symbol.doc().isBlank()
        || !SYMBOLS.contains(symbol.kind())
        || !index.files().exists(symbol.file())) {
      return List.of();
    }
    String source =
        index
            .files()
            .text(symbol.file())
            .lines()
            .limit(symbol.lastLine())
            .skip(Math.max(0, symbol.line() - 1))
            .collect(Collectors.joining("\n"));
    return List.of(
        new Blank(
            symbol.id(),
            symbol.qualified(),
            Aspect.SUMMARY,
            symbol.kind().label()
                + ": "
                + symbol.qualified()
                + "\nsource: "
                + Phrases.brief(source, SOURCE_LENGTH)));
  }

  public static Blank ofDomain(String id, String name, List<String> models) {
    return new Blank(
        id,
        name,
        Aspect.TITLE,
        "tables: " + Phrases.some(models.stream().limit(30).sorted().toList(), 30));
  }
}

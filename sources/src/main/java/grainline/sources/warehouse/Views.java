package grainline.sources.warehouse;

import grainline.core.Location;
import grainline.core.SourceMap;
import grainline.sources.Body;
import grainline.sources.Rendering;
import grainline.sql.parse.SqlParser;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.Statement;
import grainline.sql.syntax.Trees;
import grainline.sql.text.Dialect;
import grainline.warehouse.catalog.StoredTable;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Gives a view of the warehouse its SQL, so that lineage runs through it. */
final class Views {
  private Views() {}

  /** The query of a definition, which some engines give with its CREATE VIEW. */
  static String query(StoredTable view, Dialect dialect) {
    for (Statement statement : SqlParser.script(view.sql(), dialect)) {
      if (statement instanceof Statement.Create create && create.query() != null) {
        String query = create.query().span().of(view.sql());
        String names =
            create.columns().stream()
                .map(column -> column.name().span().of(view.sql()))
                .collect(Collectors.joining(", "));
        return names.isEmpty() ? query : "select * from (" + query + ") as listed (" + names + ")";
      }
    }
    return view.sql();
  }

  /** The names of the tables that a query reads, and of its CTEs. */
  static Set<List<String>> reads(String query, Dialect dialect) {
    Set<List<String>> names = new LinkedHashSet<>();
    Set<List<String>> ctes = new HashSet<>();
    Trees.walk(
        SqlParser.script(query, dialect),
        node -> {
          if (node instanceof From.Named named) {
            names.add(named.name().stream().map(Name::text).toList());
          } else if (node instanceof Query.Cte cte) {
            ctes.add(List.of(cte.name().text()));
          }
        });
    names.removeAll(ctes);
    return names;
  }

  static Body body(String query, Location location) {
    Rendering.Query text = new Rendering.Query(query, location.file(), SourceMap.atLine(1));
    return upstream -> new Rendering(List.of(text), List.of(), List.of(), List.of());
  }
}

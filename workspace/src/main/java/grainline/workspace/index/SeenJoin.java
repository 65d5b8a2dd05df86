package grainline.workspace.index;

import grainline.core.Location;
import grainline.sql.Analysis;
import grainline.sql.grain.JoinFact;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An equality join between two relations' own columns that some SQL makes.
 *
 * @param reader the id of the model or query that makes it
 * @param outer it is SQL that keeps the rows that find no match
 */
public record SeenJoin(
    String reader,
    String left,
    List<String> leftColumns,
    String right,
    List<String> rightColumns,
    boolean outer,
    Location location) {

  static List<SeenJoin> in(String reader, List<StoredQuery> queries) {
    Set<SeenJoin> seen = new LinkedHashSet<>();
    for (StoredQuery query : queries) {
      Analysis analysis = query.analysis();
      for (JoinFact join : analysis == null ? List.<JoinFact>of() : analysis.joins()) {
        Map<List<String>, List<JoinFact.Pair>> byTables = new LinkedHashMap<>();
        for (JoinFact.Pair pair : join.on()) {
          byTables
              .computeIfAbsent(
                  List.of(pair.leftTable(), pair.rightTable()), key -> new ArrayList<>())
              .add(pair);
        }
        byTables.forEach(
            (tables, pairs) ->
                seen.add(
                    new SeenJoin(
                        reader,
                        tables.getFirst(),
                        pairs.stream().map(JoinFact.Pair::leftColumn).toList(),
                        tables.getLast(),
                        pairs.stream().map(JoinFact.Pair::rightColumn).toList(),
                        !join.left().mayBeDropped() && !join.kind().equals("inner"),
                        query.query().locate(join.span().start()))));
      }
    }
    return List.copyOf(seen);
  }
}

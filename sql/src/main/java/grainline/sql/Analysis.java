package grainline.sql;

import grainline.core.Diagnostic;
import grainline.sql.grain.JoinFact;
import grainline.sql.grain.Repetitions;
import grainline.sql.lineage.Lineage;
import grainline.sql.schema.Table;
import java.util.List;

/**
 * All that is learned from one query.
 *
 * @param result the query's result as a later query sees it, with an empty id. Its constraints are
 *     what is derived about its rows: keys, periods, and the grain of each repeated measure.
 * @param passedOn the ids of the tables whose rows reach the result with no grouping or dedupe
 */
public record Analysis(
    Table result,
    Lineage lineage,
    List<Diagnostic> gaps,
    List<JoinFact> joins,
    List<Diagnostic> findings,
    Repetitions repetitions,
    List<String> passedOn) {}

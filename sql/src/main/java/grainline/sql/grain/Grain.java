package grainline.sql.grain;

import grainline.sql.schema.Table;
import java.util.List;

/** What is derived about a query's rows. */
public record Grain(
    Table result, List<JoinFact> joins, List<Observation> observations, Repetitions repetitions) {}

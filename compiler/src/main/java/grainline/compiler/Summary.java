package grainline.compiler;

import grainline.core.Diagnostic;
import grainline.sql.lineage.Lineage;
import grainline.sql.schema.Table;
import grainline.sql.text.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is cached of one query. It has positions in the rendered text but no line numbers.
 *
 * @param lookups each table that the analysis asked for; the summary holds while they are the same
 * @param result the query's result, or null if it could not be parsed or bound
 * @param gaps what is not understood; with no result, the one cause
 * @param analysis the whole {@link Analysis}, encoded so that only those who need it pay for it
 */
@SuppressWarnings("ArrayRecordComponent") // Summaries are never compared.
record Summary(
    List<Summary.Lookup> lookups,
    @Nullable Table result,
    List<Diagnostic> gaps,
    List<Lineage.Read> reads,
    byte[] analysis) {

  /** A name, and the id and the hash of the table that it was found to mean. */
  record Lookup(TableName name, String table, String hash) {}
}

package grainline.compiler;

import grainline.compiler.cache.Codec;
import grainline.sources.Rendering;
import grainline.sql.Analysis;
import grainline.sql.lineage.Lineage;
import grainline.sql.schema.Catalog;
import grainline.sql.schema.Table;
import grainline.sql.text.TableName;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** One rendered query of a definition and what was learned from it. */
public final class AnalyzedQuery {
  private final Rendering.Query query;
  private final Summary summary;
  private final String key;
  private final boolean reused;

  AnalyzedQuery(Rendering.Query query, Summary summary, String key, boolean reused) {
    this.key = key;
    this.query = query;
    this.summary = summary;
    this.reused = reused;
  }

  public Rendering.Query query() {
    return query;
  }

  /** The analysis, or nothing if the query could not be parsed. Decoded anew on each call. */
  public Optional<Analysis> analysis() {
    return summary.result() == null
        ? Optional.empty()
        : Optional.of(Codec.decode(summary.analysis(), Analysis.class));
  }

  /** The analysis as {@link Codec} wrote it, or no bytes if there is none. */
  public byte[] encodedAnalysis() {
    return summary.analysis();
  }

  public List<Lineage.Read> reads() {
    return summary.reads();
  }

  /** The name by which the query reads each table, by the table's id. */
  public Map<String, TableName> tableNames() {
    Map<String, TableName> names = new HashMap<>();
    summary.lookups().forEach(lookup -> names.putIfAbsent(lookup.table(), lookup.name()));
    return names;
  }

  /** Values that together decide the query and its analysis, and are far smaller than those. */
  public List<Object> determinants() {
    return List.of(key, summary.lookups(), query.file(), query.map());
  }

  /** Whether the analysis came from the cache. */
  public boolean isReused() {
    return reused;
  }

  /** Puts its entry in the cache among others. */
  public void addTo(Map<String, Record> entries) {
    entries.put(key, summary);
  }

  Summary summary() {
    return summary;
  }

  /** The catalog in which each name means what it did when the query was compiled. */
  public Catalog catalog(Function<String, Table> tables) {
    Map<String, TableName> names = tableNames();
    return name ->
        names.entrySet().stream()
            .filter(entry -> entry.getValue().matches(name))
            .max(Comparator.comparing(entry -> entry.getValue().equals(name)))
            .map(entry -> tables.apply(entry.getKey()))
            .orElseGet(() -> Table.unknown(Relation.undefinedId(name)));
  }
}

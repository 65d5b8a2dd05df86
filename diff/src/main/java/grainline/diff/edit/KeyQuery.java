package grainline.diff.edit;

import grainline.compiler.Compiled;
import grainline.sources.BuildConfig;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Verbatim;
import grainline.sql.write.SqlBuilder;
import grainline.sql.write.Unparser;
import java.util.List;

/** Writes the queries that settle a doubt about a key, in a form that runs as it is. */
public final class KeyQuery {
  private KeyQuery() {}

  /**
   * A dbt model is named by {@code ref}, since its schema depends on who runs it, and it may have
   * no table.
   */
  static From table(Compiled table) {
    boolean ofDbt =
        table.definition().build().storage() != BuildConfig.Storage.EXTERNAL
            && table.definition().node().name().matches("\\w+");
    return ofDbt
        ? new Verbatim("{{ ref('" + table.definition().node().name() + "') }}")
        : SqlBuilder.table(table.definition().relation().parts());
  }

  /** Whether a model still has one row for each value of a key, as a sentence to append. */
  public static String settling(Compiled model, List<String> key) {
    return key.isEmpty()
        ? ""
        : "; the key holds if this gives no rows once it is built: "
            + Unparser.of(model.definition().dialect())
                .query(
                    SqlBuilder.duplicates(
                        table(model), key.stream().map(SqlBuilder::column).toList()));
  }
}

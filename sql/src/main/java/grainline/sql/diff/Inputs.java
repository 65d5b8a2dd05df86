package grainline.sql.diff;

import grainline.sql.plan.BoundQuery;
import grainline.sql.schema.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the tables that a query reads stand for, whatever they are called. */
public interface Inputs {
  /** Each table is itself. */
  Inputs BY_NAME =
      new Inputs() {
        @Override
        public String rows(Table table) {
          return table.id();
        }

        @Override
        public String column(Table table, String name) {
          return name;
        }

        @Override
        public @Nullable BoundQuery inlined(Table table, List<String> read) {
          return null;
        }
      };

  /** A token that is the same for two tables only if they have the same rows. */
  String rows(Table table);

  /** A token that, for tables with the same rows, is the same only for the same values. */
  String column(Table table, String name);

  /** The query to read in place of the table, or null. {@code read} names the columns wanted. */
  @Nullable BoundQuery inlined(Table table, List<String> read);
}

package grainline.compiler;

import grainline.compiler.cache.Codec;
import grainline.sources.Rendering;
import grainline.sql.schema.Table;
import grainline.sql.text.TableName;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The other relations of a workspace, as one definition sees them while it is compiled. */
public interface Surroundings {
  /** The relations whose names end in this table name. */
  List<Relation> namesakes(String table);

  /** At least those relations that a name could mean, in the order of {@link #namesakes}. */
  default List<Relation> candidates(TableName name) {
    return namesakes(name.table());
  }

  /** The table of a relation, or an unknown table. */
  Table table(String id);

  /** A hash that changes whenever that table does. */
  default String hash(String id) {
    return Codec.hash(table(id));
  }

  /** A definition's rendering, with its queries of semantic views written out. */
  default Rendering withViews(String id, Rendering rendering) {
    return rendering;
  }

  /** Whether a table was asked for before it was ready, so that results must be thrown away. */
  default boolean isProvisional() {
    return false;
  }

  /** The id of the table that a name means to a reader with these declared dependencies. */
  default String resolve(TableName name, @Nullable Relation reader, Set<String> declared) {
    Optional<Relation> chosen = TableResolver.choose(name, candidates(name), reader, declared);
    return chosen.isPresent() ? chosen.get().id() : Relation.undefinedId(name);
  }
}

package grainline.compiler;

import grainline.graph.NodeType;
import grainline.sources.Definition;
import grainline.sql.text.TableName;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What decides whether a name in SQL means a definition.
 *
 * @param project the id of its project's node, or ""
 */
public record Relation(String id, NodeType type, String project, TableName name) {
  public static Relation of(Definition definition) {
    return new Relation(
        definition.id(), definition.node().type(), definition.project(), definition.relation());
  }

  /** The id of a table that SQL reads and nothing defines. */
  public static String undefinedId(TableName name) {
    return NodeType.TABLE.id(name.toString());
  }

  /**
   * The relation that a name means, or nothing if none fits or several fit equally well.
   *
   * @param namesakes the relations whose names end as this one does
   * @param reader the relation whose SQL has the name, or null for a statement on its own
   * @param declared the ids of the dependencies that the reader declares, which come first
   */
  public static Optional<Relation> choose(
      TableName name, List<Relation> namesakes, @Nullable Relation reader, Set<String> declared) {
    Relation best = null;
    int bestFit = -1;
    boolean tied = false;
    for (Relation candidate : namesakes) {
      int fit =
          candidate.sharesSchema(name) && candidate.name.matches(name)
              ? candidate.fit(name, reader, declared)
              : -1;
      if (fit > bestFit) {
        best = candidate;
        bestFit = fit;
        tied = false;
      } else if (fit == bestFit) {
        tied = true;
      }
    }
    // Relations with the very same name are one table, so either will do.
    return best == null || (tied && !best.name.equals(name) && !declared.contains(best.id))
        ? Optional.empty()
        : Optional.of(best);
  }

  /** A quick first test, since hundreds of schemas may each have a table of one name. */
  private boolean sharesSchema(TableName asked) {
    int own = name.parts().size();
    int other = asked.parts().size();
    return own < 2 || other < 2 || name.parts().get(own - 2).equals(asked.parts().get(other - 2));
  }

  private int fit(TableName asked, @Nullable Relation reader, Set<String> declared) {
    boolean exact = name.equals(asked);
    boolean self = reader != null && id.equals(reader.id);
    // `{{ this }}` names a database even where the model's own name lacks one, since none is set.
    boolean asThis = type == NodeType.MODEL && asked.parts().size() > name.parts().size();
    if (self && !exact && !asThis) {
      // `from orders` in the model called orders means some other table.
      return -1;
    }
    // A saved query stands for a table of its file's name only where there is no such table.
    return (type == NodeType.QUERY ? 0 : 64)
        + (declared.contains(id) ? 32 : 0)
        + (exact ? 16 : 0)
        + (self ? 8 : 0)
        + (type == NodeType.SOURCE ? 0 : 4)
        + (reader != null && project.equals(reader.project) ? 2 : 0)
        + (reader != null && qualifier().equals(reader.qualifier()) ? 1 : 0);
  }

  private List<String> qualifier() {
    return name.parts().subList(0, name.parts().size() - 1);
  }
}

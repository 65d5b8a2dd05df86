package grainline.sources.bi;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * All that decides the own meaning of a BI tool's dataset, field, join or chart.
 *
 * @param text the whole of it, for people, and the same only for the same meaning
 * @param sql a field's SQL over the columns of its table, with other fields filled in, or ""
 * @param parts what the text says, for telling one kind of edit from another
 */
public record BiDefinition(String text, String sql, List<BiDefinition.Part> parts) {
  /** The name under which it is attached to its node. */
  public static final String NAME = "bi definition";

  public static final BiDefinition NONE = of("");

  /** What a part decides. */
  public enum Aspect {
    /** What chooses a dataset's rows, beside the names of its tables. */
    ROWS,
    KEY,
    GROUPING,
    FILTERS,
    /** A join is declared to repeat rows, so the tool guards sums across it. */
    TO_MANY,
    /** A field's setting that its SQL does not show, such as its time zone. */
    SETTING
  }

  /** One thing that it says. */
  public record Part(Aspect aspect, String text) {}

  public static BiDefinition of(String text) {
    return new BiDefinition(text, "", List.of());
  }

  public BiDefinition withSql(String other) {
    return new BiDefinition(text, other, parts);
  }

  public BiDefinition with(Aspect aspect, Collection<String> texts) {
    return new BiDefinition(
        text,
        sql,
        Stream.concat(
                parts.stream(),
                texts.stream().filter(each -> !each.isEmpty()).map(each -> new Part(aspect, each)))
            .toList());
  }

  /** A join that is declared as {@code one_to_many} and the like. */
  public BiDefinition related(String relationship) {
    return with(
        Aspect.TO_MANY, relationship.endsWith("_to_many") ? List.of(relationship) : List.of());
  }

  public List<String> texts(Aspect aspect) {
    return parts.stream().filter(part -> part.aspect() == aspect).map(Part::text).toList();
  }

  public boolean differs(BiDefinition other, Aspect aspect) {
    return !texts(aspect).equals(other.texts(aspect));
  }
}

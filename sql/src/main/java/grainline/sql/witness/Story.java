package grainline.sql.witness;

import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of the two results that a witness compares: a query, perhaps with the models that it reads
 * written into it, and perhaps with some operators replaced.
 *
 * @param inlined the queries that stand in for tables, by the tables' ids. Any other table is an
 *     input.
 * @param reversed whether it is given each input's rows in the opposite order
 */
public record Story(
    BoundQuery query,
    Map<String, BoundQuery> inlined,
    IdentityHashMap<Plan, Plan> replaced,
    boolean reversed) {
  public Story(BoundQuery query, Map<String, BoundQuery> inlined) {
    this(query, inlined, new IdentityHashMap<>(), false);
  }

  /** The same with another operator in place of one. */
  Story with(Plan old, Plan now) {
    IdentityHashMap<Plan, Plan> all = new IdentityHashMap<>(replaced);
    all.put(old, now);
    return new Story(query, inlined, all, reversed);
  }

  /**
   * The query that a scan in {@code reader} stands for, or null. A model's own table is an input.
   */
  @SuppressWarnings("ReferenceEquality") // A query holds a plan, which is compared by identity.
  @Nullable BoundQuery behind(Plan.Scan scan, BoundQuery reader) {
    BoundQuery model = inlined.get(scan.table().id());
    return model == reader ? null : model;
  }

  List<BoundQuery> queries() {
    return Stream.concat(Stream.of(query), inlined.values().stream()).toList();
  }

  /**
   * A query's column of this name. One that it does not name comes from its star, or is not there.
   */
  static Optional<Column> output(BoundQuery query, String name) {
    return query.outputs().stream()
        .filter(output -> output.name().equals(name))
        .map(BoundQuery.Output::column)
        .findFirst();
  }
}

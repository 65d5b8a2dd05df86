package grainline.compiler.semantic.sql;

import grainline.compiler.semantic.Resolver;
import grainline.compiler.semantic.Term;
import grainline.sources.semantic.Calculation;
import grainline.sources.semantic.Formula;
import grainline.sql.syntax.Name;
import grainline.sql.write.SelectBuilder;
import grainline.sql.write.SqlBuilder;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a metric is asked for.
 *
 * @param groups the dimensions, each with the name of its column
 * @param offset the input by which it is read at an earlier time, or null
 */
record Cut(List<Cut.Group> groups, List<Formula> filters, Calculation.@Nullable Input offset) {
  /** A dimension as it is written, and its column's name. */
  record Group(String name, Name alias) {}

  List<Name> aliases() {
    return groups.stream().map(Group::alias).toList();
  }

  /** A SELECT that starts with the groups' columns of a step. */
  SelectBuilder select(String step) {
    return SqlBuilder.select(aliases().stream().map(SqlBuilder::column).toList())
        .from(SqlBuilder.table(step));
  }

  Cut where(List<Formula> more) {
    return new Cut(groups, Stream.concat(filters.stream(), more.stream()).toList(), offset);
  }

  List<Term> keys(Resolver resolver) {
    return groups.stream().map(group -> resolver.named(group.name(), Resolver.REQUEST)).toList();
  }
}

package grainline.sql.diff;

import grainline.sql.plan.Plan;
import grainline.sql.syntax.Query.Combine.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The arms of a set operation, in no order. A UNION is taken as if it kept its duplicates. */
final class Combination {
  private final Plan.SetOperation combine;
  private final List<String> labels = new ArrayList<>();
  private final List<IntFunction<String>> values = new ArrayList<>();
  private final Map<String, Integer> uses = new HashMap<>();

  Combination(Plan.SetOperation combine) {
    this.combine = combine;
  }

  void add(Block arm, List<Term> row) {
    Hasher hasher = new Hasher(arm);
    String rows = hasher.rows();
    if (combine.kind() != Kind.UNION) {
      rows += hasher.value(Term.of("row", row));
      rows += labels.isEmpty() && combine.kind() == Kind.EXCEPT ? "kept" : "";
    }
    labels.add(rows + uses.merge(rows, 1, Integer::sum));
    values.add(position -> hasher.value(row.get(position)));
  }

  String rows() {
    return Hasher.digest(
        combine.kind().name(),
        combine.kind() == Kind.UNION ? "" : String.valueOf(combine.all()),
        Hasher.digest(labels.stream().sorted().toList()));
  }

  String column(int position) {
    return Hasher.digest(
        IntStream.range(0, labels.size())
            .mapToObj(arm -> labels.get(arm) + values.get(arm).apply(position))
            .sorted()
            .toList());
  }
}

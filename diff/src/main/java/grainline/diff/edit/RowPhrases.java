package grainline.diff.edit;

import grainline.core.Direction;
import grainline.core.Phrases;
import grainline.sql.diff.RowChange;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.step.Printer;
import grainline.sql.step.Step;
import grainline.sql.step.StepText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Says what one change to a query's steps does, to follow the model's name. */
public record RowPhrases(Printer old, Printer now) {
  private static final int LENGTH = QueryEdit.STEP_LENGTH;

  /** One phrase for each change, but one for a filter that is both gone and new. */
  List<String> of(List<RowChange> changes) {
    Map<String, String> phrases = new LinkedHashMap<>();
    for (RowChange change : changes) {
      String filter =
          change instanceof RowChange.FilterAdded added
              ? test(now, added.after().scalars())
              : change instanceof RowChange.FilterRemoved gone
                  ? test(old, gone.before().scalars())
                  : of(change);
      phrases.merge(
          filter,
          of(change),
          (first, second) ->
              first.equals(second) ? first : "moves the filter " + filter + " to other rows");
    }
    return List.copyOf(phrases.values());
  }

  public String of(RowChange change) {
    return switch (change) {
      case RowChange.FilterAdded filter -> "now requires " + test(now, filter.after().scalars());
      case RowChange.FilterRemoved filter ->
          "no longer requires " + test(old, filter.before().scalars());
      case RowChange.FilterReplaced filter -> filter(filter);
      case RowChange.JoinAdded join ->
          "now has " + kind(join.after()) + " to " + join.after().plan().label();
      case RowChange.JoinRemoved join -> "no longer joins " + join.before().plan().label();
      case RowChange.JoinChanged join -> join(join);
      case RowChange.GroupingChanged group -> grouping(group);
      case RowChange.InputReplaced input -> input(tables(input.gone()), tables(input.added()));
      case RowChange.ArmChanged arms ->
          arms.added().isEmpty()
              ? "no longer has " + arm(arms.gone().getFirst())
              : "now has " + arm(arms.added().getFirst());
      case RowChange.LimitChanged limit ->
          limit.added().isEmpty()
              ? "no longer has a limit"
              : limit.gone().isEmpty() ? "now has a limit" : "is limited differently";
      case RowChange.ValueReplaced value ->
          "computes "
              + value.after().column().name()
              + " differently, which it "
              + use(value.reader());
      case RowChange.Unexplained unexplained -> "could not be proved to choose the same rows";
    };
  }

  private static String test(Printer printer, List<Scalar> conditions) {
    return Phrases.brief(printer.print(Scalars.and(conditions)), LENGTH);
  }

  private static String names(Printer printer, List<Scalar> keys) {
    return Phrases.some(
        keys.stream().map(key -> Phrases.brief(printer.print(key), LENGTH / 2)).toList(), 5);
  }

  private String filter(RowChange.FilterReplaced filter) {
    String was =
        old.print(Scalars.and(filter.gone().stream().map(Step.Filter::condition).toList()));
    String is =
        now.print(Scalars.and(filter.added().stream().map(Step.Filter::condition).toList()));
    return switch (filter.passes()) {
      case MORE -> "loosens a filter to " + QueryEdit.excerpt(is, List.of(was));
      case FEWER -> "tightens a filter to " + QueryEdit.excerpt(is, List.of(was));
      case EITHER, NONE ->
          was.length() + is.length() <= LENGTH && !was.equals(is)
              ? "now requires " + is + " in place of " + was
              : "filters differently";
    };
  }

  private static String kind(Step.Join join) {
    String kind = StepText.kind(join);
    return ("aeiou".indexOf(kind.charAt(0)) < 0 ? "a " : "an ") + kind + " join";
  }

  private String join(RowChange.JoinChanged join) {
    String table = join.after().plan().label();
    if (join.before().plan().kind() != join.kind() && join.kind() != join.after().plan().kind()) {
      return "turns its join of "
          + join.before().plan().label()
          + " and "
          + table
          + " around, and so keeps other rows";
    }
    if (join.before().plan().kind() != join.kind()) {
      return "turns its "
          + StepText.kind(join.before())
          + " join to "
          + join.before().plan().label()
          + " into "
          + kind(join.after())
          + (join.matches() == Direction.NONE ? "" : " on other conditions");
    }
    if (join.gained().isEmpty()) {
      return "no longer joins " + table + " on " + test(old, join.lost());
    }
    return join.lost().isEmpty()
        ? "now also joins " + table + " on " + test(now, join.gained())
        : switch (join.matches()) {
          case MORE -> "loosens its join to " + table;
          case FEWER -> "tightens its join to " + table;
          case EITHER, NONE -> "joins " + table + " on other conditions";
        };
  }

  private String grouping(RowChange.GroupingChanged change) {
    Step.Grouping was = change.before();
    Step.Grouping is = change.after();
    if (was == null || is == null) {
      return is != null
          ? "now " + does(now, is)
          : "no longer " + does(old, Objects.requireNonNull(was));
    }
    if (change.lost().isEmpty() && change.gained().isEmpty()) {
      return was.pick() != null
              && is.pick() != null
              && (was.form() == Step.Grouping.Form.FIRST_RANK)
                  == (is.form() == Step.Grouping.Form.FIRST_RANK)
          ? "may keep another row"
              + (is.keys().isEmpty() ? "" : " of each " + names(now, is.keys()))
          : "now " + does(now, is);
    }
    String verb =
        switch (is.form()) {
          case GROUP_BY, SUBTOTALS -> "groups by ";
          case DISTINCT -> "makes DISTINCT compare ";
          case UNION -> "makes its UNION compare ";
          case DISTINCT_ON, FIRST_ROW, FIRST_RANK -> "dedupes by ";
        };
    return change.gained().isEmpty()
        ? "no longer " + verb + names(old, change.lost())
        : change.lost().isEmpty()
            ? "now also " + verb + names(now, change.gained())
            : "now "
                + verb
                + names(now, change.gained())
                + " in place of "
                + names(old, change.lost());
  }

  private static String does(Printer printer, Step.Grouping group) {
    String keys = names(printer, group.keys());
    return switch (group.form()) {
      case GROUP_BY -> keys.isEmpty() ? "aggregates all of some rows" : "groups by " + keys;
      case SUBTOTALS -> "groups by " + keys + " with subtotals";
      case DISTINCT -> "removes duplicates with DISTINCT";
      case UNION -> "removes duplicates with UNION";
      case DISTINCT_ON, FIRST_ROW -> "keeps only one row" + (keys.isEmpty() ? "" : " per " + keys);
      case FIRST_RANK ->
          "keeps only the rows of first rank" + (keys.isEmpty() ? "" : " per " + keys);
    };
  }

  private static List<String> tables(List<Step.Read> reads) {
    return reads.stream().map(read -> read.plan().label()).distinct().toList();
  }

  private static String input(List<String> gone, List<String> added) {
    return added.isEmpty()
        ? "drops a read of " + Phrases.some(gone, 3)
        : gone.equals(added)
            ? "reads " + Phrases.some(added, 3) + " from another place"
            : "now reads "
                + Phrases.some(added, 3)
                + (gone.isEmpty() ? "" : " in place of " + Phrases.some(gone, 3));
  }

  private static String arm(Step.Arm arm) {
    return StepText.subject(arm.arm().plan()) + " in its " + arm.plan().kind();
  }

  private static String use(Step reader) {
    return switch (reader) {
      case Step.Join join -> "joins on";
      case Step.Grouping group -> group.dedupes() ? "removes duplicates by" : "groups by";
      default -> "filters by";
    };
  }
}

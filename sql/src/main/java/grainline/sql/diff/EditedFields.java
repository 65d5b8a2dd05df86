package grainline.sql.diff;

import grainline.core.Span;
import grainline.sql.lineage.ChangedFields;
import grainline.sql.lineage.Tracer;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.PlanRewriter;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalars;
import grainline.sql.plan.Structures;
import grainline.sql.schema.Table;
import grainline.sql.type.DataType;
import grainline.sql.type.DataTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fields of structs and JSON objects that an edit changes. The values of some fields are
 * blanked out in both queries. If a column is then proved the same, it differs only in the parts
 * that those fields flow into.
 */
public final class EditedFields {
  private static final String BLANK = "<blank>";
  private static final int MAX_TRIALS = 48;

  private final BoundQuery before;
  private final BoundQuery after;
  private final BiFunction<BoundQuery, BoundQuery, Difference> compare;

  /** The names of fields that only one of the queries builds. */
  private final Set<String> oneSided = new TreeSet<>();

  /** The names of the other fields that are still blanked out. */
  private final Set<String> blanked;

  /** The names of fields that may hold fields of their own. */
  private final Set<String> nesting = new TreeSet<>();

  private int trials;

  private EditedFields(
      BoundQuery before, BoundQuery after, BiFunction<BoundQuery, BoundQuery, Difference> compare) {
    this.before = before;
    this.after = after;
    this.compare = compare;
    blanked = names(before);
    Set<String> now = names(after);
    oneSided.addAll(blanked);
    oneSided.addAll(now);
    blanked.retainAll(now);
    oneSided.removeAll(blanked);
  }

  /** For each changed column that is proved to differ only in parts, those parts. */
  public static Map<String, Set<List<String>>> between(
      BoundQuery before,
      BoundQuery after,
      Set<String> changed,
      BiFunction<BoundQuery, BoundQuery, Difference> compare) {
    return new EditedFields(before, after, compare).parts(changed);
  }

  private Map<String, Set<List<String>>> parts(Set<String> changed) {
    Difference least = blanked.isEmpty() ? null : trial();
    if (least == null || least.rows() || least.changed().containsAll(changed)) {
      return Map.of();
    }
    // Outer fields go first, so that the blanks that stay are the innermost.
    restore(blanked.stream().filter(nesting::contains).toList(), least);
    restore(blanked.stream().filter(name -> !nesting.contains(name)).toList(), least);
    Map<String, Set<List<String>>> old = reached(before);
    Map<String, Set<List<String>>> now = reached(after);
    Map<String, Set<List<String>>> parts = new HashMap<>();
    for (String column : changed) {
      if (old != null && now != null && !least.changed().contains(column) && !column.equals("*")) {
        Set<List<String>> both = new LinkedHashSet<>(old.getOrDefault(column, Set.of()));
        both.addAll(now.getOrDefault(column, Set.of()));
        parts.put(column, both);
      }
    }
    return parts;
  }

  /** Puts back those of the fields that make no difference, by halves. */
  private void restore(List<String> names, Difference least) {
    if (names.isEmpty() || trials >= MAX_TRIALS) {
      return;
    }
    names.forEach(blanked::remove);
    Difference found = trial();
    if (found.rows() || !least.changed().containsAll(found.changed())) {
      blanked.addAll(names);
      if (names.size() > 1) {
        restore(names.subList(0, names.size() / 2), least);
        restore(names.subList(names.size() / 2, names.size()), least);
      }
    }
  }

  private Difference trial() {
    trials++;
    Function<String, Scalar> blank = name -> new Apply(BLANK, name, List.of());
    return compare.apply(blanked(before, blank), blanked(after, blank));
  }

  /** Where the blanks flow, if each is read from a table. */
  private @Nullable Map<String, Set<List<String>>> reached(BoundQuery query) {
    Column blank = new Column(-1, BLANK, DataTypes.UNKNOWN);
    BoundQuery marked = blanked(query, name -> new Scalar.Ref(blank));
    List<Plan> ctes = new ArrayList<>(marked.ctes());
    ctes.add(new Plan.Scan(Table.unknown(BLANK), BLANK, List.of(blank), Set.of(), "", Span.NONE));
    BoundQuery traced =
        new BoundQuery(
            marked.plan(),
            marked.outputs(),
            marked.rests(),
            List.of(),
            marked.scans(),
            ctes,
            marked.gaps(),
            marked.dialect());
    return ChangedFields.of(
        new Tracer(traced, new Definitions(traced)).lineage(),
        (table, column) -> table.equals(BLANK) ? ChangedFields.WHOLE : Set.of());
  }

  private Set<String> names(BoundQuery query) {
    Set<String> names = new TreeSet<>();
    for (Plan plan : new Definitions(query).plans()) {
      for (Scalar scalar : Scalars.of(plan)) {
        Scalars.each(
            scalar,
            part -> {
              List<Structures.Member> members =
                  part instanceof Apply call ? Structures.members(call, query.dialect()) : null;
              for (Structures.Member member :
                  members == null ? List.<Structures.Member>of() : members) {
                names.add(member.name());
                if (member.value().type().family() == DataType.Family.OTHER) {
                  nesting.add(member.name());
                }
              }
            });
      }
    }
    return names;
  }

  private BoundQuery blanked(BoundQuery query, Function<String, Scalar> blank) {
    return PlanRewriter.rewriteScalars(
        query,
        scalar -> {
          List<Structures.Member> members =
              scalar instanceof Apply call ? Structures.members(call, query.dialect()) : null;
          return members == null ? scalar : blanked((Apply) scalar, members, blank);
        });
  }

  /** The blanks come last, so that a field which is added or moved leaves the others in place. */
  private Scalar blanked(
      Apply call, List<Structures.Member> members, Function<String, Scalar> blank) {
    List<Structures.Member> result = new ArrayList<>();
    Set<String> blanks = new TreeSet<>(oneSided);
    for (Structures.Member member : members) {
      if (oneSided.contains(member.name()) || blanked.contains(member.name())) {
        blanks.add(member.name());
      } else {
        result.add(member);
      }
    }
    blanks.forEach(name -> result.add(new Structures.Member(name, name, blank.apply(name))));
    return Structures.withMembers(call, result);
  }
}

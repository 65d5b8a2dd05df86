package grainline.agent.context;

import grainline.core.Address;
import grainline.core.Phrases;
import grainline.sql.grain.ColumnWords;
import grainline.sql.schema.Constraint;
import grainline.tools.describe.Grain;
import grainline.tools.describe.TableMeanings;
import grainline.workspace.index.Index;
import grainline.workspace.meaning.Clause;
import grainline.workspace.meaning.ColumnMeanings;
import grainline.workspace.meaning.Derivation;
import grainline.workspace.meaning.ModelPlans;
import grainline.workspace.meaning.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** What the SQL says of tables and columns beyond their names, for one question. */
final class SheetFacts {
  /**
   * What questions have worked out so far about one revision. Each fact binds the models upstream,
   * which costs far more than the rest of a question. Safe to share between threads.
   */
  static final class Known {
    private final Map<String, Grain> grains = new ConcurrentHashMap<>();
    private final Map<String, List<Clause>> populations = new ConcurrentHashMap<>();
    private final Map<Address, List<String>> columns = new ConcurrentHashMap<>();
  }

  private static final int MAX_LENGTH = 140;
  private static final int MAX_LABELS = 12;

  private final ModelPlans plans;
  private final TableMeanings tables;
  private final ColumnMeanings columns;
  private final Known known;

  SheetFacts(Index index, Known known) {
    this.known = known;
    plans = new ModelPlans(index);
    tables = new TableMeanings(plans);
    columns = new ColumnMeanings(plans);
  }

  /** What one row stands for, where a key shows it or columns of the table name it. */
  Optional<String> grain(Sheet sheet) {
    return Optional.of(keys(sheet))
        .filter(grain -> grain.presumes().isEmpty() || !grain.probableKey().isEmpty())
        .map(Grain::sentence)
        .map(sentence -> Character.toUpperCase(sentence.charAt(0)) + sentence.substring(1) + ".");
  }

  private Grain keys(Sheet sheet) {
    return known.grains.computeIfAbsent(sheet.id(), id -> tables.keys(sheet.outline()));
  }

  /**
   * The columns over which a number does not add up: by its SQL, or as a balance over the date in
   * its key.
   */
  List<String> notAdditiveAcross(Sheet sheet, Sheet.Column column) {
    for (Constraint.NotAdditive held : sheet.constraints(Constraint.NotAdditive.class)) {
      if (held.column().equals(column.name())) {
        return held.across();
      }
    }
    return !ColumnWords.isBalance(column.name())
        ? List.of()
        : keys(sheet).keys().stream()
            .flatMap(key -> key.columns().stream())
            .filter(ColumnWords::isPeriod)
            .distinct()
            .toList();
  }

  /** The nearest filters and dedupes that all of its rows have passed, here or upstream. */
  Optional<String> population(Sheet sheet, int most) {
    List<Clause> all =
        known.populations.computeIfAbsent(
            sheet.id(),
            id ->
                Derivation.ofRows(plans, id).clauses().stream()
                    .filter(
                        clause ->
                            (clause.kind() == Clause.Kind.FILTER
                                    || clause.kind() == Clause.Kind.DEDUPE)
                                && clause.scope().kind() == Scope.Kind.ALL
                                && clause.weight() == Clause.Weight.TELLING)
                    .toList());
    List<String> texts =
        Clause.nearest(all, most).stream()
            .map(clause -> Phrases.brief(clause.text(), MAX_LENGTH))
            .toList();
    int more = all.size() - texts.size();
    return texts.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "Rows: " + String.join("; ", texts) + (more > 0 ? "; and " + more + " more." : "."));
  }

  /** How a column is computed, and what its codes stand for. */
  List<String> of(Sheet sheet, Sheet.Column column) {
    return known.columns.computeIfAbsent(
        new Address(sheet.id(), column.name()),
        address -> {
          List<String> facts = new ArrayList<>();
          columns
              .formula(address)
              .filter(formula -> formula.length() <= MAX_LENGTH)
              .ifPresent(formula -> facts.add("Computed as " + formula + "."));
          List<String> labels =
              columns.labels(address).entrySet().stream()
                  .map(arm -> arm.getKey() + " is " + arm.getValue())
                  .toList();
          if (!labels.isEmpty()) {
            facts.add(Phrases.some(labels, MAX_LABELS) + ".");
          }
          return facts;
        });
  }
}

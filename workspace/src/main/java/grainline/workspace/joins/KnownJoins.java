package grainline.workspace.joins;

import grainline.compiler.config.Configuration;
import grainline.core.Address;
import grainline.core.Phrases;
import grainline.core.Strength;
import grainline.core.UsageException;
import grainline.graph.Node;
import grainline.graph.Property;
import grainline.sources.Definition;
import grainline.sql.schema.Constraint;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import grainline.workspace.index.SeenJoin;
import grainline.workspace.joins.JoinPaths.Origin;
import grainline.workspace.joins.JoinPaths.Reason;
import grainline.workspace.lookup.Lookup;
import java.util.ArrayList;
import java.util.List;

/** Gathers the joins that someone has declared or written. */
final class KnownJoins {
  private final Index index;
  private final Tables tables;
  private final Links links;

  KnownJoins(Index index, Tables tables, Links links) {
    this.index = index;
    this.tables = tables;
    this.links = links;
  }

  /** Foreign keys and relationships tests. */
  void addReferences() {
    for (Outline outline : tables.all()) {
      for (Definition.Stated stated : outline.constraints()) {
        if (stated.constraint() instanceof Constraint.References key
            && tables.has(key.table())
            && !key.columns().isEmpty()
            && key.columns().size() == key.tableColumns().size()) {
          Reason reason =
              new Reason(
                  Origin.REFERENCE, key.strength(), key.reason(), stated.location().toString());
          Link.Step step =
              links.add(
                  new End(outline.relation().id(), key.columns()),
                  new End(key.table(), key.tableColumns()),
                  reason);
          step.link().contained.add(step.near());
          if (key.strength().atLeast(Strength.DECLARED)) {
            step.link().surelyContained.add(step.near());
          }
        }
      }
    }
  }

  /** Joins in models and in logged queries. */
  void addSeen(List<SeenJoin> joins) {
    for (SeenJoin seen : joins) {
      End left = new End(seen.left(), seen.leftColumns());
      End right = new End(seen.right(), seen.rightColumns());
      if (tables.has(left.table()) && tables.has(right.table()) && !left.equals(right)) {
        Node reader = tables.node(seen.reader());
        long runs = reader.get(Property.RUNS);
        String at = seen.location().toString();
        links.add(
            left,
            right,
            runs < 0
                ? new Reason(
                    Origin.MODEL,
                    Strength.DECLARED,
                    "joined in "
                        + (reader.type().isRelation() ? "" : "the BI tool's ")
                        + reader.name(),
                    at)
                : new Reason(
                    Origin.QUERY_LOG,
                    Strength.OBSERVED,
                    "joined in a logged query that ran " + Phrases.count(runs, "time"),
                    at));
      }
    }
  }

  /** The joins of grainline.yml. Gives a note for each that cannot be used. */
  List<String> addConfigured(Configuration configuration) {
    List<String> notes = new ArrayList<>();
    for (Configuration.Join join : configuration.joins()) {
      try {
        String at = join.location().toString();
        Reason reason = new Reason(Origin.CONFIGURATION, Strength.DECLARED, "listed as a join", at);
        links.add(end(join.from()), end(join.to()), reason);
      } catch (UsageException e) {
        notes.add(join.location() + ": " + Phrases.brief(String.valueOf(e.getMessage()), 300));
      }
    }
    return notes;
  }

  private End end(List<String> names) {
    List<Address> columns =
        names.stream().map(n -> Address.of(Lookup.node(index, n).id())).toList();
    String table = columns.getFirst().node();
    if (!columns.stream().allMatch(column -> column.isColumn() && column.node().equals(table))) {
      throw new UsageException("Each side of a join must name columns of one table, not " + names);
    }
    return new End(table, columns.stream().map(Address::column).toList());
  }
}

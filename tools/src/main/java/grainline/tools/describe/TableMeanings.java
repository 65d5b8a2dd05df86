package grainline.tools.describe;

import grainline.sql.identity.RowIdentity;
import grainline.sql.schema.Table;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import grainline.workspace.meaning.Clause;
import grainline.workspace.meaning.Derivation;
import grainline.workspace.meaning.Identities;
import grainline.workspace.meaning.ModelPlans;
import grainline.workspace.meaning.Numbers;
import java.util.List;

/** What the tables of one index mean. Each table's SQL is bound once for all that is asked. */
public final class TableMeanings {
  private final Index index;
  private final ModelPlans plans;
  private final Identities identities;
  private final Numbers numbers;

  public TableMeanings(Index index) {
    this(new ModelPlans(index));
  }

  public TableMeanings(ModelPlans plans) {
    this.plans = plans;
    index = plans.index();
    identities = new Identities(plans);
    numbers = new Numbers(plans);
  }

  /** A relation's sentence, keys and repeated measures, without its joins. */
  public Grain keys(Outline outline) {
    return reader(outline, measures(outline.table())).read(List.of());
  }

  GrainReader reader(Outline outline, Measures measures) {
    return new GrainReader(outline, identity(outline.relation().id()), measures);
  }

  RowIdentity identity(String id) {
    return identities.of(id);
  }

  Measures measures(Table table) {
    return new Measures(table, index.graph(), numbers);
  }

  List<Clause> population(String id) {
    return Derivation.ofRows(plans, id).clauses();
  }
}

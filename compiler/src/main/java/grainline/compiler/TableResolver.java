package grainline.compiler;

import grainline.compiler.config.TableOverrides;
import grainline.core.Strength;
import grainline.graph.NodeType;
import grainline.sources.LinkContext;
import grainline.sources.identity.TableSpelling;
import grainline.sql.text.Dialect;
import grainline.sql.text.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides which relation a table's name means: with {@link #choose} in the workspace's own SQL, and
 * with {@link #find} as another system spells it.
 */
public final class TableResolver {
  private final TableOverrides overrides;
  private final Map<String, List<Known>> byTable = new HashMap<>();
  private final Map<String, Known> byId = new HashMap<>();
  private final Set<String> schemas = new HashSet<>();

  private record Known(Relation relation, Dialect dialect) {
    String id() {
      return relation.id();
    }

    TableName name() {
      return relation.name();
    }

    /** What builds a table is meant before what declares it, and that before what reads it. */
    int rank() {
      return switch (relation.type()) {
        case MODEL, SEED, SNAPSHOT -> 0;
        case SOURCE -> 1;
        default -> 2;
      };
    }
  }

  public TableResolver(TableOverrides overrides) {
    this.overrides = overrides;
  }

  public void add(Relation relation, Dialect dialect) {
    Known known = new Known(relation, dialect);
    byId.put(relation.id(), known);
    if (relation.type() != NodeType.QUERY
        && relation.type() != NodeType.DERIVED_TABLE
        && relation.type() != NodeType.STREAM) {
      byTable.computeIfAbsent(relation.name().table(), table -> new ArrayList<>()).add(known);
      if (known.rank() < 2) {
        schemas.add(schema(relation.name()));
      }
    }
  }

  /**
   * The relation that a name in SQL means, or nothing if none fits or several tables fit equally
   * well.
   *
   * @param namesakes the relations whose names end as this one does
   * @param reader the relation whose SQL has the name, or null for a statement on its own
   * @param declared the ids of the dependencies that the reader declares, which come first
   */
  public static Optional<Relation> choose(
      TableName name, List<Relation> namesakes, @Nullable Relation reader, Set<String> declared) {
    List<Relation> best = new ArrayList<>(1);
    int bestFit = 0;
    for (Relation candidate : namesakes) {
      int fit = candidate.name().matches(name) ? fit(candidate, name, reader, declared) : -1;
      if (fit > bestFit) {
        best.clear();
        bestFit = fit;
      }
      if (fit == bestFit) {
        best.add(candidate);
      }
    }
    return best.isEmpty() || !(declared.contains(best.getFirst().id()) || areOneTable(best))
        ? Optional.empty()
        : Optional.of(best.getFirst());
  }

  private static int fit(
      Relation candidate, TableName asked, @Nullable Relation reader, Set<String> declared) {
    TableName name = candidate.name();
    NodeType type = candidate.type();
    boolean exact = name.equals(asked);
    boolean self = reader != null && candidate.id().equals(reader.id());
    // `{{ this }}` names a database even where the model's own name lacks one, since none is set.
    boolean asThis = type == NodeType.MODEL && asked.parts().size() > name.parts().size();
    if (self && !exact && !asThis) {
      // `from orders` in the model called orders means some other table.
      return -1;
    }
    // A saved query stands for a table of its file's name only where there is no such table.
    return (type == NodeType.QUERY ? 0 : 64)
        + (declared.contains(candidate.id()) ? 32 : 0)
        + (exact ? 16 : 0)
        + (self ? 8 : 0)
        + (type == NodeType.SOURCE ? 0 : 4)
        + (reader != null && candidate.project().equals(reader.project()) ? 2 : 0)
        + (reader != null && qualifier(name).equals(qualifier(reader.name())) ? 1 : 0);
  }

  /** Whether they all name one table, as the sources of two projects may. */
  private static boolean areOneTable(List<Relation> relations) {
    TableName first = relations.getFirst().name();
    return relations.stream()
        .allMatch(
            other -> other.name().matches(first) && schema(other.name()).equals(schema(first)));
  }

  private static List<String> qualifier(TableName name) {
    return name.parts().subList(0, name.parts().size() - 1);
  }

  /** The name that a new node for this table should have. */
  public TableName rewritten(TableSpelling spelling) {
    return overrides.apply(spelling).map(TableSpelling::name).orElse(spelling.name());
  }

  public Optional<LinkContext.Match> find(TableSpelling given) {
    Optional<TableSpelling> override = overrides.apply(given);
    TableSpelling spelling = override.orElse(given);
    String dbtId = spelling.written().replaceFirst("^(model|seed|snapshot|source)\\.", "$1:");
    if (byId.containsKey(dbtId)) {
      return Optional.of(new LinkContext.Match(dbtId, Strength.DECLARED));
    }
    TableName name = spelling.name();
    List<Known> namesakes = byTable.getOrDefault(name.table(), List.of());
    List<Known> fitting = namesakes.stream().filter(known -> known.name().matches(name)).toList();
    List<Known> exact =
        fitting.stream().filter(known -> known.name().equals(name) && known.rank() < 2).toList();
    Optional<Known> sure = only(exact.isEmpty() ? fitting : exact);
    if (sure.isPresent()) {
      Known found = sure.get();
      boolean whole =
          found.name().equals(name) || (name.parts().size() > 1 && found.name().parts().size() > 1);
      boolean foreign = isForeign(spelling, found);
      Strength strength =
          override.isPresent() || (whole && !foreign) ? Strength.DECLARED : Strength.ASSUMED;
      if (foreign && !whole) {
        return Optional.empty();
      }
      return Optional.of(new LinkContext.Match(found.id(), strength));
    }
    return fitting.isEmpty()
        ? guess(spelling, namesakes)
        : fitting.stream()
            .filter(known -> known.name().equals(name))
            .findFirst()
            .map(known -> new LinkContext.Match(known.id(), Strength.DECLARED));
  }

  /** Databases, and the prefixes of schemas, differ between environments. */
  private Optional<LinkContext.Match> guess(TableSpelling spelling, List<Known> namesakes) {
    String schema = schema(spelling.name());
    List<Known> near =
        namesakes.stream()
            .filter(known -> known.rank() < 2 && !isForeign(spelling, known))
            .toList();
    return only(near.stream().filter(known -> schema(known.name()).equals(schema)).toList())
        .or(
            () ->
                only(
                    near.stream()
                        .filter(known -> known.rank() == 0 && isAlike(schema, schema(known.name())))
                        .toList()))
        .map(known -> new LinkContext.Match(known.id(), Strength.ASSUMED));
  }

  /** The one model of this name, in whichever schema, unless the name is of another database. */
  Optional<LinkContext.Match> sameName(TableSpelling spelling) {
    List<String> parts = spelling.name().parts();
    return only(byTable.getOrDefault(spelling.name().table(), List.of()).stream()
            .filter(known -> known.rank() == 0 && !isForeign(spelling, known))
            .filter(
                known ->
                    parts.size() < 3
                        || known.name().parts().size() < 3
                        || known.name().parts().getFirst().equals(parts.getFirst()))
            .toList())
        .map(known -> new LinkContext.Match(known.id(), Strength.ASSUMED));
  }

  private boolean isAlike(String asked, String own) {
    return !schemas.contains(asked)
        && (own.endsWith("_" + asked)
            || asked.endsWith("_" + own)
            || suffix(own).equals(suffix(asked)));
  }

  /** What follows the target's schema in a name that dbt makes, such as {@code prod_finance}. */
  private static String suffix(String schema) {
    return schema.substring(schema.indexOf('_') + 1);
  }

  private static boolean isForeign(TableSpelling spelling, Known known) {
    Optional<Dialect> platform = Dialect.named(spelling.platform());
    return known.dialect() != Dialect.ANSI
        && known.dialect() != Dialect.DUCKDB
        && (platform.isPresent()
            ? family(platform.get()) != family(known.dialect())
            : Set.of("mysql", "mssql", "sqlserver", "oracle", "mongodb")
                .contains(spelling.platform()));
  }

  /** Engines that read each other's tables. */
  private static Dialect family(Dialect dialect) {
    return switch (dialect) {
      case SPARK, DATABRICKS, ATHENA, TRINO -> Dialect.TRINO;
      case REDSHIFT -> Dialect.POSTGRES;
      default -> dialect;
    };
  }

  /** The best of some candidates, if those that are as good are all the same table. */
  private static Optional<Known> only(List<Known> candidates) {
    List<Known> sorted =
        candidates.stream()
            .sorted(Comparator.comparingInt(Known::rank).thenComparing(Known::id))
            .toList();
    return sorted.stream()
        .findFirst()
        .filter(
            first ->
                areOneTable(
                    sorted.stream()
                        .filter(other -> other.rank() == first.rank())
                        .map(Known::relation)
                        .toList()));
  }

  /** The other sources that declare the same table as this one, as two dbt projects may. */
  List<String> twins(String id) {
    Known known = byId.get(id);
    if (known == null || known.relation().type() != NodeType.SOURCE) {
      return List.of();
    }
    return byTable.getOrDefault(known.name().table(), List.of()).stream()
        .filter(
            other ->
                other.relation().type() == NodeType.SOURCE
                    && !other.id().equals(id)
                    && other.name().equals(known.name()))
        .map(Known::id)
        .toList();
  }

  /** The names of defined tables that end as this one does. */
  List<String> namesakes(TableName name) {
    return byTable.getOrDefault(name.table(), List.of()).stream()
        .filter(known -> known.rank() < 2)
        .map(known -> known.name().toString())
        .distinct()
        .sorted()
        .toList();
  }

  private static String schema(TableName name) {
    return name.parts().size() < 2 ? "" : name.parts().get(name.parts().size() - 2);
  }
}

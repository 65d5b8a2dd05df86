package grainline.compiler.intent;

import grainline.compiler.intent.Models.Model;
import grainline.compiler.intent.Models.Query;
import grainline.core.Location;
import grainline.core.Span;
import grainline.sources.Definition;
import grainline.sql.Analysis;
import grainline.sql.grain.Multiplier;
import grainline.sql.grain.Repetitions;
import grainline.sql.lineage.Lineage;
import grainline.sql.lineage.UseKind;
import grainline.sql.schema.Constraint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Gathers what a project says of a model's rows and of the tables that it joins. */
final class Intents {
  private static final int MAX_DEPTH = 4;
  private static final int MAX_READERS = 50;
  private static final int MAX_KEPT = 500;

  /** How another model joins a table. */
  record Peer(String model, Repetitions.Joined join, Location location) {}

  private final Models models;
  private final Map<String, Optional<Model>> loaded = new HashMap<>();
  private final Map<String, List<Peer>> peers = new HashMap<>();

  Intents(Models models) {
    this.models = models;
  }

  Optional<Model> model(String id) {
    if (loaded.size() > MAX_KEPT) {
      loaded.clear();
    }
    return loaded.computeIfAbsent(id, models::model);
  }

  private List<Model> readers(String id) {
    return models.readers(id).stream()
        .filter(reader -> !reader.equals(id))
        .sorted()
        .limit(MAX_READERS)
        .flatMap(reader -> model(reader).stream())
        .filter(reader -> !reader.queries().isEmpty())
        .toList();
  }

  static List<DeclaredKey> ownKeys(Model model) {
    List<DeclaredKey> keys = new ArrayList<>();
    for (Definition.Stated stated : model.constraints()) {
      if (stated.constraint() instanceof Constraint.Unique key && !key.columns().isEmpty()) {
        keys.add(new DeclaredKey(key.columns(), key, stated.location(), true));
      }
    }
    return keys;
  }

  /** The key that a model's description states, as far as it names columns of the model. */
  static List<String> describedKey(Model model, Analysis analysis) {
    return DescribedKey.of(
        model.description(),
        analysis.lineage().outputs().stream().map(Lineage.Output::name).toList());
  }

  /** Whether the joined table's description says that it has one row for the matched columns. */
  boolean isDescribedAsToOne(Multiplier join) {
    return join.madeAt().equals(Span.NONE)
        && model(join.table())
            .filter(table -> !table.queries().isEmpty())
            .map(table -> describedKey(table, table.queries().getFirst().analysis()))
            .filter(key -> !key.isEmpty() && join.matched().containsAll(key))
            .isPresent();
  }

  /** The declared keys, here and downstream, that the copies made by a join would break. */
  List<DeclaredKey> brokenBy(Multiplier join, Model model, Analysis analysis) {
    List<String> outputs = analysis.lineage().outputs().stream().map(Lineage.Output::name).toList();
    Predicate<String> shared =
        column ->
            join.repeats(List.of(column), outputs)
                && (outputs.contains(column) || analysis.result().open());
    return join.counted() ? List.of() : keys(model, shared, new HashSet<>(), 0);
  }

  /** {@code shared} says on which of the model's columns the copies of a row agree. */
  private List<DeclaredKey> keys(
      Model model, Predicate<String> shared, Set<String> seen, int depth) {
    List<DeclaredKey> keys =
        new ArrayList<>(
            ownKeys(model).stream()
                .filter(key -> key.columns().stream().allMatch(shared))
                .toList());
    for (Model reader : depth < MAX_DEPTH ? readers(model.id()) : List.<Model>of()) {
      Analysis analysis = reader.queries().getFirst().analysis();
      // A reader that filters on what tells the copies apart may keep only one of them.
      boolean passes =
          analysis.passedOn().contains(model.id())
              && analysis.lineage().influences().stream()
                  .noneMatch(use -> use.table().equals(model.id()) && !shared.test(use.column()));
      if (passes && seen.add(reader.id())) {
        for (DeclaredKey key :
            keys(
                reader,
                column -> follows(analysis.lineage(), column, model.id(), shared),
                seen,
                depth + 1)) {
          keys.add(new DeclaredKey(key.columns(), key.key(), key.location(), false));
        }
      }
    }
    return keys;
  }

  /** Whether an output is computed, row by row, from shared columns of the table alone. */
  private static boolean follows(
      Lineage lineage, String column, String table, Predicate<String> shared) {
    return lineage.outputs().stream()
        .filter(output -> output.name().equals(column))
        .findFirst()
        .map(
            output ->
                !output.opaque()
                    && !output.uses().isEmpty()
                    && output.uses().stream()
                        .allMatch(
                            use ->
                                use.table().equals(table)
                                    && (use.kind() == UseKind.COPY
                                        || use.kind() == UseKind.TRANSFORM)
                                    && shared.test(use.column())))
        .orElseGet(
            () ->
                lineage.openStars().size() == 1
                    && lineage.openStars().getFirst().table().equals(table)
                    && shared.test(column));
  }

  /** How the other models join a table on these columns, and perhaps on more. */
  List<Peer> peers(String table, List<String> matched, Model except) {
    return table.isEmpty()
        ? List.of()
        : peers.computeIfAbsent(table, this::joinsOf).stream()
            .filter(
                peer ->
                    !peer.model().equals(except.name())
                        && peer.join().matched().containsAll(matched))
            .toList();
  }

  private List<Peer> joinsOf(String table) {
    List<Peer> found = new ArrayList<>();
    for (Model reader : readers(table)) {
      Query query = reader.queries().getFirst();
      query.analysis().repetitions().joined().stream()
          .filter(join -> join.table().equals(table))
          .forEach(
              join ->
                  found.add(
                      new Peer(reader.name(), join, query.text().locate(join.span().start()))));
    }
    return found;
  }
}

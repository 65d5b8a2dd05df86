package grainline.workspace.edit.fix;

import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.core.Strength;
import grainline.sql.schema.Constraint;
import grainline.workspace.edit.DbtFiles;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Adds a uniqueness test to each model that has none, and whose SQL proves a key. */
record KeyTests(RevisionView view, Properties properties) {
  /** Gives a line for each test. */
  List<String> add(List<Compiled> models) {
    List<String> done = new ArrayList<>();
    for (DbtFiles project : DbtFiles.of(view)) {
      TestForm form = TestForm.of(project, properties);
      for (Compiled model : models.stream().filter(project::isOwn).toList()) {
        untested(model)
            .filter(key -> add(project, model, key, form))
            .ifPresent(
                key ->
                    done.add(
                        model.definition().node().location()
                            + ": unique_test: test that "
                            + view.name(model.id())
                            + " has one row per "
                            + String.join(", ", key)));
      }
    }
    return done;
  }

  private Optional<List<String>> untested(Compiled model) {
    return isTested(model)
        ? Optional.empty()
        : model.table().constraints().stream()
            .flatMap(
                each ->
                    each instanceof Constraint.Unique key
                            && key.strength() == Strength.PROVED
                            && !key.mayFail()
                        ? Stream.of(key)
                        : Stream.empty())
            // The test of several columns takes two NULLs as equal.
            .filter(key -> key.columns().size() == 1 || (key.columns().size() > 1 && key.strict()))
            .map(Constraint.Unique::columns)
            .min(Comparator.comparingInt(List::size));
  }

  private static boolean isTested(Compiled model) {
    return model.definition().constraints().stream()
        .anyMatch(
            stated ->
                stated.constraint() instanceof Constraint.Unique
                    && !stated
                        .location()
                        .file()
                        .equals(model.definition().node().location().file()));
  }

  private boolean add(DbtFiles project, Compiled model, List<String> key, TestForm form) {
    Predicate<Compiled> holds = KeyTests::isTested;
    if (!key.stream().allMatch(column -> properties.isPlain(column, model))) {
      properties.leave(model, "a test of its key " + String.join(", ", key) + " has to quote that");
      return false;
    }
    if (key.size() == 1) {
      return properties.add(project, model, key.getFirst(), form.key(), List.of("unique"), holds);
    }
    if (!form.hasUtils()) {
      properties.leave(
          model, "a test of its key " + String.join(", ", key) + " needs the package dbt_utils");
      return false;
    }
    Map<String, Object> arguments = Map.of("combination_of_columns", key);
    return properties.add(
        project,
        model,
        "",
        form.key(),
        List.of(
            Map.of(
                "dbt_utils.unique_combination_of_columns",
                form.nested() ? Map.of("arguments", arguments) : arguments)),
        holds);
  }
}

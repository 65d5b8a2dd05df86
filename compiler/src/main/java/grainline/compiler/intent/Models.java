package grainline.compiler.intent;

import grainline.compiler.Compiled;
import grainline.compiler.Revision;
import grainline.sources.Definition;
import grainline.sources.Rendering;
import grainline.sql.Analysis;
import java.util.List;
import java.util.Optional;

/** The models of one revision, wherever they are kept. */
public interface Models {
  /** No project, for a statement on its own. */
  Models NONE =
      new Models() {
        @Override
        public Optional<Model> model(String id) {
          return Optional.empty();
        }

        @Override
        public List<String> readers(String id) {
          return List.of();
        }
      };

  /**
   * A relation with the keys that it declares.
   *
   * @param queries those that were analyzed, the full build first
   */
  record Model(
      String id,
      String name,
      String description,
      List<Definition.Stated> constraints,
      List<Query> queries) {
    /** A statement that is no model. */
    public static final Model UNNAMED = new Model("", "", "", List.of(), List.of());

    public static Model of(Compiled compiled) {
      return new Model(
          compiled.id(),
          compiled.definition().node().name(),
          compiled.definition().node().description(),
          compiled.definition().constraints(),
          compiled.queries().stream()
              .flatMap(
                  each ->
                      each.analysis().map(analysis -> new Query(each.query(), analysis)).stream())
              .toList());
    }
  }

  /** Rendered SQL and its analysis. */
  record Query(Rendering.Query text, Analysis analysis) {}

  Optional<Model> model(String id);

  /** The ids of the relations whose SQL reads this one. */
  List<String> readers(String id);

  /** Those of a compiled revision. */
  static Models of(Revision revision) {
    return new RevisionModels(revision);
  }
}

package grainline.compiler.intent;

import grainline.compiler.Compiled;
import grainline.compiler.Revision;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The models of a revision that is in memory. */
final class RevisionModels implements Models {
  private final Revision revision;
  private final Map<String, List<String>> readers = new HashMap<>();

  RevisionModels(Revision revision) {
    this.revision = revision;
    revision
        .relations()
        .forEach(
            (id, model) ->
                model
                    .metadata()
                    .tables()
                    .forEach(
                        table -> readers.computeIfAbsent(table, key -> new ArrayList<>()).add(id)));
  }

  @Override
  public Optional<Model> model(String id) {
    return Optional.ofNullable(revision.relations().get(id)).map(Compiled::borrowed).map(Model::of);
  }

  @Override
  public List<String> readers(String id) {
    return readers.getOrDefault(id, List.of());
  }
}

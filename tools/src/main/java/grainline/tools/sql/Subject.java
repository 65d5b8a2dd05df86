package grainline.tools.sql;

import grainline.compiler.Compiled;
import grainline.compiler.config.Configuration;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.graph.Node;
import grainline.io.text.TextDecoder;
import grainline.sources.sqlfiles.SqlFilesSource;
import grainline.sql.schema.Catalog;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import grainline.sql.text.SqlException;
import grainline.workspace.Context;
import grainline.workspace.index.Drafts;
import grainline.workspace.index.Index;
import grainline.workspace.index.Overview;
import grainline.workspace.lookup.Lookup;
import grainline.workspace.sql.Statements;
import grainline.workspace.witness.Witnesses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The one thing that a request asks about: typed text, a file or a model. */
final class Subject {
  private final SqlTool.Request request;
  private final Context context;
  private final @Nullable Witnesses witnesses;
  private final @Nullable String typed;

  Subject(SqlTool.Request request, Context context, @Nullable Witnesses witnesses) {
    this.witnesses = witnesses;
    this.request = request;
    this.context = context;
    String text = request.sql();
    if (text == null && (request.file() == null || request.file().equals("-"))) {
      text =
          request
              .caller()
              .input()
              .filter(input -> !input.isBlank())
              .orElseThrow(
                  () ->
                      new UsageException(
                          "There is nothing to check. Give a file or a model, the text with --sql or on standard input, or --all."));
    }
    typed = text == null ? null : TextDecoder.normalize(text);
  }

  private String name() {
    return request.file() == null || request.file().equals("-") ? Statements.TYPED : request.file();
  }

  private Path path(String written) {
    try {
      Path path = request.caller().resolve(written, context.workspace());
      if (request.caller().isAgent()
          && !(Files.exists(path)
              ? path.toRealPath().startsWith(context.workspace().toRealPath())
              : path.startsWith(context.workspace()))) {
        throw new UsageException(written + " is outside the workspace. Pass its text as sql.");
      }
      return path;
    } catch (InvalidPathException | IOException e) {
      throw new UsageException(
          "'"
              + Phrases.brief(written, 80)
              + "' is not a file. Pass the text of a statement as sql.");
    }
  }

  Review alone(String ddl) {
    Dialect dialect = Statements.dialect(Objects.requireNonNullElse(request.dialect(), "ansi"));
    String definitions = Review.read(path(ddl));
    Catalog catalog;
    try {
      catalog = Statements.declared(definitions, dialect, name -> Table.unknown(name.toString()));
    } catch (SqlException e) {
      throw new UsageException(
          Statements.text(definitions, ddl).locate(e.span().start()) + ": " + e.reason());
    }
    Review review = new Review(context.workspace(), null, witnesses);
    review.script(typed != null ? typed : Review.read(path(name())), name(), dialect, catalog);
    return review;
  }

  Review within(Index index) {
    Review review = new Review(context.workspace(), index, witnesses);
    Path file = name().equals(Statements.TYPED) ? null : path(name());
    String inside =
        file != null && file.startsWith(context.workspace())
            ? context.workspace().relativize(file).toString().replace('\\', '/')
            : null;
    if (file != null && !Files.isRegularFile(file) && (typed == null || !name().endsWith(".sql"))) {
      Node model = index.names().node(Lookup.relation(index, name()).relation().id());
      if (typed == null) {
        review.stored(model, true);
        return checked(review, model);
      }
      inside = model.location().file();
    }
    String text = typed != null ? typed : Review.read(Objects.requireNonNull(file));
    boolean templated = text.contains("{{") || text.contains("{%") || text.contains("{#");
    Optional<Compiled> draft =
        inside != null && !index.overview().projects().isEmpty()
            ? model(index, text, inside)
            : Optional.empty();
    draft = draft.isEmpty() && templated ? model(index, text, null) : draft;
    if (draft.isPresent()) {
      review.draft(draft.get(), text, inside != null ? inside : name());
    } else {
      review.script(text, inside != null ? inside : name(), dialect(index, text), index.catalog());
    }
    return review;
  }

  private Optional<Compiled> model(Index index, String text, @Nullable String path) {
    return Drafts.compile(context.indexed(), index, text, path)
        .filter(draft -> !draft.definition().project().isEmpty());
  }

  private static Review checked(Review review, Node model) {
    if (review.checked == 0) {
      throw new UsageException(model.name() + " has no SQL. Use `describe` to see what it has.");
    }
    return review;
  }

  /**
   * The dialect asked for, else that of the largest project, else the workspace's, else one that
   * the text parses in.
   */
  private Dialect dialect(Index index, String text) {
    if (request.dialect() != null) {
      return Statements.dialect(request.dialect());
    }
    return index.overview().projects().stream()
        .max(Comparator.comparingInt(project -> project.models().total()))
        .map(Overview.Project::dialect)
        .flatMap(Dialect::named)
        .or(() -> Configuration.read(index.files()).dialect(context.indexed().options()))
        .orElseGet(() -> SqlFilesSource.dialectOf(name(), text));
  }
}

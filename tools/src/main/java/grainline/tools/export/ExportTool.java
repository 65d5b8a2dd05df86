package grainline.tools.export;

import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.io.file.AtomicFiles;
import grainline.tools.answer.Print;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.export.GraphMl;
import grainline.workspace.export.Neo4j;
import grainline.workspace.export.OpenLineage;
import grainline.workspace.export.Pages;
import grainline.workspace.export.Written;
import grainline.workspace.library.DocumentSession;
import grainline.workspace.lookup.Lookup;
import grainline.workspace.lookup.Stamp;
import grainline.workspace.sharing.SharedIndex;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code export}: the graph in a form that other programs read. */
public final class ExportTool implements Tool<ExportTool.Request, ExportTool.Result> {
  /** The forms. */
  public enum Format {
    NEO4J,
    GRAPHML,
    OPENLINEAGE,
    MARKDOWN,
    SITE,
    INDEX
  }

  /** Writes the web page as static files. The page belongs to the application. */
  public interface Site {
    Written write(Path folder, Context context) throws IOException;
  }

  private final @Nullable Site site;

  public ExportTool() {
    this(null);
  }

  public ExportTool(@Nullable Site site) {
    this.site = site;
  }

  /** What to write, and where. */
  public record Request(
      @Parameter(help = "What to write.", form = Parameter.Form.ARGUMENT, required = true)
          Format format,
      @Parameter(
              help =
                  "A server such as bolt://HOST:7687, a file, or for markdown and site a folder.",
              form = Parameter.Form.ARGUMENT,
              required = true)
          String target,
      @Parameter(
              help =
                  "The workspace's name in Neo4j, or the jobs' namespace in OpenLineage. By default its folder's name.")
          @Nullable String name,
      @Parameter(help = "OpenLineage's namespace for the datasets, such as postgres://HOST:5432.")
          @Nullable String namespace,
      Caller caller) {}

  /**
   * What was written.
   *
   * @param nodes nodes; for Markdown, pages; for OpenLineage, events
   * @param removed nodes or pages of an earlier export that are gone from the workspace
   */
  public record Result(
      Format format,
      String target,
      int nodes,
      int relationships,
      int removed,
      List<String> notes,
      Stamp revision) {}

  private interface Content {
    Written write(Writer out) throws IOException;
  }

  @Override
  public Offer offer() {
    return new Offer(
        "export",
        null,
        "Write the graph as a web site, an index to share, Markdown, GraphML, OpenLineage or to Neo4j.",
        "Running it again replaces what it wrote before. Neo4j needs `grainline add neo4j`, and takes its"
            + " login from NEO4J_USERNAME, NEO4J_PASSWORD and NEO4J_DATABASE.",
        "grainline export markdown ../graph-pages");
  }

  @Override
  public Result run(Request request, Context given) {
    Context context = given.exporting();
    Path base = Objects.requireNonNullElse(request.caller().folder(), context.workspace());
    String target =
        request.format() == Format.NEO4J
            ? request.target()
            : base.resolve(request.target()).toAbsolutePath().normalize().toString();
    String name =
        Objects.requireNonNullElse(
            request.name(),
            String.valueOf(context.workspace().toAbsolutePath().normalize().getFileName()));
    return DocumentSession.ask(
        context,
        session -> {
          try {
            Written written =
                switch (request.format()) {
                  case NEO4J -> Neo4j.write(target, name, session, context);
                  case GRAPHML ->
                      file(
                          Path.of(target), "<graphml", out -> GraphMl.write(out, session, context));
                  case OPENLINEAGE ->
                      file(
                          Path.of(target),
                          "{\"eventTime\"",
                          out ->
                              OpenLineage.write(out, session.index(), name, request.namespace()));
                  case MARKDOWN -> Pages.write(Path.of(target), session, context);
                  case SITE -> {
                    if (site == null) {
                      throw new UsageException("Only the command line writes a site.");
                    }
                    yield site.write(Path.of(target), context.holding(session.index()));
                  }
                  case INDEX -> new Written(SharedIndex.write(context, Path.of(target)), 0, 0);
                };
            List<String> notes = new ArrayList<>(session.caveats());
            notes.addAll(Lookup.blindSpots(session.index()));
            notes.addAll(context.untracked());
            return new Result(
                request.format(),
                target,
                written.nodes(),
                written.relationships(),
                written.removed(),
                notes,
                session.stamp());
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  /** Writes a file whole or not at all. Only one whose start has this sign is replaced. */
  private static Written file(Path file, String sign, Content content) throws IOException {
    if (Files.exists(file) && !isReplaceable(file, sign)) {
      throw new UsageException(file + " exists, and is no export of this kind. Name a new file.");
    }
    return AtomicFiles.replace(
        file,
        draft -> {
          try (Writer out = Files.newBufferedWriter(draft)) {
            return content.write(out);
          }
        });
  }

  private static boolean isReplaceable(Path file, String sign) throws IOException {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (java.io.InputStream in = Files.newInputStream(file)) {
      String start = new String(in.readNBytes(200), StandardCharsets.UTF_8);
      return start.isEmpty() || start.contains(sign);
    }
  }

  @Override
  public void print(Result result, Text out) {
    String what =
        switch (result.format()) {
          case NEO4J, GRAPHML ->
              Phrases.count(result.nodes(), "node")
                  + " and "
                  + Phrases.count(result.relationships(), "relationship");
          case OPENLINEAGE -> Phrases.count(result.nodes(), "job event");
          case MARKDOWN, SITE -> Phrases.count(result.nodes(), "page");
          case INDEX -> Phrases.count(result.nodes(), "cached result");
        };
    out.line(
        "Wrote "
            + what
            + " to "
            + result.target()
            + (result.removed() == 0
                ? "."
                : ", and removed " + Phrases.number(result.removed()) + " that are gone."));
    Print.notes(result.notes(), out);
    Print.revision(result.revision(), out);
  }
}

package grainline.tools.describe;

import grainline.graph.Node;
import grainline.tools.answer.Connections;
import grainline.tools.frame.Help;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.code.CodeSymbol;
import grainline.workspace.generated.Blank;
import grainline.workspace.generated.Generated;
import grainline.workspace.index.Index;
import grainline.workspace.library.DocumentSession;
import grainline.workspace.symbols.Codebase;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Describes a model, table, column, exposure or macro. */
public final class DescribeTool implements Tool<DescribeTool.Request, Description> {
  /** A person can scroll, but a wide table would crowd an agent's context. */
  private static final int AGENT_LIMIT = 80;

  private static final int MENTIONS = 8;

  private final Function<Index, TableMeanings> meanings;

  /** What to describe. */
  public record Request(
      @Parameter(help = Help.NAME, form = Parameter.Form.ARGUMENT, required = true) String name,
      @Parameter(help = "Add the rendered SQL.") boolean sql,
      @Parameter(help = "Only the columns whose names contain one of these.") List<String> columns,
      @Parameter(help = "The most items of each list; 0 lists all.") @Nullable Integer limit,
      Caller caller,
      @Parameter(help = Help.AT) @Nullable String at) {}

  public DescribeTool() {
    this(TableMeanings::new);
  }

  /** For a caller that keeps what tables mean from one question to the next. */
  public DescribeTool(Function<Index, TableMeanings> meanings) {
    this.meanings = meanings;
  }

  @Override
  public Offer offer() {
    return new Offer(
        "describe",
        "describe",
        "Show a model's grain, population and columns, a column's origin, a document, or a symbol of code.",
        "Call this before you query or edit a table. Says what one row stands for, which rows it holds, and its keys,"
            + " measures, columns and joins. Also describes a column, a document's URI or a symbol of code.",
        "grainline describe fct_orders");
  }

  @Override
  public Description run(Request request, Context context) {
    int limit =
        Objects.requireNonNullElse(request.limit(), request.caller().isAgent() ? AGENT_LIMIT : 0);
    return context.ask(
        request.at(),
        index ->
            DocumentSession.ask(
                context,
                index,
                false,
                session -> {
                  try (Codebase code = new Codebase(context, session.index())) {
                    return describe(request, limit, session, code, context);
                  }
                }));
  }

  private Description describe(
      Request request, int limit, DocumentSession session, Codebase code, Context context) {
    String name = request.name();
    if (DocumentSession.isUri(name) || session.index().names().resolve(name).isEmpty()) {
      Optional<CodeSymbol> symbol = code.meant(name);
      if (symbol.isPresent()) {
        return SymbolDescriber.describe(
            symbol.get(),
            code,
            limit,
            session.stamp(),
            Generated.of(context, () -> Blank.of(symbol.get(), session.index())));
      }
      Optional<String> uri = session.find(name);
      if (uri.isPresent()
          || (session.isMeantFor(name) && (DocumentSession.isUri(name) || !code.exists()))) {
        return PlaceDescriber.describe(
            session, uri.orElseGet(() -> session.require(name)), request, context);
      }
    }
    Node node = code.node(name);
    int mentions = Objects.requireNonNullElse(request.limit(), MENTIONS);
    return new Describer(session.index(), node, limit, meanings.apply(session.index()))
        .describe(request, context, Connections.ofNode(session, node, mentions));
  }

  @Override
  public void print(Description result, Text out) {
    new DescriptionText(result).print(out);
  }
}

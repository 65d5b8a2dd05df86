package grainline.tools.impact;

import grainline.core.Diagnostic;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.graph.Node;
import grainline.io.text.MarkdownText;
import grainline.tools.frame.Help;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.change.WhatIf;
import grainline.workspace.code.CodeSymbol;
import grainline.workspace.edit.Patch;
import grainline.workspace.edit.rename.Rename;
import grainline.workspace.findings.Draft;
import grainline.workspace.findings.Earlier;
import grainline.workspace.findings.FindingStore;
import grainline.workspace.impact.CodeReach;
import grainline.workspace.impact.Impact;
import grainline.workspace.impact.Reach;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.Item;
import grainline.workspace.symbols.Codebase;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what depends on a column, a model or a macro, through to exposures and their owners. */
public final class ImpactTool implements Tool<ImpactTool.Request, Impact> {
  /** What is to change. */
  public record Request(
      @Parameter(help = Help.NAME, form = Parameter.Form.ARGUMENT, required = true) String name,
      @Parameter(
              help =
                  "A change to try: drop or retype a column, or give a model a new grain. rename gives the patch.")
          WhatIf.@Nullable Kind change,
      @Parameter(help = "With change: the new name, type or grain, such as 'customer_id, week'.")
          @Nullable String to,
      @Parameter(help = "With rename: its plain copies too.") boolean through,
      @Parameter(help = "Only the names, without lines, paths and owners.") boolean brief,
      @Parameter(help = "Keep the answer as a finding.", mcp = false) boolean save,
      @Parameter(help = Help.LIMIT, fallback = "50") int limit,
      @Parameter(help = Help.AT) @Nullable String at) {}

  @Override
  public Offer offer() {
    return new Offer(
        "impact",
        "impact",
        "List everything that a change to a column, model or macro would reach.",
        "Call this before you change, rename or drop a column, model, source or macro. Follows"
            + " column lineage through stars, macros, filters and joins to every model and"
            + " dashboard, with the path and the owners. What could not be told is always"
            + " listed.",
        "grainline impact stg_orders.total");
  }

  @Override
  public Impact run(Request request, Context context) {
    WhatIf.Kind change = request.change();
    if (request.at() != null && (change != null || request.save())) {
      throw new UsageException("--change and --save are for the working tree. Leave out --at.");
    }
    if (change == null && request.to() != null) {
      throw new UsageException("--to goes with --change rename, retype or grain.");
    }
    return context.ask(
        request.at(),
        index -> {
          Node subject;
          Impact impact;
          try (Codebase code = new Codebase(context, index)) {
            Optional<CodeSymbol> symbol = code.meant(request.name());
            if (symbol.isPresent()) {
              if (change != null || request.save()) {
                throw new UsageException(
                    "--change and --save are for data. For code, edit it and run `check`.");
              }
              return CodeReach.ofSymbol(code, symbol.get(), index, request.limit())
                  .with(null, List.of(), request.brief());
            }
            subject = code.node(request.name());
            Reach reach = new Reach(index, subject);
            impact =
                code.exists()
                    ? CodeReach.beside(code, reach::answer, request.limit())
                    : reach.answer(request.limit());
          }
          Impact.Tried tried = null;
          if (change != null) {
            tried = tried(request, change, subject, index, context);
          }
          if (request.save()) {
            save(impact.with(tried, List.of(), false), context, index);
          }
          List<String> touched =
              Stream.concat(
                      Stream.of(subject.id()), impact.affected().stream().map(Impact.Affected::id))
                  .toList();
          return impact.with(tried, Earlier.on(context, index, touched), request.brief());
        });
  }

  private static Impact.Tried tried(
      Request request, WhatIf.Kind change, Node subject, Index index, Context context) {
    String to = Objects.requireNonNullElse(request.to(), "");
    boolean renames = change == WhatIf.Kind.RENAME && !to.isBlank();
    if (renames && subject.type().isRelation()) {
      return new Impact.Tried(
          List.of(), 0, Rename.patch(context, index, subject, to, request.through(), false), null);
    }
    List<Diagnostic> found = new WhatIf(index, subject, change, to).findings(context);
    List<Diagnostic> listed = Phrases.first(found, request.limit());
    try {
      Patch patch =
          renames ? Rename.patch(context, index, subject, to, request.through(), false) : null;
      return new Impact.Tried(listed, found.size(), patch, null);
    } catch (UsageException refusal) {
      return new Impact.Tried(listed, found.size(), null, refusal.getMessage());
    }
  }

  private void save(Impact impact, Context context, Index index) {
    Text text = new Text(false);
    print(impact, text);
    Item subject = impact.subject();
    FindingStore store = new FindingStore(context, index);
    store.save(
        new Draft(
            store.idFor("impact-", subject.id()),
            subject.id(),
            "impact",
            "note",
            text.toString().lines().findFirst().orElseThrow(),
            MarkdownText.block(text.toString(), "text"),
            impact.affected().stream().map(Impact.Affected::id).toList(),
            List.of(),
            Caller.PERSON.author(context)));
  }

  @Override
  public int budget() {
    return 7000;
  }

  @Override
  public void print(Impact result, Text out) {
    new ImpactText(result, out).print();
  }
}

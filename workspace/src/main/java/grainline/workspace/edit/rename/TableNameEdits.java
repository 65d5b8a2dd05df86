package grainline.workspace.edit.rename;

import grainline.compiler.AnalyzedQuery;
import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.core.Replacement;
import grainline.core.Span;
import grainline.sources.Rendering;
import grainline.sources.dbt.project.Reference;
import grainline.sql.SqlAnalyzer;
import grainline.sql.bind.NameUses;
import grainline.sql.edit.NameChange;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.Trees;
import grainline.workspace.edit.Draft;
import grainline.workspace.edit.Manual;
import grainline.workspace.edit.Placement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Edits the SQL that spells a table's name out, where a model's rename changes that name. */
record TableNameEdits(RevisionView view, Draft draft, Compiled table, NameChange change) {
  void edit(Compiled reader) {
    for (AnalyzedQuery analyzed : reader.queries()) {
      Rendering.Query query = analyzed.query();
      if (analyzed.analysis().isEmpty() || !query.file().matches(".*\\.(sql(\\.\\w+)?|lkml)")) {
        continue;
      }
      NameUses names =
          SqlAnalyzer.names(
              query.sql(), reader.definition().dialect(), analyzed.catalog(view::table));
      Placement placement = new Placement(query, draft.text(query.file()));
      if (query.map().pieces().isEmpty()) {
        placement.anchorByLine(change);
      }
      for (From.Named read : names.nodes(From.Named.class)) {
        if (names.plan().scans().stream()
            .anyMatch(
                scan -> scan.span().equals(read.span()) && scan.table().id().equals(table.id()))) {
          draft.edit(query.file(), edits(names, read, placement), Manual.Kind.SQL);
        }
      }
    }
  }

  private List<Replacement> edits(NameUses names, From.Named read, Placement placement) {
    List<Replacement> edits = new ArrayList<>();
    Rendering.Query query = placement.query();
    Span last = read.name().getLast().span();
    for (Span word : change.wordsIn(last.of(query.sql()))) {
      Span rendered = word.moved(last.start());
      // On a line with a ref, the word is the ref's, which is edited as such.
      placement
          .place(change.at(rendered, query.sql()))
          .filter(edit -> !Reference.byName(draft.text(query.file())).containsKey(edit.span()))
          .ifPresent(edits::add);
    }
    if (qualifies(names, read)) {
      Replacement alias = Replacement.insert(read.span().end(), " as " + change.from());
      query
          .map()
          .origin(read.span())
          .map(written -> Replacement.insert(written.end(), alias.text()))
          .or(() -> placement.place(alias))
          .ifPresent(edits::add);
    }
    return edits;
  }

  /** Whether its SELECT calls the table by its own name, which an alias then keeps. */
  private boolean qualifies(NameUses names, From.Named read) {
    if (names.nodes(From.Aliased.class).stream().anyMatch(aliased -> aliased.from().equals(read))) {
      return false;
    }
    return names.nodes(Query.Select.class).stream()
        .filter(select -> select.span().contains(read.span()))
        .reduce((outer, inner) -> inner)
        .stream()
        .flatMap(
            select ->
                Stream.concat(
                    Trees.all(select, Expr.Ref.class).stream()
                        .flatMap(ref -> ref.parts().stream().limit(ref.parts().size() - 1L)),
                    Trees.all(select, Expr.Star.class).stream()
                        .flatMap(
                            star ->
                                star.owner() instanceof Expr.Ref ref
                                    ? ref.parts().stream()
                                    : Stream.empty())))
        .anyMatch(part -> change.isOld(part.text()));
  }
}

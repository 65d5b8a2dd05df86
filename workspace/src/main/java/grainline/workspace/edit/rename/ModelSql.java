package grainline.workspace.edit.rename;

import grainline.compiler.Compiled;
import grainline.core.Location;
import grainline.core.Replacement;
import grainline.core.Span;
import grainline.core.UsageException;
import grainline.sources.Rendering;
import grainline.sources.dbt.ModelText;
import grainline.sql.SqlAnalyzer;
import grainline.sql.bind.NameUses;
import grainline.sql.edit.ColumnRename;
import grainline.sql.edit.NameChange;
import grainline.sql.edit.OuterSelect;
import grainline.sql.edit.RenameProof;
import grainline.sql.plan.Plan;
import grainline.sql.schema.Table;
import grainline.sql.syntax.Name;
import grainline.sql.text.SqlException;
import grainline.workspace.edit.Draft;
import grainline.workspace.edit.Manual;
import grainline.workspace.edit.Placement;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Edits one model's SQL for a column's rename. Each way to do that is rendered and bound, and the
 * first that is proved to keep the model's meaning is taken.
 */
final class ModelSql {
  /** A name that no query has, which tells whether the new name is what a failure comes from. */
  private static final String UNUSED = "zq_unused_qz";

  private static final int MAX_STEERING = 6;
  private static final Pattern SET_OPERATION =
      Pattern.compile("(?i)\\b(union|intersect|except\\s+distinct)\\b");

  /** What is asked of the model. */
  enum Role {
    DEFINES,
    KEEPS_NAME,
    CARRIES_NAME,
    /** It keeps the old name even where a star would pass the new one on. */
    HIDES_NAME
  }

  /**
   * One way to edit it.
   *
   * @param unplaced the places of the edits that the file has no text for
   * @param queries each query with the edits that were placed
   */
  private record Proposal(
      List<Replacement> edits, List<Location> unplaced, List<String> queries, boolean renames) {}

  private record Proved(List<Replacement> edits, boolean renames) {}

  private final Compiled model;
  private final RenamedTables upstream;
  private final Draft draft;
  private final String file;
  private final Template template;

  /** The table that its star passes the column on from without knowing of it, or "". */
  private final String supposed;

  ModelSql(Compiled model, RenamedTables upstream, Draft draft, String supposed) {
    this.model = model;
    this.upstream = upstream;
    this.draft = draft;
    this.supposed = supposed;
    file = model.definition().node().location().file();
    template = new Template(upstream.view(), model, draft.text(file), upstream.change());
  }

  /** Drafts the edits or the manual steps, and says whether its own column takes the new name. */
  boolean edit(Role role) {
    try {
      for (Span word : template.unseen) {
        draft.leave(
            draft.locate(file, word.start()),
            Manual.Kind.SQL,
            "could not tell whether this names the column: it is in no SQL that could be rendered");
      }
      return template.queries.isEmpty() ? unread(role) : search(role);
    } catch (SqlException e) {
      return unread(role);
    }
  }

  private boolean unread(Role role) {
    draft.leave(
        model.problems().isEmpty()
            ? model.definition().node().location()
            : model.problems().getFirst().location(),
        Manual.Kind.SQL,
        "could not tell how " + name() + " uses the column: its SQL is not understood");
    return role == Role.DEFINES;
  }

  /** Whether a set operation downstream may take its columns by their places. */
  private boolean isReadByPosition() {
    return Readers.below(upstream.view(), model.id()).stream()
        .filter(reader -> reader.metadata().tables().contains(model.id()))
        .flatMap(reader -> reader.rendering().queries().stream())
        .anyMatch(query -> SET_OPERATION.matcher(query.sql()).find());
  }

  private String name() {
    return model.definition().node().name();
  }

  private boolean search(Role role) {
    NameChange change = upstream.change();
    for (Role tried : role == Role.CARRIES_NAME ? List.of(role, Role.KEEPS_NAME) : List.of(role)) {
      Proved proved = proved(tried, upstream, List.of());
      if (tried == Role.HIDES_NAME && proved != null && proved.renames()) {
        proved =
            Objects.requireNonNullElse(
                wrapped(tried, new NameChange(change.to(), change.from())), proved);
      }
      if (proved != null) {
        draft.edit(file, proved.edits(), Manual.Kind.SQL);
        return proved.renames();
      }
      NameChange harmless = new NameChange(change.from(), UNUSED);
      if (proved(tried, new RenamedTables(upstream.view(), harmless, upstream.ids()), List.of())
          != null) {
        throw collision();
      }
    }
    Proved wrapped = role == Role.DEFINES ? wrapped(role, change) : null;
    return wrapped == null ? leave(role) : draft.edit(file, wrapped.edits(), Manual.Kind.SQL);
  }

  /** Renames a column of its result in a SELECT around all of its SQL. */
  private @Nullable Proved wrapped(Role role, NameChange outer) {
    String text = draft.text(file);
    int end = text.stripTrailing().length();
    Optional<OuterSelect> select =
        OuterSelect.renaming(
            before(upstream).getFirst(), outer, upstream.change(), isReadByPosition());
    if (select.isEmpty() || !template.isRenderable()) {
      return null;
    }
    return IntStream.of(new ModelText(text).start(), 0)
        .distinct()
        .mapToObj(
            start ->
                List.of(
                    Replacement.insert(start, select.get().before()),
                    Replacement.insert(end, "\n" + select.get().after())))
        .map(around -> proved(role, upstream, around))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private @Nullable Proved proved(Role role, RenamedTables others, List<Replacement> around) {
    boolean readsItself = model.metadata().tables().contains(model.id());
    for (boolean loosely : List.of(false, true)) {
      for (boolean own : readsItself ? List.of(false, true) : List.of(false)) {
        RenamedTables tables = own ? others.with(model.id()) : others;
        List<NameUses> before = before(tables);
        Proposal proposal =
            propose(before, around.isEmpty() ? role : Role.KEEPS_NAME, tables, loosely);
        for (List<Replacement> edits :
            withSteering(
                Stream.concat(proposal.edits().stream(), around.stream()).toList(),
                tables.change())) {
          RenameProof.Outcome outcome = outcome(before, proposal, edits, tables);
          boolean renames = outcome == RenameProof.Outcome.RENAMED;
          if (outcome != RenameProof.Outcome.OTHER
              && (renames || role != Role.DEFINES)
              && (renames == own || !readsItself)) {
            return new Proved(edits, renames);
          }
        }
      }
    }
    return null;
  }

  private List<NameUses> before(RenamedTables tables) {
    return template.queries.stream()
        .map(placement -> bind(placement.query().sql(), tables, tables::before))
        .toList();
  }

  private NameUses bind(String sql, RenamedTables tables, Function<String, Table> version) {
    Function<String, Table> known =
        id ->
            id.equals(supposed)
                ? tables.named(version.apply(id), tables.change().from())
                : version.apply(id);
    return SqlAnalyzer.names(sql, model.definition().dialect(), tables.catalog(model, known));
  }

  /** {@code loosely} lets a name that a tag prints change along with the reference in its item. */
  private Proposal propose(
      List<NameUses> before, Role role, RenamedTables tables, boolean loosely) {
    List<Replacement> edits = new ArrayList<>();
    List<Location> unplaced = new ArrayList<>();
    List<String> queries = new ArrayList<>();
    List<ColumnRename> renames = new ArrayList<>();
    for (int i = 0; i < before.size(); i++) {
      Placement placement = template.queries.get(i);
      renames.add(
          new ColumnRename(
              before.get(i),
              new ColumnRename.Goal(
                  tables.change(),
                  tables.ids(),
                  role == Role.DEFINES,
                  role == Role.CARRIES_NAME,
                  role == Role.DEFINES && isReadByPosition(),
                  name -> loosely && !placement.isVerbatim(name))));
      List<Replacement> kept = new ArrayList<>();
      for (Replacement edit : renames.getLast().edits()) {
        Optional<Replacement> placed =
            placement
                .place(edit)
                .filter(made -> made.text().matches("\\w+") || template.takesAlias(made.span()));
        placed.ifPresentOrElse(
            edits::add, () -> unplaced.add(placement.query().locate(edit.span().start())));
        placed.ifPresent(unused -> kept.add(edit));
      }
      String sql = placement.query().sql();
      queries.add(Replacement.conflict(kept) ? sql : Replacement.apply(sql, kept));
    }
    return new Proposal(edits, unplaced, queries, renames.getFirst().renamesOutput());
  }

  /** The edits alone, with all places that steer the template, and with each one of those. */
  private List<List<Replacement>> withSteering(List<Replacement> edits, NameChange change) {
    List<Replacement> steering =
        template.steering.stream().map(word -> change.at(word, draft.text(file))).toList();
    return Stream.concat(
            Stream.of(List.<Replacement>of(), steering),
            steering.stream().limit(MAX_STEERING).map(List::of))
        .distinct()
        .map(more -> Stream.concat(edits.stream(), more.stream()).toList())
        .filter(all -> !Replacement.conflict(all))
        .toList();
  }

  /** What all of its queries agree on. */
  private RenameProof.Outcome outcome(
      List<NameUses> before, Proposal proposal, List<Replacement> edits, RenamedTables tables) {
    List<String> after =
        template.isRenderable() ? template.render(edits, tables::after) : proposal.queries();
    Set<RenameProof.Outcome> outcomes = EnumSet.noneOf(RenameProof.Outcome.class);
    try {
      for (int i = 0; i < after.size() && after.size() == before.size(); i++) {
        outcomes.add(
            RenameProof.of(
                before.get(i),
                bind(after.get(i), tables, tables::after),
                tables.change(),
                tables.ids()));
      }
    } catch (SqlException e) {
      return RenameProof.Outcome.OTHER;
    }
    return outcomes.size() == 1 ? outcomes.iterator().next() : RenameProof.Outcome.OTHER;
  }

  private UsageException collision() {
    NameChange change = upstream.change();
    Rendering.Query query = template.queries.getFirst().query();
    NameUses names = before(upstream).getFirst();
    int offset =
        Stream.concat(
                names.nodes(Name.class).stream()
                    .filter(n -> change.isNew(n.text()))
                    .map(Name::span),
                Stream.concat(
                    names.stars().stream()
                        .filter(
                            star -> star.columns().stream().anyMatch(c -> change.isNew(c.name())))
                        .map(star -> star.syntax().span()),
                    names.plan().scans().stream()
                        .filter(
                            scan -> scan.columns().stream().anyMatch(c -> change.isNew(c.name())))
                        .map(Plan.Scan::span)))
            .findFirst()
            .orElse(Span.NONE)
            .start();
    return new UsageException(
        "%s: %s has a column called %s here already, and the two would be mixed up. Choose another name."
            .formatted(query.locate(offset), name(), change.to()));
  }

  /**
   * No way was proved. Where a tag prints some of the references, the others are still edited.
   * Otherwise the edits themselves alter its meaning, and a build that fails is the lesser harm.
   */
  private boolean leave(Role role) {
    RenamedTables tables = role == Role.DEFINES ? upstream.with(model.id()) : upstream;
    List<NameUses> before = before(tables);
    Proposal proposal =
        propose(before, role == Role.DEFINES ? role : Role.KEEPS_NAME, tables, false);
    String old = upstream.change().from();
    if (!proposal.unplaced().isEmpty() && followsInputs(tables)) {
      draft.leave(
          proposal.unplaced().getFirst(),
          Manual.Kind.SQL,
          "a macro lines the columns of its inputs up by name, so %s and %s would be two columns of %s. Rename it in the other inputs too, or merge the two here"
              .formatted(old, upstream.change().to(), name()));
      return false;
    }
    for (Location at : proposal.unplaced()) {
      draft.leave(
          at, Manual.Kind.SQL, "a macro or a variable builds the text that names " + old + " here");
    }
    if (proposal.unplaced().isEmpty()) {
      Location at =
          proposal.edits().isEmpty()
              ? firstRead(before.getFirst())
              : draft.locate(file, proposal.edits().getFirst().span().start());
      draft.leave(
          at,
          Manual.Kind.SQL,
          "no edit was proved to keep the names and values of %s. It may make one out of the name %s, as a loop's alias, UNPIVOT, NATURAL JOIN and a whole row as JSON do"
              .formatted(name(), old));
    } else if (template.isRenderable()) {
      List<Replacement> plain =
          proposal.edits().stream()
              .filter(edit -> template.queries.stream().anyMatch(query -> query.shows(edit.span())))
              .toList();
      draft.edit(file, plain, Manual.Kind.SQL);
    }
    return proposal.renames();
  }

  /** Whether its template prints the new name beside the old one with no edit at all. */
  private boolean followsInputs(RenamedTables tables) {
    NameChange change = tables.change();
    return template.isRenderable()
        && template.render(List.of(), tables::after).stream()
            .anyMatch(
                sql ->
                    !change.wordsIn(sql).isEmpty()
                        && !NameChange.words(change.to(), sql).isEmpty());
  }

  private Location firstRead(NameUses names) {
    return names.plan().scans().stream()
        .filter(scan -> upstream.ids().contains(scan.table().id()))
        .findFirst()
        .map(scan -> template.queries.getFirst().query().locate(scan.span().start()))
        .orElse(model.definition().node().location());
  }
}

package grainline.workspace.change;

import grainline.compiler.Compiled;
import grainline.compiler.Sources;
import grainline.compiler.Understanding;
import grainline.compiler.Workers;
import grainline.compiler.view.RevisionView;
import grainline.core.Address;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Severity;
import grainline.core.Span;
import grainline.core.UsageException;
import grainline.diff.Comparison;
import grainline.diff.GrainChange;
import grainline.diff.rules.Findings;
import grainline.graph.Node;
import grainline.io.snapshot.Snapshot;
import grainline.sources.Body;
import grainline.sources.Cache;
import grainline.sources.Contribution;
import grainline.sources.Definition;
import grainline.sources.LinkContext;
import grainline.sources.Rendering;
import grainline.sources.Settings;
import grainline.sources.Source;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Table;
import grainline.sql.text.TimeUnit;
import grainline.sql.write.Quoting;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import grainline.workspace.index.Workspace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A change that is described and not written yet. Both revisions read the subject through a wrapper
 * query, the second with the change in it, and are then compared like any others.
 */
public final class WhatIf {
  /** What may be supposed. */
  public enum Kind {
    DROP,
    RENAME,
    RETYPE,
    GRAIN
  }

  private static final String SAME = "select * from ";
  private static final Pattern TYPE = Pattern.compile("[A-Za-z][\\w ]*(\\([\\d, ]+\\))?");

  private final String id;
  private final Outline outline;

  /** What stands before and after the subject's own rows in the wrapper. */
  private String before = SAME;

  private String after = "";

  /** Throws {@link UsageException} if the description is incomplete. */
  public WhatIf(Index index, Node subject, Kind kind, String to) {
    Address address = Address.of(subject.id());
    id = address.node();
    outline =
        index
            .outline(id)
            .orElseThrow(
                () ->
                    new UsageException(
                        "Only a model, a table or one of their columns can be changed, and "
                            + subject.name()
                            + " is none."));
    if (address.isColumn() == (kind == Kind.GRAIN)) {
      throw new UsageException(
          kind == Kind.GRAIN
              ? "A new grain is a model's: leave the column out."
              : "Name the column too, as in " + subject.name() + ".total.");
    }
    if (to.isBlank() != (kind == Kind.DROP)
        || (kind == Kind.RETYPE && !TYPE.matcher(to).matches())) {
      throw new UsageException(
          switch (kind) {
            case DROP -> "A drop takes no --to.";
            case RENAME -> "Give the new name with --to.";
            case RETYPE -> "Give the new type with --to, such as 'decimal(18, 2)'.";
            case GRAIN -> "Give the new grain with --to, such as 'customer_id, week'.";
          });
    }
    String column = quote(address.column());
    switch (kind) {
      case DROP -> before = "select * exclude (" + column + ") from ";
      case RENAME ->
          before =
              "select * exclude ("
                  + column
                  + "), "
                  + column
                  + " as "
                  + quote(to.strip().toLowerCase(Locale.ROOT))
                  + " from ";
      case RETYPE ->
          before = "select * replace (cast(" + column + " as " + to + ") as " + column + ") from ";
      case GRAIN ->
          changeGrain(
              List.of(to.strip().toLowerCase(Locale.ROOT).split("\\s*,\\s*|\\s+and\\s+", -1)));
    }
  }

  private String quote(String name) {
    return Quoting.column(name, outline.dialect());
  }

  /**
   * Each present row is carried to every new one that it covers, and one row is kept for each key.
   */
  private void changeGrain(List<String> parts) {
    Table table = outline.table();
    Set<String> known =
        table.columns().stream().map(Table.Column::name).collect(Collectors.toSet());
    List<String> key = new ArrayList<>();
    List<String> fresh = new ArrayList<>();
    String replaced = "";
    String added = "";
    for (String part : parts) {
      TimeUnit unit = TimeUnit.named(part);
      Optional<Constraint.Period> period = unit == null ? Optional.empty() : period(table);
      String name = "new_" + fresh.size();
      if (period.isPresent() && unit != null && unit != period.get().unit()) {
        fresh.add("date_trunc('" + unit.label() + "', moment) as " + name);
        replaced = " replace (finer." + name + " as " + quote(period.get().column()) + ")";
        key.add("finer." + name);
      } else if (known.contains(part) || period.isPresent()) {
        key.add("present." + quote(period.map(Constraint.Period::column).orElse(part)));
      } else {
        fresh.add(quote(part) + " as " + name);
        added += ", finer." + name + " as " + quote(part);
        key.add("finer." + name);
      }
    }
    before = "select present.*" + replaced + added + " from ";
    after =
        (fresh.isEmpty()
                ? ""
                : " cross join (select distinct "
                    + String.join(", ", fresh)
                    + " from new_grain) as finer")
            + " qualify row_number() over (partition by "
            + String.join(", ", key)
            + " order by 1) = 1";
  }

  /** The column that tells the periods of the present grain apart. */
  private static Optional<Constraint.Period> period(Table table) {
    return table.constraints().stream()
        .filter(Constraint.Period.class::isInstance)
        .map(Constraint.Period.class::cast)
        .filter(
            period ->
                GrainChange.keys(table).stream()
                    .anyMatch(key -> key.columns().contains(period.column())))
        .findFirst();
  }

  /** What {@code check} would find downstream once the change is made. */
  public List<Diagnostic> findings(Context context) {
    Snapshot files = context.indexed().workingTree();
    RevisionView base = side(context, files, SAME, "");
    RevisionView head = side(context, files, before, after);
    Compiled changed = head.relation(id);
    if (changed == null
        || changed.queries().isEmpty()
        || changed.understanding() == Understanding.FAILED) {
      throw new UsageException(
          "The change cannot be tried, because no file defines "
              + id
              + " in a way that is understood. Ask without --change for its readers.");
    }
    return Workers.call(
        () ->
            Findings.of(new Comparison(base, head)).stream()
                .filter(finding -> finding.severity() != Severity.NOTE)
                .map(finding -> withoutWrapper(finding, changed.definition().node()))
                .sorted(Comparator.comparing(Diagnostic::severity))
                .toList());
  }

  private static Diagnostic withoutWrapper(Diagnostic finding, Node subject) {
    boolean own = subject.name().equals(finding.name());
    List<Diagnostic.Place> because =
        finding.because().stream()
            .filter(place -> !own && !place.text().contains("new_0"))
            .toList();
    return finding
        .explained(because)
        .in(finding.name(), own ? null : finding.source(), finding.reaches());
  }

  private RevisionView side(Context context, Snapshot files, String start, String end) {
    List<Source> sources =
        Sources.all().stream()
            .<Source>map(
                source -> new Rewritten(source, id, definition -> wrap(definition, start, end)))
            .toList();
    Workspace workspace =
        new Workspace(context.workspace(), sources, context.environment(), context.progress());
    return new RevisionView(workspace.withCompiler(compiler -> compiler.compile(files)), files);
  }

  private Definition wrap(Definition definition, String start, String end) {
    Body own = definition.body();
    Location at = definition.node().location();
    String columns =
        outline.table().open()
            ? "*"
            : outline.table().columns().stream()
                .map(column -> quote(column.name()))
                .collect(Collectors.joining(", "));
    Rendering listed =
        new Rendering(
            List.of(
                Rendering.Query.fromLine(
                    "select " + columns + " from present_rows", at.file(), at.line())),
            List.of(),
            List.of(),
            List.of());
    Body wrapped =
        upstream -> {
          Rendering inner = own == null ? listed : own.render(upstream);
          return inner.with(
              inner.queries().stream()
                  .limit(1)
                  .map(query -> around(query, start + "(", "\n) as present" + end))
                  .toList(),
              inner.addedColumns(),
              inner.problems());
        };
    return new Definition(
        definition.node(),
        definition.project(),
        definition.counted(),
        definition.relation(),
        definition.dialect(),
        definition.columns(),
        own != null && definition.columnsComplete(),
        definition.constraints(),
        definition.dependencies(),
        wrapped,
        definition.build());
  }

  private static Rendering.Query around(Rendering.Query query, String start, String end) {
    int length = query.sql().replaceFirst(";\\s*$", "").length();
    return query.replaced(new Span(length, query.sql().length()), end).replaced(Span.NONE, start);
  }

  /** A source with one of its definitions altered. */
  private record Rewritten(Source source, String id, UnaryOperator<Definition> edit)
      implements Source {
    @Override
    public boolean watches(String path) {
      return source.watches(path);
    }

    @Override
    public Contribution read(Snapshot snapshot, Settings settings, Cache cache) {
      Contribution found = source.read(snapshot, settings, cache);
      return found.with(
          found.definitions().stream()
              .map(each -> each.id().equals(id) ? edit.apply(each) : each)
              .toList(),
          null);
    }

    @Override
    public void link(Snapshot snapshot, LinkContext linking) {
      source.link(snapshot, linking);
    }
  }
}

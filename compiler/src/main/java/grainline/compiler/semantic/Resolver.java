package grainline.compiler.semantic;

import grainline.core.Location;
import grainline.sources.semantic.Calculation;
import grainline.sources.semantic.Formula;
import grainline.sources.semantic.Metric;
import grainline.sources.semantic.SemanticModel;
import grainline.sql.parse.LoneExpression;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Name;
import grainline.sql.text.Dialect;
import grainline.sql.text.SqlException;
import grainline.sql.text.TimeUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what the names in a formula mean, as seen from the rows that one metric counts. */
public final class Resolver {
  public static final String METRIC_TIME = "metric_time";

  /** The place of what a person asks for, in which a dimension's bare name will do. */
  public static final Location REQUEST = new Location("", 0);

  static final String MARK = "_field_";
  static final String METRIC = "_metric_";

  private final Layer layer;
  private final SemanticModel home;
  private final String time;
  private final Dialect dialect;
  private final Deque<SemanticModel.Dimension> expanding = new ArrayDeque<>();

  public Resolver(Layer layer, Calculation.Simple simple) {
    this(layer, layer.model(simple.model()), simple.time());
  }

  public Resolver(Layer layer, SemanticModel home, String time) {
    this.layer = layer;
    this.home = home;
    this.time = time;
    dialect = home.dialect();
  }

  public SemanticModel home() {
    return home;
  }

  /** Throws {@link Refused} if the text is not one expression. */
  public static LoneExpression parse(String text, Dialect dialect) {
    try {
      return LoneExpression.parse(FilterCalls.asNames(text), dialect);
    } catch (SqlException e) {
      throw new Refused(text.strip() + " is not one SQL expression: " + e.reason());
    }
  }

  /** The formula with its names resolved. */
  public Term term(Formula formula) {
    return term(formula, List.of());
  }

  private Term term(Formula formula, List<Hop> path) {
    LoneExpression parsed = parse(formula.text(), dialect);
    if (!formula.overFields()) {
      return Term.of(
          new Field(path, "", Formula.ofColumns(parsed.text(), formula.location()), null, false));
    }
    Term term = Term.of("");
    int done = 0;
    for (Expr.Ref name : parsed.names(dialect)) {
      Term named = named(name, parsed.text(), formula.location(), path);
      term =
          term.then(Term.of(parsed.text().substring(done, name.span().start())))
              .then(named.isOneField() ? named : named.inside("($)"));
      done = name.span().end();
    }
    return term.then(Term.of(parsed.text().substring(done)));
  }

  /**
   * A dimension or entity by a name such as {@code customer__region} or {@code metric_time__week}.
   */
  public Term named(String name, Location at) {
    return term(Formula.ofFields(name.matches("\\w+") ? MARK + name : name, at));
  }

  private Term named(Expr.Ref ref, String text, Location at, List<Hop> path) {
    SemanticModel owner = layer.end(home, path);
    Name last = ref.parts().getLast();
    boolean marked = last.text().startsWith(MARK);
    String name = last.lower().substring(marked ? MARK.length() : 0);
    String written = marked ? name : last.span().of(text);
    if (ref.parts().size() == 1) {
      return name.startsWith(METRIC)
          ? metric(name.substring(METRIC.length()), at)
          : bare(name, written, at, path, marked);
    }
    String table = ref.parts().get(ref.parts().size() - 2).lower();
    if (layer.modelsIn(home.layer()).stream().noneMatch(model -> model.name().equals(table))) {
      // A field of a struct, or a table that is not there.
      column(owner, ref.parts().getFirst().lower(), table, at, path, !at.equals(REQUEST));
      return Term.of(new Field(path, "", Formula.ofColumns(ref.span().of(text), at), null, false));
    }
    List<Hop> way = Layer.extend(path, way(owner, table));
    Term found = own(way, name);
    return found != null
        ? found
        : column(layer.end(home, way), name, written, at, way, !at.equals(REQUEST));
  }

  private List<Hop> way(SemanticModel from, String table) {
    List<List<Hop>> ways =
        layer.paths(from).stream()
            .filter(way -> layer.end(from, way).name().equals(table))
            .toList();
    if (ways.isEmpty()) {
      throw fansOut(from, table);
    }
    List<Hop> first = ways.getFirst();
    if (ways.size() > 1
        && (ways.get(1).size() == first.size() || first.getFirst().entity().isEmpty())) {
      throw new Refused("more than one path of joins leads from " + from.name() + " to " + table);
    }
    return first;
  }

  private static Refused fansOut(SemanticModel from, String to) {
    return new Refused(
        "no many-to-one join leads from "
            + from.name()
            + " to "
            + to
            + ", so a row of "
            + from.name()
            + " could be counted more than once");
  }

  private Term bare(String name, String written, Location at, List<Hop> path, boolean marked) {
    Term own = own(path, name);
    if (own != null) {
      return own;
    }
    SemanticModel owner = layer.end(home, path);
    boolean asked = at.equals(REQUEST);
    if (path.isEmpty() && (asked || marked || name.contains("__")) && !hasColumn(owner, name)) {
      Term far = far(name, asked);
      if (far != null) {
        return far;
      }
    }
    return column(owner, name, written, at, path, !asked && !marked);
  }

  private boolean hasColumn(SemanticModel model, String name) {
    return layer.table(model).columns().stream()
        .anyMatch(column -> column.name().equalsIgnoreCase(name));
  }

  private Term column(
      SemanticModel owner,
      String name,
      String written,
      Location at,
      List<Hop> path,
      boolean trusted) {
    if (!hasColumn(owner, name) && !(trusted && layer.table(owner).open())) {
      int split = name.lastIndexOf("__");
      if (split > 0
          && dimensions().contains(name.substring(0, split))
          && grainOf(name) == null
          && named(name.substring(0, split), at).fields().stream()
              .anyMatch(field -> field.grain() != null)) {
        throw new Refused(
            name.substring(split + 2)
                + " is not a standard unit of time, and custom calendars are not compiled");
      }
      throw Refused.missing(
          owner.name() + " reaches no dimension or column " + name, name, dimensions());
    }
    return Term.of(new Field(path, name, Formula.ofColumns(written, at), null, false));
  }

  /** A name with the entities that lead to it. A request may leave them out. */
  private @Nullable Term far(String name, boolean asked) {
    List<List<Hop>> ways = new ArrayList<>();
    Term first = null;
    for (List<Hop> way : layer.paths(home)) {
      String rest = rest(name, way, asked);
      Term found = rest == null ? null : own(way, rest);
      if (found != null && (ways.isEmpty() || way.size() == ways.getFirst().size())) {
        first = found;
        ways.add(way);
      }
    }
    if (ways.size() > 1) {
      throw new Refused(
          name
              + " could mean a field of "
              + ways.stream()
                  .map(
                      way ->
                          layer.end(home, way).name()
                              + (prefix(way).isEmpty() ? "" : " (through " + prefix(way) + ")"))
                  .collect(Collectors.joining(" or of ")));
    }
    String element = withoutGrain(name).replaceFirst(".*__", "");
    if (first == null && asked && !name.contains("__" + element)) {
      for (SemanticModel other : layer.modelsIn(home.layer())) {
        if (dimension(other, element).isPresent()) {
          throw fansOut(home, other.name());
        }
      }
    }
    return first;
  }

  private static String prefix(List<Hop> way) {
    return way.stream()
        .map(Hop::entity)
        .filter(entity -> !entity.isEmpty())
        .map(entity -> entity + "__")
        .collect(Collectors.joining());
  }

  /** What is left of a name once the entities of a way are taken off, if it starts with them. */
  private @Nullable String rest(String name, List<Hop> way, boolean asked) {
    List<String> prefixes = new ArrayList<>(way.isEmpty() ? List.of() : List.of(prefix(way)));
    ownEntities().forEach(entity -> prefixes.add(entity + "__" + prefix(way)));
    if (asked && way.size() > 1) {
      prefixes.add(prefix(way.subList(1, way.size())));
    }
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)
          && !withoutGrain(name.substring(prefix.length())).contains("__")) {
        return name.substring(prefix.length());
      }
    }
    return asked ? name : null;
  }

  private List<String> ownEntities() {
    return Stream.concat(
            Stream.of(home.primaryEntity()),
            home.entities().stream()
                .filter(entity -> entity.kind() != SemanticModel.Entity.Kind.FOREIGN)
                .map(SemanticModel.Entity::name))
        .filter(name -> !name.isEmpty())
        .distinct()
        .toList();
  }

  /** The unit that a name ends in, as {@code ordered_at__month} does. */
  public static @Nullable TimeUnit grainOf(String name) {
    int at = name.lastIndexOf("__");
    TimeUnit unit = at < 0 ? null : TimeUnit.named(name.substring(at + 2));
    return unit != null && name.endsWith("__" + unit.label()) ? unit : null;
  }

  public static String withoutGrain(String name) {
    return grainOf(name) == null ? name : name.substring(0, name.lastIndexOf("__"));
  }

  private static Optional<SemanticModel.Dimension> dimension(SemanticModel model, String name) {
    return model.dimensions().stream()
        .filter(dimension -> dimension.name().equals(name))
        .findFirst();
  }

  /** A dimension or entity of the model at the end of a path. */
  private @Nullable Term own(List<Hop> path, String written) {
    SemanticModel owner = layer.end(home, path);
    String name = withoutGrain(written);
    TimeUnit grain = grainOf(written);
    if (name.equals(METRIC_TIME) && path.isEmpty()) {
      return value(path, timeDimension(), grain);
    }
    Optional<SemanticModel.Dimension> dimension =
        dimension(owner, name).filter(found -> !expanding.contains(found));
    if (dimension.isPresent()) {
      return value(path, dimension.get(), grain);
    }
    return owner.entities().stream()
        .filter(entity -> entity.name().equals(written))
        .findFirst()
        .map(entity -> Term.of(new Field(path, name, plain(entity.value()), null, false)))
        .orElse(null);
  }

  private Formula plain(Formula formula) {
    return Formula.ofColumns(parse(formula.text(), dialect).text(), formula.location());
  }

  /** The dimension that {@code metric_time} stands for: the one that is named, or the only one. */
  public SemanticModel.Dimension timeDimension() {
    List<SemanticModel.Dimension> times =
        home.dimensions().stream()
            .filter(
                dimension ->
                    time.isEmpty()
                        ? dimension.kind() == SemanticModel.Dimension.Kind.TIME
                        : dimension.name().equals(time))
            .toList();
    if (times.size() != 1) {
      throw time.isEmpty()
          ? new Refused(
              "nothing says which time the rows of "
                  + home.name()
                  + " are counted by; group by a dimension with a unit at its end, as in ordered_at__month")
          : Refused.missing(home.name() + " has no time dimension " + time, time, dimensions());
    }
    return times.getFirst();
  }

  private Term value(List<Hop> path, SemanticModel.Dimension dimension, @Nullable TimeUnit asked) {
    TimeUnit own = dimension.grain();
    if (asked != null && own != null && asked.days() < own.days()) {
      throw new Refused(
          dimension.name()
              + " is kept by "
              + own.label()
              + ", so it cannot be split by "
              + asked.label());
    }
    if (!dimension.value().overFields()) {
      if (asked != null && dimension.kind() == SemanticModel.Dimension.Kind.CATEGORY) {
        throw new Refused(dimension.name() + " is not a time");
      }
      boolean counts = path.isEmpty() && dimension.name().equals(time);
      return Term.of(
          new Field(
              path,
              dimension.name(),
              plain(dimension.value()),
              asked == null ? own : asked,
              counts));
    }
    if (!Lowering.aggregates(parse(dimension.value().text(), dialect).expression()).isEmpty()) {
      throw new Refused(
          dimension.name() + " aggregates the rows of another table, which is not compiled");
    }
    expanding.push(dimension);
    try {
      Term term = term(dimension.value(), path);
      return asked == null ? term : term.inside(new Idioms(dialect).cut(asked, "$"));
    } finally {
      expanding.pop();
    }
  }

  /** A metric for each value of an entity, as {@code customer__revenue}. */
  private Term metric(String name, Location at) {
    int split = name.lastIndexOf("__");
    Map<String, Metric> known = layer.metricsIn(home.layer());
    Metric metric = known.get(name.substring(split + 2));
    if (metric == null) {
      throw Refused.missing(
          "there is no metric " + name.substring(split + 2),
          name.substring(split + 2),
          known.keySet());
    }
    String entity = name.substring(0, split);
    Field key = named(entity.replaceFirst(".*__", ""), at).fields().getFirst();
    Hop hop =
        new Hop(
            layer.end(home, key.path()).id(),
            metric.id(),
            entity,
            List.of(key.value()),
            List.of(),
            List.of(),
            List.of(),
            "");
    return Term.of(
        new Field(
            Layer.extend(key.path(), List.of(hop)),
            metric.name(),
            Formula.ofColumns(metric.name(), at),
            null,
            false));
  }

  /** The names that the rows can be grouped by, nearest first. */
  public List<String> dimensions() {
    Set<String> names = new LinkedHashSet<>(time.isEmpty() ? List.of() : List.of(METRIC_TIME));
    home.entities().forEach(entity -> names.add(entity.name()));
    for (List<Hop> way : layer.paths(home)) {
      SemanticModel end = layer.end(home, way);
      String links =
          way.isEmpty()
              ? ownEntities().stream()
                  .limit(1)
                  .map(name -> name + "__")
                  .collect(Collectors.joining())
              : prefix(way);
      end.dimensions().stream()
          .filter(dimension -> dimension.kind() != SemanticModel.Dimension.Kind.FACT)
          .forEach(
              dimension ->
                  names.add((links.isEmpty() ? end.name() + "." : links) + dimension.name()));
    }
    return List.copyOf(names);
  }
}

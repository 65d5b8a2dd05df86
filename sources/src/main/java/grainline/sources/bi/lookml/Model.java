package grainline.sources.bi.lookml;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.sources.LinkContext;
import grainline.sources.bi.Liquid;
import grainline.sql.text.Placeholder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The views and explores of all projects, resolved, and what a reference among them means. */
final class Model {
  static final Pattern REFERENCE = Pattern.compile("\\$\\{\\s*([\\w.]+)\\s*}");
  static final String TABLE_NAME = ".SQL_TABLE_NAME";

  final LookmlFiles files;
  final LinkContext linking;

  /** The forms of each view that can be used as it is. */
  final List<List<View>> views = new ArrayList<>();

  final List<Explore> explores = new ArrayList<>();
  private final Declarations viewDeclarations;
  private final Declarations exploreDeclarations;
  private final Map<Location, View> viewAt = new HashMap<>();
  private final Map<Location, Explore> exploreAt = new HashMap<>();
  private final Set<String> paths = new HashSet<>();

  Model(LookmlFiles files, LinkContext linking) {
    this.files = files;
    this.linking = linking;
    viewDeclarations = new Declarations(files, "view");
    exploreDeclarations = new Declarations(files, "explore");
    viewDeclarations.all().forEach(this::addView);
    exploreDeclarations.all().forEach(this::addExplore);
  }

  private void addView(Entry declared) {
    List<Entry> forms = viewDeclarations.forms(declared);
    String path = path("view", declared, "");
    List<String> missing = viewDeclarations.missing(declared);
    List<View> all = forms.stream().map(form -> new View(form, path, !missing.isEmpty())).toList();
    if (!isAbstract(forms)) {
      viewAt.put(place(declared), all.getFirst());
      views.add(all);
      missing.forEach(
          name -> unresolved(all.getFirst().id(), declared.at(), "builds on the view " + name));
    }
  }

  private void addExplore(Entry declared) {
    List<Entry> forms = exploreDeclarations.forms(declared);
    if (isAbstract(forms)) {
      return;
    }
    String file = declared.at().file();
    String path = path("explore", declared, LookmlFiles.stem(file) + ".");
    for (Entry form : forms) {
      Map<String, Entry> joins = new LinkedHashMap<>();
      form.all("join").forEach(join -> joins.put(join.value(), join));
      String base = form.text("view_name").isEmpty() ? form.value() : form.text("view_name");
      Explore explore = new Explore(form, path, base, new LinkedHashMap<>(), joins);
      Stream.concat(Stream.of(base), joins.keySet().stream())
          .forEach(
              alias ->
                  view(explore.viewName(alias), file)
                      .ifPresent(view -> explore.views().put(alias, view)));
      exploreAt.putIfAbsent(place(declared), explore);
      explores.add(explore);
      exploreDeclarations
          .missing(declared)
          .forEach(
              name -> unresolved(explore.id(), declared.at(), "builds on the explore " + name));
    }
  }

  private static Location place(Entry declared) {
    return new Location(declared.at().file() + " " + declared.value(), declared.at().line());
  }

  private static boolean isAbstract(List<Entry> forms) {
    return forms.getFirst().text("extension").equals("required");
  }

  /** Where a name is taken already, the file tells them apart. */
  private String path(String kind, Entry declared, String middle) {
    String file = declared.at().file();
    LookmlFiles.Project project = files.project(file);
    String path = project.name() + "." + middle + declared.value();
    return paths.add(kind + path)
        ? path
        : project.name()
            + "."
            + file.substring(project.folder().length()).replaceFirst("(\\.\\w+)+$", "")
            + "."
            + declared.value();
  }

  Optional<View> view(String name, String from) {
    return viewDeclarations.find(name, from).map(declared -> viewAt.get(place(declared)));
  }

  /** The explore of a model, which is named by its file. */
  Optional<Explore> explore(String model, String name, String from) {
    String file =
        files.models().stream()
            .filter(path -> LookmlFiles.stem(path).equals(model))
            .findFirst()
            .orElse("");
    if (!model.isEmpty() && file.isEmpty() && !files.models().isEmpty()) {
      return Optional.empty();
    }
    return exploreDeclarations
        .find(name, file.isEmpty() ? from : file)
        .map(declared -> exploreAt.get(place(declared)));
  }

  /** The views that a name in a view's field may mean: a view, or what some explore joins by it. */
  List<View> aliased(String alias, View from) {
    if (alias.equals(from.name())) {
      return List.of(from);
    }
    List<View> joined =
        explores.stream()
            .filter(
                explore ->
                    explore.views().containsKey(alias)
                        && explore.views().values().stream()
                            .anyMatch(view -> view.path.equals(from.path)))
            .map(explore -> Objects.requireNonNull(explore.views().get(alias)))
            .distinct()
            .toList();
    return joined.isEmpty() ? view(alias, from.entry.at().file()).stream().toList() : joined;
  }

  /** The fields that {@code name} or {@code view.name} may mean in a view. */
  List<View.Field> fields(String reference, View from) {
    int dot = reference.indexOf('.');
    return (dot < 0 ? List.of(from) : aliased(reference.substring(0, dot), from))
        .stream().flatMap(view -> view.field(reference.substring(dot + 1)).stream()).toList();
  }

  /** The forms of a parameter's SQL, with constants filled in. */
  List<String> forms(Entry sql, @Nullable View view) {
    return Liquid.forms(
        files.resolve(sql.value(), sql.at().file()),
        name ->
            (view == null ? List.<View.Field>of() : fields(name, view))
                .stream()
                    .filter(parameter -> parameter.type().equals("unquoted"))
                    .map(
                        parameter ->
                            parameter.entry().all("allowed_value").stream()
                                .map(allowed -> allowed.text("value"))
                                .toList())
                    .map(values -> values.isEmpty() ? List.of(Placeholder.UNKNOWN) : values)
                    .findFirst()
                    .orElse(List.of()));
  }

  static List<String> references(String sql) {
    return sql.contains("${")
        ? REFERENCE
            .matcher(sql)
            .results()
            .map(found -> found.group(1))
            .filter(name -> !name.equals("TABLE"))
            .distinct()
            .toList()
        : List.of();
  }

  /** Reports a reference to something that may be defined where Grainline cannot see. */
  void unresolved(String reader, Location at, String what) {
    linking.add(
        Diagnostic.problem(
            reader,
            Code.UNRESOLVED_REFERENCE,
            at,
            what + ", which no LookML here defines",
            "Correct the name, or add the project that defines it under `roots` in grainline.yml."));
  }

  /** Reports a field that a view lacks. */
  void missingField(String reader, Location at, String reference, List<View> owners) {
    if (owners.isEmpty() || owners.stream().anyMatch(view -> view.partial) || !files.isWhole()) {
      unresolved(reader, at, "uses the field " + reference);
    } else {
      linking.add(
          Diagnostic.problem(
              reader,
              Code.UNKNOWN_FIELD,
              at,
              "the view "
                  + owners.getFirst().name()
                  + " has no field "
                  + reference.substring(reference.indexOf('.') + 1),
              "Correct the name, or keep the old one as an `alias` of the field."));
    }
  }
}

package grainline.workspace.edit.rename;

import grainline.compiler.Compiled;
import grainline.compiler.config.Configuration;
import grainline.compiler.view.RevisionView;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Replacement;
import grainline.core.Span;
import grainline.core.UsageException;
import grainline.graph.Edge;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.io.yaml.YamlSyntax;
import grainline.sources.BuildConfig;
import grainline.sources.Definition;
import grainline.sources.dbt.project.Reference;
import grainline.sql.edit.NameChange;
import grainline.workspace.edit.DbtFiles;
import grainline.workspace.edit.Draft;
import grainline.workspace.edit.DryRun;
import grainline.workspace.edit.Manual;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Renames a model, a seed or a snapshot: its file, its properties and each reference to it. */
final class ModelRenamer {
  private final DryRun dryRun;
  private final RevisionView base;
  private final Draft draft;
  private final Compiled subject;
  private final Node node;
  private final NameChange change;

  /** Whether its table is named after it, and not by an alias. */
  private final boolean namesTable;

  ModelRenamer(DryRun dryRun, Draft draft, Compiled subject, String name) {
    this.dryRun = dryRun;
    this.draft = draft;
    this.subject = subject;
    base = dryRun.base();
    node = subject.definition().node();
    change = new NameChange(node.name(), name);
    namesTable = change.isOld(subject.definition().relation().table());
  }

  void rename() {
    definition();
    for (DbtFiles project : DbtFiles.of(base)) {
      project.ending(".sql", ".py").forEach(file -> calls(project, file));
      project.ending(".yml", ".yaml").forEach(file -> properties(project, file));
      projectFiles(project);
    }
    configuration();
    if (namesTable) {
      Readers.below(base, subject.id()).stream()
          .filter(reader -> reader.metadata().tables().contains(subject.id()))
          .filter(reader -> !reader.definition().node().isInstalled())
          .forEach(reader -> new TableNameEdits(base, draft, subject, change).edit(reader));
      for (Edge edge : base.revision().edges()) {
        if (edge.from().equals(subject.id()) && LookmlEdits.isLookml(edge.evidence().location())) {
          new LookmlEdits(draft, change).table(edge.evidence().location());
        }
      }
    }
    RevisionView head = dryRun.after(draft);
    String id = subject.id().substring(0, subject.id().lastIndexOf('.') + 1) + change.to();
    Compiled now = head.relation(id);
    if (now == null) {
      throw new UsageException(
          node.location()
              + ": the project would not have a "
              + node.kind()
              + " called "
              + change.to()
              + ". Rename it by hand.");
    }
    new Leftovers(draft, base, head).ofModel(subject, now, change);
    sameSettings(head, now);
    Verification verification = new Verification(draft, base, head).following(id);
    (subject.definition().build().storage().keepsRows() ? verification.excusing(id) : verification)
        .ofRename(change, Set.of());
  }

  /** To {@code check} it is a new model, whose settings are compared with nothing. */
  private void sameSettings(RevisionView head, Compiled now) {
    BuildConfig was = subject.definition().build();
    BuildConfig is = now.definition().build();
    if (!was.materialized().equals(is.materialized())
        || !was.settings().equals(is.settings())
        || was.hookTemplates().size() != is.hookTemplates().size()
        || !sameTests(head, now)
        || (hasOwnColumns() && !subject.table().columns().equals(now.table().columns()))) {
      draft.leave(
          node.location(),
          Manual.Kind.UNVERIFIED,
          "under its new name it would have other settings, tests or columns");
    }
  }

  /** A Python model has the columns that the warehouse lists, under its old name alone. */
  private boolean hasOwnColumns() {
    return subject.definition().body() != null || node.type() == NodeType.SEED;
  }

  /**
   * Only what the files state counts. The warehouse knows the table by its old name, and there it
   * adds constraints and takes away those that the rows contradict.
   */
  private boolean sameTests(RevisionView head, Compiled now) {
    Set<Location> contradicted =
        Stream.concat(contradicted(base), contradicted(head).map(draft::before))
            .collect(Collectors.toSet());
    return stated(base, subject).filter(at -> !contradicted.contains(at)).count()
        == stated(head, now).map(draft::before).filter(at -> !contradicted.contains(at)).count();
  }

  private static Stream<Location> stated(RevisionView view, Compiled model) {
    return model.definition().constraints().stream()
        .map(Definition.Stated::location)
        .filter(at -> view.files().exists(at.file()));
  }

  private static Stream<Location> contradicted(RevisionView view) {
    return view.problems("").stream()
        .filter(problem -> problem.code() == Code.CONTRADICTED_BY_DATA)
        .map(Diagnostic::location);
  }

  private void definition() {
    String file = node.location().file();
    String text = draft.text(file);
    draft.edit(
        file,
        Pattern.compile("\\{%[-+]?\\s*snapshot\\s+(" + Pattern.quote(change.from()) + ")\\b")
            .matcher(text)
            .results()
            .map(block -> new Replacement(new Span(block.start(1), block.end(1)), change.to()))
            .toList(),
        Manual.Kind.SQL);
    int name = file.lastIndexOf('/') + 1;
    if (file.startsWith(change.from() + ".", name) && !file.matches(".*\\.ya?ml")) {
      String target =
          file.substring(0, name) + change.to() + file.substring(name + change.from().length());
      if (base.files().exists(target)) {
        throw new UsageException(target + " exists already. Choose another name.");
      }
      draft.move(file, target);
    }
  }

  private List<Span> references(DbtFiles project, String text) {
    return Reference.byName(text).entrySet().stream()
        .filter(call -> !call.getValue().source() && project.means(call.getValue(), subject))
        .map(Map.Entry::getKey)
        .toList();
  }

  private void calls(DbtFiles project, String file) {
    String text = draft.text(file);
    if (text.contains(change.from())) {
      draft.edit(
          file,
          references(project, text).stream()
              .map(name -> new Replacement(name, change.to()))
              .toList(),
          Manual.Kind.SQL);
    }
  }

  private void properties(DbtFiles project, String file) {
    if (!draft.text(file).contains(change.from())) {
      return;
    }
    YamlEdits yaml = new YamlEdits(draft, file, change);
    references(project, yaml);
    for (YamlSyntax key :
        namesTable
            ? yaml.root
                .flatten()
                .filter(each -> each.get("type").text().equals("foreign_key"))
                .toList()
            : List.<YamlSyntax>of()) {
      String target = key.get("expression").text();
      yaml.words(
          key.get("expression"),
          change.wordsIn(target).stream()
              .filter(word -> target.substring(word.end()).matches("(?s)\\s*\\(.*"))
              .toList());
    }
    if (project.isOwn(subject)) {
      yaml.root
          .get(node.type().label() + "s")
          .items()
          .forEach(entry -> yaml.name(entry.get("name")));
      yaml.root.get("unit_tests").items().forEach(test -> yaml.name(test.get("model")));
    }
    yaml.finish();
  }

  private void references(DbtFiles project, YamlEdits yaml) {
    yaml.root.flatten().forEach(value -> yaml.words(value, references(project, value.text())));
  }

  private void projectFiles(DbtFiles project) {
    YamlEdits yaml = new YamlEdits(draft, project.project().file(), change);
    references(project, yaml);
    if (project.isOwn(subject)) {
      project.settingsOf(yaml.root, subject).ifPresent(own -> yaml.name(own.key()));
      YamlEdits selectors = new YamlEdits(draft, project.atRoot("selectors.yml"), change);
      selectors
          .root
          .get("selectors")
          .items()
          .forEach(each -> selector(selectors, each.get("definition")));
      selectors.finish();
    }
    yaml.finish();
  }

  private void selector(YamlEdits yaml, YamlSyntax definition) {
    String text = definition.text();
    yaml.words(
        definition,
        change.wordsIn(text).stream()
            .filter(word -> text.substring(0, word.start()).matches("(.*[ ,])?(@|\\d*\\+)?(fqn:)?"))
            .filter(word -> text.substring(word.end()).matches("(\\+\\d*)?([ ,].*)?"))
            .toList());
    definition.items().forEach(item -> selector(yaml, item));
    for (String key : List.of("union", "intersection", "exclude", "fqn")) {
      definition.own(key).ifPresent(pair -> selector(yaml, pair.value()));
    }
    if (definition.get("method").text().equals("fqn")) {
      selector(yaml, definition.get("value"));
    }
  }

  private void configuration() {
    YamlEdits yaml = new YamlEdits(draft, Configuration.FILE, change);
    Stream.concat(
            yaml.root.get("pins").written().stream().map(YamlSyntax.Pair::key),
            Stream.concat(
                yaml.root.get("tables").written().stream().map(YamlSyntax.Pair::value),
                PinEdits.references(yaml.root)))
        .forEach(
            value ->
                yaml.words(
                    value,
                    change.wordsIn(value.text()).stream()
                        .filter(word -> isSubject(value.text(), word))
                        .toList()));
    yaml.finish();
  }

  /** Whether a word is its name or the end of its id, alone or before one of its columns. */
  private boolean isSubject(String text, Span word) {
    String before = text.substring(0, word.start()).replaceFirst("(?s).*[\\s(,=]", "");
    String after = text.substring(word.end());
    return subject.id().endsWith(before + change.from())
        && (after.matches("(?s)[.#]\\w.*") || (after.isEmpty() && before.length() == word.start()));
  }
}

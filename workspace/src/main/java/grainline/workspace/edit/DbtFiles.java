package grainline.workspace.edit;

import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.io.yaml.YamlException;
import grainline.io.yaml.YamlSyntax;
import grainline.sources.ProjectConfig;
import grainline.sources.dbt.project.Reference;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The files of one dbt project that are its own, and the tables that names in them mean. */
public record DbtFiles(RevisionView view, ProjectConfig project) {
  public static List<DbtFiles> of(RevisionView view) {
    return view.revision().projects().stream().map(project -> new DbtFiles(view, project)).toList();
  }

  /** Those in its folders of resources whose names end in one of these ways. */
  public List<String> ending(String... endings) {
    return project.folders().stream()
        .flatMap(folder -> view.files().filesUnder(folder).stream())
        .filter(file -> Stream.of(endings).anyMatch(file::endsWith))
        .distinct()
        .toList();
  }

  /** A file beside dbt_project.yml. */
  public String atRoot(String name) {
    return project.file().substring(0, project.file().lastIndexOf('/') + 1) + name;
  }

  /** Whether a call in one of its files means this table. */
  public boolean means(Reference call, Compiled table) {
    Node node = table.definition().node();
    if (call.source()) {
      return isOwn(table)
          && node.type() == NodeType.SOURCE
          && node.id().endsWith("." + call.scope() + "." + call.name());
    }
    boolean named =
        call.version().isEmpty()
            ? node.name().equals(call.name())
            : node.id().endsWith("." + call.name() + ".v" + call.version());
    if (!named || node.type() == NodeType.SOURCE) {
      return false;
    }
    if (!call.scope().isEmpty()) {
      return node.id().contains(":" + call.scope() + ".")
          || node.id().contains("." + call.scope() + ".");
    }
    return isOwn(table)
        || (view.built(project.id()).stream().noneMatch(id -> view.name(id).equals(call.name()))
            && readsDirectly(table));
  }

  private boolean readsDirectly(Compiled table) {
    return view.built(project.id()).stream().anyMatch(id -> view.parents(id).contains(table.id()));
  }

  /** The entry of dbt_project.yml that is about this table alone, if it has one. */
  public Optional<YamlSyntax.Pair> settingsOf(YamlSyntax root, Compiled table) {
    Node node = table.definition().node();
    String file = node.location().file();
    YamlSyntax level = root.get(node.type().label() + "s").get(root.get("name").text());
    String folder =
        project.folders().stream()
            .filter(each -> file.startsWith(each + "/"))
            .findFirst()
            .orElse(null);
    if (folder == null) {
      return Optional.empty();
    }
    List<String> path = List.of(file.substring(folder.length() + 1).split("/", -1));
    for (String name : path.subList(0, path.size() - 1)) {
      level = level.get(name);
    }
    return level.own(node.name());
  }

  public boolean isOwn(Compiled table) {
    return table.definition().project().equals(project.id());
  }

  /** A file's YAML, or nothing if it does not parse, which the project's problems already say. */
  public static YamlSyntax parse(String text) {
    try {
      return YamlSyntax.parse(text);
    } catch (YamlException e) {
      return YamlSyntax.ABSENT;
    }
  }
}

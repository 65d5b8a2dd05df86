package grainline.sources.bi.lookml;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.graph.NodeType;
import grainline.io.json.JsonTree;
import grainline.io.snapshot.Snapshot;
import grainline.io.yaml.Yaml;
import grainline.sources.FileKind;
import grainline.sources.LinkContext;
import grainline.sources.Source;
import grainline.sources.bi.Draft;
import grainline.sources.bi.JoinCheck;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Every LookML project in a workspace, with the dashboards and Looks that were saved from Looker.
 */
public final class LookmlSource implements Source {

  /** The id of the node that has those problems. */
  public static final String LOOKER = "system:looker";

  @Override
  public boolean watches(String path) {
    return path.endsWith(".lkml")
        || path.endsWith(".lookml")
        || FileKind.Form.of(path) == FileKind.Form.JSON;
  }

  @Override
  public void link(Snapshot snapshot, LinkContext linking) {
    List<String> paths = new ArrayList<>();
    Map<String, Content> content = new TreeMap<>();
    for (String path : snapshot.files()) {
      if (path.endsWith(".lkml")) {
        paths.add(path);
      } else if (path.endsWith(".lookml")) {
        linking
            .read(path, Content.class, file -> Content.ofLookml(Yaml.parse(snapshot.text(file))))
            .ifPresent(found -> content.put(path, found));
      }
    }
    Set<String> inLookml =
        content.values().stream()
            .flatMap(file -> file.dashboards().stream())
            .map(Content.Dashboard::key)
            .collect(Collectors.toSet());
    List<String> replies = linking.files(FileKind.LOOKER_REPLY);
    for (String path : replies) {
      linking
          .read(path, Content.class, file -> Content.ofReply(JsonTree.parse(snapshot.text(file))))
          .ifPresent(found -> content.put(path, found.without(inLookml)));
    }
    if (paths.isEmpty() && content.isEmpty()) {
      return;
    }
    Model model = new Model(new LookmlFiles(snapshot, linking, paths), linking);
    link(model, content);
    if (!paths.isEmpty()) {
      Location at =
          new Location(model.files.models().stream().findFirst().orElse(paths.getFirst()), 1);
      String id = LOOKER;
      linking.add(
          new Draft(id, NodeType.SYSTEM, "Looker", at)
              .with("LookML files", String.valueOf(paths.size()))
              .node());
      unseen(replies.stream().map(content::get).filter(Objects::nonNull).toList(), at)
          .ifPresent(linking::add);
    }
  }

  /**
   * Only a pull lists all that Looker holds: a saved reply may be of one dashboard in a thousand.
   */
  private static Optional<Diagnostic> unseen(List<Content> replies, Location at) {
    if (replies.stream().anyMatch(reply -> !reply.asOf().isEmpty())) {
      int refused = replies.stream().mapToInt(Content::refused).sum();
      return refused == 0
          ? Optional.empty()
          : Optional.of(
              Diagnostic.problem(
                  LOOKER,
                  Code.PARTIAL_DASHBOARDS,
                  at,
                  "the last pull was refused "
                      + Phrases.count(refused, "time")
                      + ", so there may be more dashboards and Looks",
                  "Pull as a user who may see them all. `refused` in .grainline/looker.json lists the calls."));
    }
    int saved =
        replies.stream().mapToInt(reply -> reply.dashboards().size() + reply.looks().size()).sum();
    return Optional.of(
        saved == 0
            ? Diagnostic.problem(
                LOOKER,
                Code.UNKNOWN_DASHBOARDS,
                at,
                "dashboards and Looks that were made in Looker's UI are unknown",
                "Run `grainline pull looker URL`, or save a reply of Looker's API in the workspace.")
            : Diagnostic.problem(
                LOOKER,
                Code.PARTIAL_DASHBOARDS,
                at,
                "saved replies give "
                    + saved
                    + " of the dashboards and Looks that were made in its UI, and it may hold more",
                "Run `grainline pull looker URL`, which reads them all."));
  }

  private static void link(Model model, Map<String, Content> content) {
    JoinCheck check = new JoinCheck(model.linking);
    ViewLinker views = new ViewLinker(model);
    FieldLinker fields = new FieldLinker(model, views, check);
    ExploreLinker explores = new ExploreLinker(model, fields, check);
    QueryLinker queries = new QueryLinker(model, explores);
    model.views.forEach(views::link);
    model.views.forEach(fields::link);
    model.explores.forEach(explores::link);
    model.views.stream()
        .flatMap(List::stream)
        .forEach(view -> view.exploreSource().ifPresent(source -> queries.link(view, source)));
    queries.link(content);
  }
}

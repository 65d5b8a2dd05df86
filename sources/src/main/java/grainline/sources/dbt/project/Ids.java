package grainline.sources.dbt.project;

import grainline.graph.NodeType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The ids given out in a workspace. */
public final class Ids {
  private final Set<String> taken = new HashSet<>();
  private final Map<List<Object>, String> sources = new HashMap<>();

  /** A copy, which can give out more without changing this one. */
  public Ids copy() {
    Ids copy = new Ids();
    copy.taken.addAll(taken);
    return copy;
  }

  /**
   * A new id. A package's that is taken gets the project's name in front, and any other a number.
   */
  public String next(Project project, NodeType type, DbtPackage owner, String name) {
    boolean own = owner.name().equals(project.root().name());
    String id = type.id((own ? project.label() : owner.name()) + "." + name);
    String base =
        own || !taken.contains(id)
            ? id
            : type.id(project.label() + "." + owner.name() + "." + name);
    id = base;
    for (int number = 2; !taken.add(id); number++) {
      id = base + "~" + number;
    }
    return id;
  }

  /** Gives a resource its id. Projects that read one source table from one file share its node. */
  void assign(Project project, Resource resource) {
    List<Object> table =
        resource.kind() == Resource.Kind.SOURCE
            ? List.of(
                resource.location().file(),
                resource.location().line(),
                resource.sourceName(),
                resource.name(),
                resource.relation().text())
            : List.of();
    String earlier = sources.get(table);
    resource.setId(
        earlier != null
            ? earlier
            : next(project, resource.type(), resource.owner(), resource.qualifiedName()));
    if (earlier != null) {
      resource.markShared();
    } else if (!table.isEmpty()) {
      sources.put(table, resource.id());
    }
  }
}

package grainline.sources.dbt.project;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A project's resources, and what each ref or source names. */
public final class Registry {
  /** The fix for a reference that a package which is not installed may answer. */
  public static final String MAYBE_IN_PACKAGE =
      "check the name, or run `dbt deps` if a package defines it";

  private final Project project;
  private final List<Resource> enabled = new ArrayList<>();
  private final Set<String> disabled = new HashSet<>();
  private final List<String> disabledFiles = new ArrayList<>();
  private final List<Resource> functions = new ArrayList<>();
  private final Map<String, List<Resource>> byName = new HashMap<>();
  private final Map<String, Resource> byRelation = new HashMap<>();
  private final List<Project> peers = new ArrayList<>();
  private @Nullable String summary;

  Registry(Project project) {
    this.project = project;
  }

  public List<Resource> functions() {
    return functions;
  }

  /** The files of the disabled resources that have code of their own. */
  public List<String> disabledFiles() {
    return disabledFiles;
  }

  /** The enabled resources other than functions, in the order of their files. */
  public List<Resource> resources() {
    return enabled;
  }

  /** A summary of all resources, made once. Ask only after the last is added. */
  public synchronized String summary(Supplier<String> make) {
    if (summary == null) {
      summary = make.get();
    }
    return summary;
  }

  /** Lets two-argument refs reach the workspace's other projects. */
  public void meet(List<Project> projects) {
    peers.addAll(projects);
  }

  /** Adds a configured and named resource. */
  public void add(Resource resource, Ids ids) {
    boolean function = resource.kind() == Resource.Kind.FUNCTION;
    String key =
        function
            ? Reference.function("", resource.name(), 1).name()
            : key(resource.kind() == Resource.Kind.SOURCE, resource.sourceName(), resource.name());
    if (!resource.isEnabled()) {
      disabled.add(key);
      if (resource.kind() != Resource.Kind.SOURCE) {
        disabledFiles.add(resource.location().file());
      }
      return;
    }
    ids.assign(project, resource);
    boolean referable =
        resource.kind() != Resource.Kind.TEST && resource.kind() != Resource.Kind.ANALYSIS;
    List<Resource> namesakes =
        referable ? byName.computeIfAbsent(key, name -> new ArrayList<>()) : new ArrayList<>();
    for (Resource other : namesakes) {
      if (other.owner().name().equals(resource.owner().name())
          && other.version().equals(resource.version())) {
        project
            .inputs()
            .note(
                Code.DUPLICATE_NAME,
                resource.location(),
                "'"
                    + resource.qualifiedName()
                    + "' is also defined at "
                    + other.location()
                    + ", which is the one that refs reach",
                "rename or disable one of them");
        break;
      }
    }

    namesakes.add(resource);
    (function ? functions : enabled).add(resource);
    if (referable && !function) {
      byRelation.merge(
          resource.referenced().key(),
          resource,
          (old, added) -> old.kind() == Resource.Kind.SOURCE ? added : old);
    }
  }

  private static String key(boolean source, String sourceName, String name) {
    return source ? "source " + sourceName + "." + name : name;
  }

  /** What a reference in a package names, or null. The project's own resources come first. */
  public @Nullable Resource find(Reference reference, DbtPackage from) {
    Resource best = null;
    int bestRank = 0;
    for (Resource candidate :
        byName.getOrDefault(
            key(reference.source(), reference.scope(), reference.name()), List.of())) {
      String owner = candidate.owner().name();
      boolean fits =
          (reference.source() || reference.scope().isEmpty() || reference.scope().equals(owner))
              && (reference.version().isEmpty()
                  ? candidate.isLatest()
                  : reference.version().equals(candidate.version()));
      int rank =
          !fits ? 0 : owner.equals(project.root().name()) ? 3 : owner.equals(from.name()) ? 2 : 1;
      if (rank > bestRank) {
        best = candidate;
        bestRank = rank;
      }
    }
    if (best == null && !reference.source() && !reference.scope().equals(project.root().name())) {
      for (Project peer : peers) {
        if (peer.root().name().equals(reference.scope())) {
          return peer.registry().find(reference, peer.root());
        }
      }
    }
    return best;
  }

  /** The resource that a relation names, or null. One that dbt builds comes before a source. */
  public @Nullable Resource find(Relation relation) {
    return byRelation.get(relation.key());
  }

  /** Makes a resource known under the name that an overridden ref or source gives it. */
  public void alias(Relation relation, Resource resource) {
    byRelation.putIfAbsent(relation.key(), resource);
  }

  /** Why a reference names nothing. */
  public Diagnostic missing(String node, Reference reference, String file) {
    Location location = new Location(file, reference.line());
    if (disabled.contains(key(reference.source(), reference.scope(), reference.name()))) {
      return Diagnostic.problem(
              node,
              Code.MISSING_REF,
              location,
              reference.call() + " names something that is disabled",
              "enable it, or set the var or target that does")
          .marking(reference.name(), "");
    }
    return Diagnostic.problem(
            node,
            Code.MISSING_REF,
            location,
            reference.call() + " names nothing in the project",
            project.layout().missing().isEmpty() ? "check the name" : MAYBE_IN_PACKAGE)
        .marking(reference.name(), "");
  }
}

package grainline.tools.outline;

import grainline.core.Location;
import grainline.graph.NodeType;
import grainline.workspace.Context;
import grainline.workspace.domains.Domain;
import grainline.workspace.domains.Domains;
import grainline.workspace.index.Index;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Business domains and their models. */
final class DomainTree implements Containment {
  private static final String SCHEME = NodeType.DOMAIN.id("");
  private static final Entry ALL = new Entry(SCHEME, "Domains", "domains", null);

  private final Context context;
  private final Index index;
  private @Nullable Domains domains;

  DomainTree(Context context, Index index) {
    this.context = context;
    this.index = index;
  }

  private Domains domains() {
    if (domains == null) {
      domains = Domains.of(context, index);
    }
    return domains;
  }

  @Override
  public List<Entry> tops() {
    return Domains.briefly(context, index).isEmpty() ? List.of() : List.of(ALL);
  }

  @Override
  public Optional<Entry> find(String name) {
    if (!name.startsWith(SCHEME)) {
      return Optional.empty();
    }
    return name.equals(SCHEME)
        ? Optional.of(ALL)
        : domains().matching(name, index).stream().findFirst().map(DomainTree::entry);
  }

  private static Entry entry(Domain domain) {
    return new Entry(domain.id(), domain.name(), NodeType.DOMAIN.label(), null);
  }

  @Override
  public List<Entry> children(Entry parent) {
    return parent.equals(ALL)
        ? domains().all().stream().map(DomainTree::entry).toList()
        : domains().all().stream()
            .filter(domain -> domain.id().equals(parent.uri()))
            .flatMap(domain -> domain.models().stream())
            .map(
                m ->
                    new Entry(m.id(), m.name(), m.type().label(), new Location(m.file(), m.line())))
            .toList();
  }
}

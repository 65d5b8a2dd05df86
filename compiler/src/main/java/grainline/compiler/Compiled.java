package grainline.compiler;

import grainline.compiler.cache.Codec;
import grainline.core.Diagnostic;
import grainline.graph.Node;
import grainline.sources.Definition;
import grainline.sources.Rendering;
import grainline.sql.schema.Table;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A definition with all that was learned from its SQL. The SQL, its analysis and the table may be
 * loaded only when they are first asked for. Thread-safe.
 */
public final class Compiled {
  private final Definition definition;
  private final ModelMetadata metadata;
  private final Supplier<Detail> source;
  private final boolean anew;
  private volatile @Nullable Detail detail;
  private volatile @Nullable Table table;
  private volatile @Nullable String tableHash;
  private volatile @Nullable String definitionHash;

  /** The large parts. */
  record Detail(Rendering rendering, List<AnalyzedQuery> queries, Table table) {}

  private Compiled(
      Definition definition, ModelMetadata metadata, Supplier<Detail> source, boolean anew) {
    this.definition = definition;
    this.metadata = metadata;
    this.source = source;
    this.anew = anew;
  }

  static Compiled of(
      Definition definition,
      Detail detail,
      Understanding understanding,
      List<Diagnostic> problems) {
    boolean anew = false;
    for (AnalyzedQuery query : detail.queries()) {
      anew |= !query.isReused();
    }
    return new Compiled(
        definition,
        ModelMetadata.of(definition, detail, understanding, problems),
        () -> detail,
        anew);
  }

  /** One whose large parts are left in the cache until they are needed. */
  static Compiled lazy(
      Definition definition, ModelMetadata metadata, String tableHash, Supplier<Detail> source) {
    Compiled compiled = new Compiled(definition, metadata, source, false);
    compiled.tableHash = tableHash;
    return compiled;
  }

  /** The same with its table alone in memory. {@code reload} gives the rest again. */
  Compiled unloaded(Supplier<Detail> reload) {
    Compiled light = new Compiled(definition, metadata, reload, anew);
    light.table = table();
    light.tableHash = tableHash;
    light.definitionHash = definitionHash;
    return light;
  }

  /** Spares hashing the definition a second time. */
  Compiled hashedAs(String hash) {
    definitionHash = hash;
    return this;
  }

  /** The same with more owners or attributes. */
  Compiled withNode(Node node) {
    return new Compiled(definition.withNode(node), metadata, this::detail, anew);
  }

  Detail detail() {
    Detail known = detail;
    if (known == null) {
      known = source.get();
      detail = known;
    }
    return known;
  }

  /** The same, but whatever is loaded through it is let go with it. */
  public Compiled borrowed() {
    return detail == null ? new Compiled(definition, metadata, source, anew) : this;
  }

  public String id() {
    return definition.id();
  }

  public Definition definition() {
    return definition;
  }

  public ModelMetadata metadata() {
    return metadata;
  }

  public Understanding understanding() {
    return metadata.understanding();
  }

  /** Everything that taints it. */
  public List<Diagnostic> problems() {
    return metadata.problems();
  }

  /** Its SQL, with no queries if it has none. */
  public Rendering rendering() {
    return detail().rendering();
  }

  /** One for each query of the rendering. */
  public List<AnalyzedQuery> queries() {
    return detail().queries();
  }

  /** What its readers see; when it is unchanged, so are they. */
  public Table table() {
    Table known = table;
    return known != null ? known : detail().table();
  }

  /** Whether any of its SQL was analyzed, and not found in the cache. */
  public boolean isAnalyzedAnew() {
    return anew;
  }

  /** Whether both have the same definition and SQL, understood in full and in the same way. */
  public boolean isSameAs(Compiled other) {
    return understanding() == Understanding.ANALYZED
        && other.understanding() == Understanding.ANALYZED
        && metadata.content().equals(other.metadata.content())
        && definitionHash().equals(other.definitionHash());
  }

  String tableHash() {
    String known = tableHash;
    if (known == null) {
      known = Codec.hash(table());
      tableHash = known;
    }
    return known;
  }

  /** A hash of the definition, its body aside. */
  public String definitionHash() {
    String known = definitionHash;
    if (known == null) {
      known = hash(definition);
      definitionHash = known;
    }
    return known;
  }

  static String hash(Definition definition) {
    return Codec.hash(
        definition.node(),
        definition.project(),
        definition.counted(),
        definition.relation(),
        definition.dialect(),
        definition.columns(),
        definition.columnsComplete(),
        definition.constraints(),
        definition.dependencies(),
        definition.build());
  }

  /** The types that only its documentation gives. They prove nothing, since they go stale. */
  public List<Table.Column> documentedTypes() {
    List<Table.Column> known =
        table().columns().stream().filter(column -> column.type().isKnown()).toList();
    return TableOf.listed(definition).columns().stream()
        .filter(column -> column.type().isKnown())
        .filter(column -> known.stream().noneMatch(each -> each.name().equals(column.name())))
        .toList();
  }
}

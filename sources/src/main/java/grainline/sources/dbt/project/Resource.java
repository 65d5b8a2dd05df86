package grainline.sources.dbt.project;

import grainline.core.Location;
import grainline.graph.NodeType;
import grainline.io.yaml.Yaml;
import grainline.sql.text.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A model, seed, snapshot, source table, analysis, singular test or function. It is filled in while
 * its project loads, and only read after that.
 */
public final class Resource {
  /** What it is, with dbt's name for that and its section in YAML. */
  public enum Kind {
    MODEL(NodeType.MODEL, "models"),
    SEED(NodeType.SEED, "seeds"),
    SNAPSHOT(NodeType.SNAPSHOT, "snapshots"),
    SOURCE(NodeType.SOURCE, "sources"),
    ANALYSIS(NodeType.QUERY, "analyses"),
    TEST(NodeType.TEST, "data_tests"),
    FUNCTION(NodeType.FUNCTION, "functions");

    private final NodeType type;
    private final String section;

    Kind(NodeType type, String section) {
      this.type = type;
      this.section = section;
    }

    public NodeType type() {
      return type;
    }

    public String section() {
      return section;
    }

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Its entry in a YAML file. */
  public record Properties(String file, Yaml yaml) {}

  private final Kind kind;
  private final DbtPackage owner;
  private final String name;
  private final Location location;
  private final List<String> fqn;
  private final Config config = new Config();
  private final List<Reference> references = new ArrayList<>();
  private final List<Reference> latentReferences = new ArrayList<>();
  private Properties properties;
  private Yaml sourceEntry = Yaml.ABSENT;
  private String version = "";
  private boolean latest = true;
  private String id = "";
  private boolean shared;
  private @Nullable String code;
  private @Nullable Relation relation;

  /**
   * {@code fqn} is the package, the folders and the name; for a source table, the source's name
   * comes before its own.
   */
  public Resource(Kind kind, DbtPackage owner, String name, Location location, List<String> fqn) {
    this.kind = kind;
    this.owner = owner;
    this.name = name;
    this.location = location;
    this.fqn = fqn;
    properties = new Properties(location.file(), Yaml.ABSENT);
  }

  public Kind kind() {
    return kind;
  }

  public DbtPackage owner() {
    return owner;
  }

  public String name() {
    return name;
  }

  /** Where it is defined. For a snapshot block, where its code starts. */
  public Location location() {
    return location;
  }

  public List<String> fqn() {
    return fqn;
  }

  public Config config() {
    return config;
  }

  public List<Reference> references() {
    return references;
  }

  /** The refs and sources that only branches which were not taken name. */
  public List<Reference> latentReferences() {
    return latentReferences;
  }

  /** For a source table, the entry of the source that lists it. */
  public Yaml sourceEntry() {
    return sourceEntry;
  }

  void setSourceEntry(Yaml entry) {
    sourceEntry = entry;
  }

  /** The same resource as it was before it was configured. */
  public Resource unconfigured() {
    Resource copy = new Resource(kind, owner, name, location, fqn);
    copy.properties = properties;
    copy.version = version;
    copy.latest = latest;
    copy.code = code;
    copy.id = id;
    return copy;
  }

  public Properties properties() {
    return properties;
  }

  public void describe(Properties entry) {
    properties = entry;
  }

  public String version() {
    return version;
  }

  public boolean isLatest() {
    return latest;
  }

  public void setVersion(String number, boolean isLatest) {
    version = number;
    latest = isLatest;
  }

  public String id() {
    return id;
  }

  public void setId(String assigned) {
    id = assigned;
  }

  /** Whether an earlier project has the node for it. */
  public boolean isShared() {
    return shared;
  }

  void markShared() {
    shared = true;
  }

  /** Its code where that is not a whole file of its own, or else null. */
  public @Nullable String inlineCode() {
    return code;
  }

  public void setInlineCode(String text) {
    code = text;
  }

  public Relation relation() {
    return Objects.requireNonNull(relation, "not named yet");
  }

  public void setRelation(Relation named) {
    relation = named;
  }

  public TableName tableName() {
    return TableName.of(relation().text().replaceAll("[\"`]", "").split("\\.", -1));
  }

  /** What a ref to it gives. */
  public Relation referenced() {
    return isEphemeral()
        ? Relation.ephemeral(relation().target(), relation().identifier().name())
        : relation();
  }

  public String sourceName() {
    return kind == Kind.SOURCE ? fqn.get(fqn.size() - 2) : "";
  }

  /** Its name within its package. */
  public String qualifiedName() {
    return (kind == Kind.SOURCE ? sourceName() + "." : "")
        + name
        + (version.isEmpty() ? "" : ".v" + version);
  }

  /** dbt's id for it. */
  public String uniqueId() {
    return kind.label() + "." + owner.name() + "." + qualifiedName();
  }

  public String materialized() {
    return config.text(
        "materialized", kind == Kind.MODEL || kind == Kind.ANALYSIS ? "view" : kind.label());
  }

  /** Whether it is one of Snowflake's semantic views, which has no rows of its own. */
  public boolean isSemanticView() {
    return materialized().equals("semantic_view");
  }

  public NodeType type() {
    return isSemanticView() ? NodeType.SEMANTIC_MODEL : kind.type();
  }

  public boolean isEphemeral() {
    return materialized().equals("ephemeral");
  }

  /** Whether dbt makes a table or a view of it. */
  public boolean isBuilt() {
    return (kind == Kind.MODEL || kind == Kind.SEED || kind == Kind.SNAPSHOT) && !isEphemeral();
  }

  public boolean isEnabled() {
    return config.flag("enabled", true);
  }

  public boolean isPython() {
    return location.file().endsWith(".py") || config.text("language", "").equals("python");
  }

  public boolean hasSql() {
    return kind != Kind.SEED && kind != Kind.SOURCE && !isPython();
  }
}

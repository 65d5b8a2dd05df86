package grainline.graph;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * A fact about a node or a document that is reasoned about, as a value of its own type. It is
 * stored and shown as attributes, and only this class knows how they are spelled.
 */
public final class Property<T> {
  /** How statements in plain SQL files write a table. */
  public enum Writes {
    ONCE(""),
    CHANGED("made, then changed by statements"),
    ONLY_CHANGED("made elsewhere, changed by statements");
    private final String shown;

    Writes(String shown) {
      this.shown = shown;
    }

    private static Writes of(String shown) {
      for (Writes each : values()) {
        if (each.shown.equals(shown)) {
          return each;
        }
      }
      return ONCE;
    }
  }

  /** What its own tool calls it, such as {@code dashboard}, or a column's type. */
  public static final Property<String> TYPE = text("type");

  public static final Property<String> LABEL = text("label");

  /** The other names that it goes by. */
  public static final Property<List<String>> ALIASES = list("also called", ", ");

  /** What people call a metric. */
  public static final Property<List<String>> SYNONYMS =
      new Property<>("synonym", all -> all.stream().distinct().toList(), all -> all);

  /** How a metric, a field or the like is defined. Two that read alike mean the same. */
  public static final Property<String> DEFINITION = text("definition");

  /** The installed package that it comes from. */
  public static final Property<String> PACKAGE = text("package");

  /** The dataset of a BI tool's field or measure. */
  public static final Property<String> FIELD_OF = text("field of");

  /** A table that SQL reads and that nothing defines. */
  public static final Property<Boolean> UNDEFINED = flag("defined", "nowhere, only read");

  /** When the export that it was read from last held. */
  public static final Property<String> AS_OF = text("as of");

  public static final Property<String> MATERIALIZED = text("materialized");
  public static final Property<Boolean> EPHEMERAL = flag("materialized", "ephemeral");
  public static final Property<Writes> WRITES =
      new Property<>("materialized", all -> Writes.of(first(all)), writes -> List.of(writes.shown));
  public static final Property<Boolean> PYTHON = flag("language", "python");
  public static final Property<List<String>> TAGS = list("tags", ",\\s*");
  public static final Property<String> GROUP = text("group");
  public static final Property<String> ACCESS = text("access");
  public static final Property<String> DEPRECATION_DATE = text("deprecation_date");

  /** A version of a model that is not its latest. */
  public static final Property<Boolean> SUPERSEDED = flag("latest version", "no");

  public static final Property<String> INCREMENTAL_STRATEGY = text("incremental_strategy");

  /** Its hooks that write to it, as they are written. */
  public static final Property<String> WRITING_HOOKS = text("hooks");

  /** Whether a post-hook of its own is not understood, and so may write to it. */
  public static final Property<Boolean> UNREAD_HOOK = flag("post_hook", "not understood");

  public static final Property<List<String>> PINNED_GRAIN = list("pinned grain", "\\s*,\\s*");
  public static final Property<List<String>> PINNED_PREDICATES = repeated("pinned predicate");

  /** A seed's delimiter. */
  public static final Property<String> DELIMITER = text("delimiter");

  /** The columns of a seed to which {@code column_types} gives a type, in lower case. */
  public static final Property<List<String>> TYPED_COLUMNS = list("column_types", ", ");

  /** The name of its table in BigQuery, where letter case counts, unless that is all lower case. */
  public static final Property<String> CASED_NAME = text("table name");

  /** The full name of its physical table. */
  public static final Property<String> STORED_AS = text("stored as");

  /**
   * Its SQL, or an ancestor's, has changed since its table was profiled. The text says what to do.
   */
  public static final Property<String> OUTDATED = text("built");

  /** The parts of a semantic view's name. */
  public static final Property<List<String>> SEMANTIC_VIEW =
      new Property<>(
          "semantic view",
          all -> split(first(all), "\\."),
          parts -> List.of(String.join(".", parts)));

  /** How often a logged query ran, or -1 for what is none. */
  public static final Property<Long> RUNS =
      new Property<>(
          "runs",
          all -> all.isEmpty() ? -1 : Long.parseLong(first(all)),
          runs -> List.of(runs.toString()));

  /** The path of a stream that is a load's files. */
  public static final Property<String> RAW_FILE = text("raw file");

  /** An ingestion tool's own id of a sync. */
  public static final Property<String> CONNECTION = text("connection");

  public static final Property<List<String>> DATAHUB_URNS = repeated("datahub");

  public static final Property<String> OWNER = text("owner");
  public static final Property<String> AUTHOR = text("author");

  /** When a document says that it was last changed. */
  public static final Property<String> UPDATED = text("updated");

  /** The key of a document that is a ticket. */
  public static final Property<String> TICKET = text("ticket");

  /** A document to which its site's builder adds sections. */
  public static final Property<Boolean> PARTLY_GENERATED = flag("sections", "partly generated");

  private final String label;
  private final Function<List<String>, T> reader;
  private final Function<T, List<String>> writer;

  private Property(
      String label, Function<List<String>, T> reader, Function<T, List<String>> writer) {
    this.label = label;
    this.reader = reader;
    this.writer = writer;
  }

  /** An entry of dbt's {@code meta}. */
  public static Property<String> meta(String key) {
    return text("meta." + key);
  }

  private static Property<String> text(String label) {
    return new Property<>(label, Property::first, List::of);
  }

  private static Property<Boolean> flag(String label, String shown) {
    return new Property<>(label, all -> all.contains(shown), set -> List.of(set ? shown : ""));
  }

  private static Property<List<String>> list(String label, String separator) {
    return new Property<>(
        label, all -> split(first(all), separator), items -> List.of(String.join(", ", items)));
  }

  private static Property<List<String>> repeated(String label) {
    return new Property<>(label, all -> all, all -> all);
  }

  private static String first(List<String> all) {
    return all.isEmpty() ? "" : all.getFirst();
  }

  private static List<String> split(String text, String separator) {
    return text.isEmpty() ? List.of() : List.of(text.split(separator, -1));
  }

  /** Its value among some attributes. Where it is absent, that is empty or false. */
  public T in(List<Node.Attribute> attributes) {
    List<String> values = new ArrayList<>(0);
    for (Node.Attribute attribute : attributes) {
      if (attribute.name().equals(label)) {
        values.add(attribute.value());
      }
    }
    return reader.apply(values);
  }

  /** The attributes that store and show a value. An empty one has none. */
  public List<Node.Attribute> of(T value) {
    List<Node.Attribute> attributes = new ArrayList<>(1);
    for (String text : writer.apply(value)) {
      if (!text.isEmpty()) {
        attributes.add(new Node.Attribute(label, text));
      }
    }
    return attributes;
  }

  /**
   * Something that a project puts on a table or a column to classify it: tags of any kind, or an
   * entry of {@code meta}.
   */
  public record Mark(String key, String value) {}

  /** The marks among some attributes, with their keys in lower case. */
  public static List<Mark> marks(List<Node.Attribute> attributes) {
    return attributes.stream()
        .map(each -> new Mark(each.name().toLowerCase(Locale.ROOT), each.value()))
        .filter(mark -> mark.key().endsWith("tags") || mark.key().startsWith("meta."))
        .toList();
  }
}

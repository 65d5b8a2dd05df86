package grainline.sources;

import grainline.core.Diagnostic;
import grainline.core.Evidence;
import grainline.core.Location;
import grainline.core.Owner;
import grainline.core.Strength;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.Property;
import grainline.graph.Star;
import grainline.io.yaml.Yaml;
import grainline.sources.identity.TableSpelling;
import grainline.sources.semantic.Semantics;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import grainline.warehouse.history.Run;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A workspace whose SQL is compiled, as seen by a source that refers to tables by name: a BI tool,
 * a pipeline or a catalog. For one thread.
 */
public interface LinkContext {

  /** What a name was found to mean. It is {@link Strength#ASSUMED} if only part of it fits. */
  record Match(String id, Strength strength) {}

  /** An equality join that {@code reader} declares between the columns of two relations. */
  record Join(
      String reader,
      String left,
      List<String> leftColumns,
      String right,
      List<String> rightColumns,
      Location location) {}

  /** Turns a file into a record that {@link Cache} can keep. */
  @FunctionalInterface
  interface Parser<T> {
    /** Throws {@link IOException} or {@link grainline.io.yaml.YamlException} for a bad file. */
    T parse(String path) throws IOException;
  }

  /** The files whose content shows them to be of this kind. */
  List<String> files(FileKind kind);

  /**
   * A file's content, parsed or from the cache. A bad file becomes a problem, and gives what it
   * last held if that is known; the nodes in it are then marked {@link Property#AS_OF}.
   */
  <T extends Record> Optional<T> read(String path, Class<T> type, Parser<T> parser);

  /** The result of some work from the cache, under a key that covers all of its inputs. */
  <T extends Record> T cached(String key, Class<T> type, Supplier<T> work);

  /** A section of grainline.yml. */
  Yaml setting(String key);

  /** The dialect of most of the workspace's SQL. */
  Dialect dialect();

  /** The relation that a name means, if there is one. */
  Optional<Match> find(TableSpelling name);

  /**
   * The table that {@code reader} reads by this name. If there is none, a node stands in for it,
   * and {@code status} lists the reference.
   */
  Match need(TableSpelling name, String reader, Location at);

  /** The table with this name, which gets a node if it is new, as a pipeline's output may be. */
  default Match mention(TableSpelling name, Location at) {
    return mention(name, List.of(), at);
  }

  /** The same, with the columns that a new table is known to have. */
  Match mention(TableSpelling name, List<String> columns, Location at);

  /** The id of a relation's column, written in any letter case. It may not exist. */
  String column(String relation, String name);

  /** The same, but if the relation is known to lack it, that is a problem of {@code reader}. */
  String column(String relation, String name, String reader, Location at);

  /** A relation's columns and constraints, or an unknown table. */
  Table table(String id);

  Optional<Node> node(String id);

  /** Every node so far, columns aside. */
  List<Node> nodes();

  /** Every relation so far. */
  List<Definition> definitions();

  Optional<Definition> definition(String id);

  /** Each dbt project, as selections see it. */
  List<DbtGraph> dbtGraphs();

  /** Every edge so far, other than the column lineage of SQL. */
  List<Edge> edges();

  /** Compiles a relation that comes after all that it reads. */
  void define(Definition definition);

  /** Adds a node, unless its id is taken; says whether it did. */
  boolean add(Node node);

  /** Adds an edge. One whose ends never get nodes is dropped. */
  void add(Edge edge);

  void add(Star star);

  void add(Diagnostic problem);

  void add(Join join);

  /** Adds semantic models and metrics, whose edges follow once every source has been linked. */
  void add(Semantics semantics);

  /** Records a run. Those of the working tree are kept in the history. */
  void add(Run run);

  /** Gives any node one more owner. */
  void own(String id, Owner owner);

  /** Gives any node one more attribute. */
  void describe(String id, List<Node.Attribute> attributes);

  /** Stores a record with any node. */
  void attach(String id, String name, Record value);

  default void link(String from, String to, EdgeKind kind, Location at, Strength strength) {
    add(new Edge(from, to, kind, new Evidence(at, strength)));
  }
}

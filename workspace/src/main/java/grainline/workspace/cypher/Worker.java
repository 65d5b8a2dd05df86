package grainline.workspace.cypher;

import com.arcadedb.GlobalConfiguration;
import com.arcadedb.database.Database;
import com.arcadedb.database.DatabaseFactory;
import com.arcadedb.database.Document;
import com.arcadedb.database.RID;
import com.arcadedb.engine.ComponentFile;
import com.arcadedb.graph.Edge;
import com.arcadedb.graph.GraphBatch;
import com.arcadedb.query.opencypher.ast.ReturnClause;
import com.arcadedb.query.opencypher.parser.Cypher25AntlrParser;
import com.arcadedb.query.opencypher.traversal.TraversalPath;
import com.arcadedb.query.sql.executor.Result;
import com.arcadedb.query.sql.executor.ResultSet;
import com.arcadedb.schema.DocumentType;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The process that holds ArcadeDB. Ending it is the only sure way to stop a query, and a query that
 * fills its memory takes nothing else along.
 */
public final class Worker {
  private static final int BATCH = 20_000;

  /** A vertex if {@code to} is null, and else an edge. One without a type ends the load. */
  record Item(String type, String from, @Nullable String to, Map<String, Object> properties)
      implements Serializable {}

  /** A query, and the most rows and characters to return. */
  public record Question(String query, int rows, long characters) implements Serializable {}

  /** {@code cut} names the cap that ended the rows, or is "". */
  public record Answer(
      List<String> columns, List<List<@Nullable Object>> rows, String cut, @Nullable String error)
      implements Serializable {}

  private Worker() {}

  /** Takes "load" or "query", and the database's folder. Talks over standard input and output. */
  public static void main(String[] arguments) throws IOException, ClassNotFoundException {
    Thread.ofPlatform().daemon().start(Worker::endWithParent);
    ObjectOutputStream out = new ObjectOutputStream(new BufferedOutputStream(System.out));
    out.flush();
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    GlobalConfiguration.OPENCYPHER_LOAD_CSV_ALLOW_FILE_URLS.setValue(false);
    GlobalConfiguration.OPENCYPHER_LOAD_CSV_ALLOW_REMOTE_URLS.setValue(false);
    ObjectInputStream in = new ObjectInputStream(new BufferedInputStream(System.in));
    try (DatabaseFactory factory = new DatabaseFactory(arguments[1])) {
      if (arguments[0].equals("load")) {
        try (Database database = factory.create()) {
          load(database, in);
        }
        return;
      }
      Database database = factory.open(ComponentFile.MODE.READ_ONLY);
      // The engine's classes load here, and not in the time that a query is given.
      answer(database, new Question("MATCH (n:None) RETURN count(n)", 1, 100));
      out.writeObject(
          database.getSchema().getTypes().stream()
              .map(DocumentType::getName)
              .toArray(String[]::new));
      while (true) {
        out.reset();
        out.flush();
        out.writeObject(answer(database, (Question) in.readObject()));
      }
    } catch (java.io.EOFException e) {
      Runtime.getRuntime().halt(1);
    }
  }

  private static void endWithParent() {
    ProcessHandle.current().parent().ifPresent(parent -> parent.onExit().join());
    Runtime.getRuntime().halt(1);
  }

  private static void load(Database database, ObjectInputStream in)
      throws IOException, ClassNotFoundException {
    List<Item> items = new ArrayList<>();
    Map<String, Boolean> isVertex = new TreeMap<>();
    for (Item item = (Item) in.readObject();
        !item.type().isEmpty();
        item = (Item) in.readObject()) {
      items.add(item);
      isVertex.put(item.type(), item.to() == null);
    }
    database.setUseWAL(false);
    database.transaction(
        () ->
            isVertex.forEach(
                (type, vertex) -> {
                  if (vertex) {
                    database.getSchema().createVertexType(type, 1);
                  } else {
                    database.getSchema().createEdgeType(type, 1);
                  }
                }));
    Map<String, RID> records = new HashMap<>();
    database.begin();
    for (Item item : items) {
      if (item.to() == null) {
        records.put(
            item.from(),
            database.newVertex(item.type()).set(item.properties()).save().getIdentity());
        if (records.size() % BATCH == 0) {
          database.commit();
          database.begin();
        }
      }
    }
    database.commit();
    try (GraphBatch batch =
        GraphBatch.builder(database)
            .withLightEdges(false)
            .withWAL(false)
            .withEdgeListInitialSize(64)
            .build()) {
      for (Item item : items) {
        if (item.to() != null) {
          Object[] properties =
              item.properties().entrySet().stream()
                  .flatMap(p -> Stream.of(p.getKey(), p.getValue()))
                  .toArray();
          batch.newEdge(records.get(item.from()), item.type(), records.get(item.to()), properties);
        }
      }
    }
  }

  private static Answer answer(Database database, Question question) {
    List<String> columns = new ArrayList<>();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    long characters = 0;
    try (ResultSet results = database.query("opencypher", question.query())) {
      while (results.hasNext()) {
        Result result = results.next();
        if (columns.isEmpty()) {
          columns.addAll(result.getPropertyNames());
        }
        List<@Nullable Object> row = new ArrayList<>();
        columns.forEach(column -> row.add(plain(result.getProperty(column))));
        characters += row.toString().length();
        if (rows.size() == question.rows() || characters > question.characters()) {
          return new Answer(columns, rows, rows.size() == question.rows() ? "rows" : "bytes", null);
        }
        rows.add(row);
      }
      ReturnClause returned =
          rows.isEmpty()
              ? new Cypher25AntlrParser().parse(question.query()).getReturnClause()
              : null;
      if (returned != null) {
        returned.getReturnItems().forEach(item -> columns.add(item.getOutputName()));
      }
      return new Answer(columns, rows, "", null);
    } catch (RuntimeException | StackOverflowError | LinkageError e) {
      return new Answer(
          columns, List.of(), "", Objects.requireNonNullElse(e.getMessage(), e.toString()));
    }
  }

  /** A value as JSON can hold it. A node is its label and properties, a path its nodes' ids. */
  private static @Nullable Object plain(@Nullable Object value) {
    return switch (value) {
      case null -> null;
      case Double number when !Double.isFinite(number) -> number.toString();
      case Number number -> number;
      case Boolean truth -> truth;
      case Document element -> {
        Map<String, @Nullable Object> properties = new LinkedHashMap<>();
        properties.put(element instanceof Edge ? "_type" : "_label", element.getTypeName());
        if (element instanceof Edge edge) {
          properties.put("_from", edge.getOutVertex().get("id"));
          properties.put("_to", edge.getInVertex().get("id"));
        }
        new TreeSet<>(element.getPropertyNames())
            .forEach(name -> properties.put(name, plain(element.get(name))));
        yield properties;
      }
      case TraversalPath path ->
          plain(path.getVertices().stream().map(vertex -> vertex.get("id")).toList());
      case Result result -> plain(result.toMap());
      case Map<?, ?> map -> {
        Map<String, @Nullable Object> entries = new LinkedHashMap<>();
        map.forEach((key, entry) -> entries.put(String.valueOf(key), plain(entry)));
        yield entries;
      }
      case Iterable<?> items -> {
        List<@Nullable Object> list = new ArrayList<>();
        items.forEach(item -> list.add(plain(item)));
        yield list;
      }
      default -> value.toString();
    };
  }
}

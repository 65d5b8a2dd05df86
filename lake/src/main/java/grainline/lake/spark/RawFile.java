package grainline.lake.spark;

import grainline.warehouse.pipeline.Feed;
import grainline.warehouse.sheet.Sheet;
import grainline.warehouse.sheet.Spelling;
import grainline.warehouse.sheet.Typing;
import grainline.warehouse.sheet.ValueType;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * One raw file, as an executor reads it.
 *
 * @param name its path below the folder of raw files, which is what bronze knows it by
 * @param stamp its place, size and time
 */
record RawFile(String name, String path, String stamp, Feed feed, SerializableConfiguration hadoop)
    implements Serializable {
  /**
   * What one pass over a file found.
   *
   * @param spellings those of its columns that are not plain
   * @param faults why it cannot be loaded
   */
  record Survey(
      String stamp,
      String digest,
      Map<String, Spelling> spellings,
      List<String> faults,
      List<String> notes) {}

  private InputStream bytes() throws IOException {
    Path file = new Path(path);
    return file.getFileSystem(hadoop.value()).open(file);
  }

  Survey survey() {
    try (Sheet sheet = Sheet.openData(name, this::bytes, feed.hints())) {
      Map<String, ValueType> types = new HashMap<>();
      feed.columns().forEach(column -> types.put(column.heading(), column.type()));
      Typing typing = new Typing(feed.hints(), types);
      typing.read(sheet);
      List<String> faults = new ArrayList<>(changes(typing.columns()));
      if (!faults.isEmpty()) {
        // A guess about the header may be why the columns differ.
        faults.addAll(sheet.notes());
      }
      Map<String, Spelling> spellings = new TreeMap<>();
      for (Typing.Column column : typing.columns()) {
        if (types.containsKey(column.name()) && !column.doubt().isEmpty()) {
          faults.add("in " + column.name() + ", " + column.doubt());
        } else if (!column.spelling().equals(Spelling.PLAIN)) {
          spellings.put(column.name(), column.spelling());
        }
      }
      return new Survey(stamp, digest(), spellings, faults, sheet.notes());
    } catch (IOException e) {
      return new Survey(stamp, "", Map.of(), List.of(String.valueOf(e.getMessage())), List.of());
    }
  }

  /** How the file's columns differ from the declared ones. Their order does not matter. */
  private List<String> changes(List<Typing.Column> found) {
    String gone =
        feed.columns().stream()
            .filter(column -> !column.optional())
            .map(Feed.Column::heading)
            .filter(heading -> found.stream().noneMatch(column -> column.name().equals(heading)))
            .collect(Collectors.joining(", "));
    String added =
        found.stream()
            .filter(
                column ->
                    feed.columns().stream()
                        .noneMatch(known -> known.heading().equals(column.name())))
            .map(column -> column.name() + ": " + column.type().label())
            .collect(Collectors.joining(", "));
    List<String> changes = new ArrayList<>();
    if (!gone.isEmpty()) {
      changes.add("it lacks " + gone + ". If a file may, write `optional` after the column's type");
    }
    if (!added.isEmpty()) {
      changes.add(
          "it has columns that the pipeline lacks. Add them under `columns`: {" + added + "}");
    }
    return changes;
  }

  private String digest() throws IOException {
    try (DigestInputStream in =
        new DigestInputStream(bytes(), MessageDigest.getInstance("SHA-256"))) {
      in.transferTo(OutputStream.nullOutputStream());
      return HexFormat.of().formatHex(in.getMessageDigest().digest(), 0, 16);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Its rows for bronze: the declared columns as they are written, then {@link Feed#ADDED}. */
  Iterator<Row> rows(LocalDateTime loadedAt) throws IOException {
    Sheet sheet = Sheet.openData(name, this::bytes, feed.hints());
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> close(sheet));
    List<String> names = sheet.names();
    int[] places =
        feed.columns().stream().mapToInt(column -> names.indexOf(column.heading())).toArray();
    return Stream.generate(() -> next(sheet))
        .takeWhile(Optional::isPresent)
        .map(Optional::orElseThrow)
        .map(
            row -> {
              List<@Nullable Object> cells = new ArrayList<>();
              for (int place : places) {
                cells.add(place < 0 ? null : orNull(row.cell(place)));
              }
              boolean flawed = !row.flaw().reason().isEmpty();
              String surplus =
                  flawed
                      ? row.cells().stream().skip(names.size()).collect(Collectors.joining(","))
                      : "";
              Collections.addAll(
                  cells, name, row.line(), loadedAt, orNull(row.flaw().reason()), orNull(surplus));
              return RowFactory.create(cells.toArray());
            })
        .iterator();
  }

  private static @Nullable String orNull(String text) {
    return text.isEmpty() ? null : text;
  }

  private static Optional<grainline.warehouse.sheet.Row> next(Sheet sheet) {
    try {
      return Optional.ofNullable(sheet.next());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void close(Sheet sheet) {
    try {
      sheet.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

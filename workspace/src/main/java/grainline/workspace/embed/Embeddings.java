package grainline.workspace.embed;

import grainline.core.Digest;
import grainline.io.store.Database;
import grainline.io.store.StoreException;
import grainline.warehouse.connect.Drivers;
import grainline.workspace.Context;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * Ranks texts by their meaning. A text's vector is computed once, and kept in the workspace's
 * cache.
 */
public final class Embeddings {
  public static final String NAME = "embeddings";

  /** Unrelated texts lie below this. */
  private static final double NEAR = 0.25;

  /** Reciprocal rank fusion's usual constant. */
  private static final int DAMPING = 60;

  private static final int BATCH = 64;
  private static final Map<Path, Encoder> LOADED = new ConcurrentHashMap<>();

  private final Context context;
  private final Path folder;

  private Embeddings(Context context, Path folder) {
    this.context = context;
    this.folder = folder;
  }

  /** The embeddings, if they were added. Nothing is loaded yet. */
  public static Optional<Embeddings> of(Context context) {
    Path folder = new Drivers(context.environment()).folder(NAME);
    return Files.exists(folder.resolve(Encoder.MODEL))
        ? Optional.of(new Embeddings(context, folder))
        : Optional.empty();
  }

  /** The positions of the texts that are near the query in meaning, nearest first. */
  public List<Integer> nearest(String query, List<String> texts) {
    float[] asked = embed(query);
    double[] scores =
        vectors(texts).stream().mapToDouble(vector -> similarity(asked, vector)).toArray();
    return IntStream.range(0, scores.length)
        .filter(i -> scores[i] >= NEAR)
        .boxed()
        .sorted(Comparator.comparingDouble(i -> -scores[i]))
        .toList();
  }

  /** Two rankings as one, in which what both put high comes first. */
  public static <T> List<T> fuse(List<T> one, List<T> other) {
    Map<T, Double> scores = new LinkedHashMap<>();
    for (List<T> ranking : List.of(one, other)) {
      for (int rank = 0; rank < ranking.size(); rank++) {
        scores.merge(ranking.get(rank), 1.0 / (DAMPING + rank), Double::sum);
      }
    }
    return scores.entrySet().stream()
        .sorted(Map.Entry.<T, Double>comparingByValue().reversed())
        .map(Map.Entry::getKey)
        .toList();
  }

  static double similarity(float[] one, float[] other) {
    double sum = 0;
    for (int i = 0; i < one.length; i++) {
      sum += one[i] * other[i];
    }
    return sum;
  }

  private float[] embed(String text) {
    return LOADED.computeIfAbsent(folder, Encoder::new).embed(text);
  }

  private List<float[]> vectors(List<String> texts) {
    Path file = context.indexed().createStateFolder().resolve("cache").resolve("vectors.db");
    try {
      return vectors(texts, file);
    } catch (StoreException e) {
      Database.delete(file);
      return vectors(texts, file);
    }
  }

  private List<float[]> vectors(List<String> texts, Path file) {
    String model = String.valueOf(folder.resolve(Encoder.MODEL).toFile().lastModified());
    List<float[]> vectors = new ArrayList<>();
    try (Database cache = Database.open(file)) {
      cache.run("CREATE TABLE IF NOT EXISTS vectors (hash TEXT PRIMARY KEY, vector BLOB NOT NULL)");
      for (int from = 0; from < texts.size(); from += BATCH) {
        Map<String, byte[]> fresh = new LinkedHashMap<>();
        for (String text : texts.subList(from, Math.min(texts.size(), from + BATCH))) {
          String hash = Digest.of(model, text);
          byte[] bytes =
              cache
                  .first("SELECT vector FROM vectors WHERE hash = ?", row -> row.getBytes(1), hash)
                  .orElseGet(
                      () -> {
                        context.progress().report("Embedding", vectors.size(), texts.size());
                        return fresh.computeIfAbsent(hash, key -> packed(embed(text)));
                      });
          float[] vector = new float[bytes.length / Float.BYTES];
          ByteBuffer.wrap(bytes).asFloatBuffer().get(vector);
          vectors.add(vector);
        }
        if (!fresh.isEmpty()) {
          cache.run("BEGIN IMMEDIATE");
          fresh.forEach(
              (hash, bytes) ->
                  cache.update("INSERT OR IGNORE INTO vectors VALUES (?, ?)", hash, bytes));
          cache.run("COMMIT");
        }
      }
    }
    return vectors;
  }

  private static byte[] packed(float[] vector) {
    ByteBuffer bytes = ByteBuffer.allocate(vector.length * Float.BYTES);
    bytes.asFloatBuffer().put(vector);
    return bytes.array();
  }
}

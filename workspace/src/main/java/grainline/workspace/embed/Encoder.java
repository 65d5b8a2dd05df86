package grainline.workspace.embed;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.io.json.Json;
import grainline.io.plugin.Plugins;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;

/** all-MiniLM-L6-v2 on ONNX Runtime, which is in a class loader of its own. Safe to share. */
public final class Encoder {
  static final String MODEL = "model.onnx";
  static final String TOKENIZER = "tokenizer.json";

  private final WordPiece tokenizer;
  private final Object environment;
  private final Object session;
  private final Method tensor;
  private final Set<?> inputs;

  /** Throws {@link UsageException} unless the folder holds the runtime, the model and its words. */
  public Encoder(Path folder) {
    try {
      tokenizer = new WordPiece(vocabulary(folder.resolve(TOKENIZER)));
      ClassLoader loader = Plugins.load(folder);
      Class<?> type = loader.loadClass("ai.onnxruntime.OrtEnvironment");
      environment = type.getMethod("getEnvironment").invoke(null);
      type.getMethod("setTelemetry", boolean.class).invoke(environment, false);
      session =
          type.getMethod("createSession", String.class)
              .invoke(environment, folder.resolve(MODEL).toString());
      tensor =
          loader
              .loadClass("ai.onnxruntime.OnnxTensor")
              .getMethod("createTensor", type, Object.class);
      inputs = (Set<?>) session.getClass().getMethod("getInputNames").invoke(session);
    } catch (IOException | ReflectiveOperationException | LinkageError e) {
      throw broken(e);
    }
  }

  private static UsageException broken(Throwable failure) {
    Throwable cause =
        failure instanceof InvocationTargetException && failure.getCause() != null
            ? failure.getCause()
            : failure;
    return new UsageException(
        "The embeddings do not load: "
            + Phrases.brief(cause.toString(), 300)
            + "\nRun: grainline add embeddings");
  }

  private static Map<String, Integer> vocabulary(Path file) throws IOException {
    Map<String, Integer> words = new HashMap<>();
    try (JsonParser json = Json.FACTORY.createParser(file.toFile())) {
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        if (token == JsonToken.VALUE_NUMBER_INT
            && "vocab".equals(json.getParsingContext().getParent().getCurrentName())) {
          words.put(json.currentName(), json.getIntValue());
        }
      }
    }
    if (!words.keySet().containsAll(List.of("[CLS]", "[SEP]", "[UNK]", "##s"))) {
      throw new IOException(TOKENIZER + " holds no WordPiece vocabulary");
    }
    return words;
  }

  /** The mean of the tokens' vectors, at length 1. */
  public float[] embed(String text) {
    long[] ids = tokenizer.encode(text);
    Map<Object, AutoCloseable> feed = new HashMap<>();
    try {
      for (Object input : inputs) {
        long[] row =
            input.equals("input_ids")
                ? ids
                : LongStream.of(ids).map(id -> input.equals("attention_mask") ? 1 : 0).toArray();
        feed.put(input, (AutoCloseable) tensor.invoke(null, environment, new long[][] {row}));
      }
      try (AutoCloseable result =
          (AutoCloseable) session.getClass().getMethod("run", Map.class).invoke(session, feed)) {
        Object output = result.getClass().getMethod("get", int.class).invoke(result, 0);
        return pooled(((float[][][]) output.getClass().getMethod("getValue").invoke(output))[0]);
      } finally {
        for (AutoCloseable each : feed.values()) {
          each.close();
        }
      }
    } catch (Exception e) {
      throw broken(e);
    }
  }

  private static float[] pooled(float[][] tokens) {
    float[] sum = new float[tokens[0].length];
    for (float[] token : tokens) {
      for (int i = 0; i < sum.length; i++) {
        sum[i] += token[i];
      }
    }
    float length = (float) Math.sqrt(Embeddings.similarity(sum, sum));
    for (int i = 0; i < sum.length; i++) {
      sum[i] /= length;
    }
    return sum;
  }
}

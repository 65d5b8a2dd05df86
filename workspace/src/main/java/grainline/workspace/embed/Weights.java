package grainline.workspace.embed;

import grainline.core.UsageException;
import grainline.io.http.Http;
import grainline.workspace.Context;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gets the model's two files, from Hugging Face or from a folder. */
public final class Weights {
  private static final String REPOSITORY = "Xenova/all-MiniLM-L6-v2";
  private static final List<String> FILES = List.of(Encoder.TOKENIZER, "onnx/" + Encoder.MODEL);

  private Weights() {}

  /** {@code from} is a copy of the model's repository, or null to download. */
  public static void fetch(@Nullable Path from, Path into, Context context) throws IOException {
    for (String file : FILES) {
      String name = file.substring(file.indexOf('/') + 1);
      if (from == null) {
        download(file, into.resolve(name), context);
      } else {
        Files.copy(
            Stream.of(file, name)
                .map(from::resolve)
                .filter(Files::isRegularFile)
                .findFirst()
                .orElseThrow(
                    () ->
                        new UsageException(
                            from
                                + " has no "
                                + name
                                + ". Give a folder with the files of "
                                + REPOSITORY
                                + ".")),
            into.resolve(name));
      }
    }
  }

  private static void download(String file, Path to, Context context) {
    String hub =
        Objects.requireNonNullElse(
                context.environment().apply("HF_ENDPOINT"), "https://huggingface.co")
            .replaceFirst("/+$", "");
    String problem;
    try {
      context.progress().report("Downloading " + file, 0, 0);
      int status = Http.download(hub + "/" + REPOSITORY + "/resolve/main/" + file, Map.of(), to);
      if (status == 200) {
        return;
      }
      problem = "the answer was " + status;
    } catch (IOException e) {
      problem = e.getMessage();
    }
    throw new UsageException(
        "Could not get "
            + file
            + " of "
            + REPOSITORY
            + ": "
            + problem
            + ".\nDownload it yourself and run: grainline add embeddings --from FOLDER");
  }
}

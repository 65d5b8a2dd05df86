package grainline.workspace.sharing;

import grainline.compiler.cache.SharedCache;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.io.file.AtomicFiles;
import grainline.io.http.Http;
import grainline.io.snapshot.Clones;
import grainline.io.store.StoreException;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;

/** Lets a checkout start from the work that a server or CI has done. */
public final class SharedIndex {
  /** Where a server offers its index. */
  public static final String PATH = "/api/index.db";

  private SharedIndex() {}

  /** Writes the file whole or not at all, and says how many results it holds. */
  public static int write(Context context, Path file) throws IOException {
    if (Files.exists(file)
        && !(Files.isRegularFile(file) && (Files.size(file) == 0 || SharedCache.isShared(file)))) {
      throw new UsageException(file + " exists, and is no export of this kind. Name a new file.");
    }
    Map<String, Record> analyses = context.indexed().analysesToShare();
    AtomicFiles.replace(
        file,
        draft -> {
          SharedCache.write(analyses, draft);
          return draft;
        });
    return analyses.size();
  }

  /** Takes in a file or a server's index, and gives a note of what came of it. */
  public static String read(Context context, String from, Caller caller) {
    try {
      if (!from.matches("(?i)https?://.*")) {
        return take(context, caller.resolve(from, context.workspace()), from);
      }
      Path copy =
          Files.createTempFile(context.indexed().createStateFolder().resolve("cache"), "from", "");
      try {
        download(context, from, copy);
        return take(context, copy, Clones.withoutSecrets(from));
      } finally {
        Files.deleteIfExists(copy);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String take(Context context, Path file, String from) throws IOException {
    String refusal = from + " is no whole index. `grainline export index FILE` writes one.";
    if (!SharedCache.isShared(file)) {
      throw new UsageException(refusal);
    }
    try {
      OptionalInt count = SharedCache.read(file, context.indexed().cacheFile());
      return count.isPresent()
          ? "Started from " + Phrases.count(count.getAsInt(), "cached result") + " of " + from + "."
          : from + " was not used: another version of Grainline, or another JDK, built it.";
    } catch (StoreException e) {
      throw new UsageException(refusal);
    }
  }

  private static void download(Context context, String server, Path file) {
    String shown = Clones.withoutSecrets(server);
    String token = Objects.requireNonNullElse(context.environment().apply("GRAINLINE_TOKEN"), "");
    if (!token.strip().matches("\\p{Graph}*")) {
      throw new UsageException("GRAINLINE_TOKEN holds more than one word. Set it to the token.");
    }
    try {
      String address = server.endsWith(".db") ? server : server.replaceFirst("/+$", "") + PATH;
      int status =
          Http.download(
              address,
              token.isBlank() ? Map.of() : Map.of("Authorization", "Bearer " + token.strip()),
              file);
      if (status != 200) {
        throw new UsageException(
            shown
                + " answered "
                + status
                + (status == 401 || status == 403
                    ? ". Set GRAINLINE_TOKEN to a token that may read."
                    : ". Give the address that `grainline serve` prints."));
      }
    } catch (IOException e) {
      throw new UsageException(shown + " could not be reached. Check it, or index without --from.");
    }
  }
}

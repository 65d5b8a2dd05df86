package grainline.agent.ask;

import grainline.agent.context.Questions;
import grainline.agent.model.ModelSettings;
import grainline.agent.model.Replies;
import grainline.core.Digest;
import grainline.io.file.AtomicFiles;
import grainline.io.json.Json;
import grainline.workspace.Context;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Keeps the SQL that answered a question, one file each. Rows are never kept: the SQL runs again,
 * so an answer is as fresh as the warehouse even where that cannot say when it changed.
 *
 * @param fresh whether to ask the model whatever is kept
 */
record AnswerCache(Context context, ModelSettings settings, boolean fresh) {
  private static final int MAX = 2000;

  /** {@code version} is of the graph and the data, and {@code briefing} all else that is sent. */
  String key(Question question, String version, String briefing) {
    return Digest.of(
        Questions.normalized(question.text()),
        question.rungs() + " " + question.repairs() + " " + question.today(),
        settings.toString(),
        version,
        Asker.SYSTEM,
        briefing);
  }

  private Path file(String key) {
    return context
        .indexed()
        .stateFolder()
        .resolve("cache")
        .resolve("answers")
        .resolve(key + ".json");
  }

  Optional<Proposal> get(String key) {
    try {
      return fresh || !Files.exists(file(key))
          ? Optional.empty()
          : Replies.object(Files.readString(file(key)))
              .filter(fields -> fields.get("sql") instanceof String)
              .map(
                  fields ->
                      new Proposal(
                          String.valueOf(fields.get("sql")),
                          fields.get("assumptions") instanceof List<?> listed
                              ? listed.stream().map(String::valueOf).toList()
                              : List.of(),
                          fields.get("declined") instanceof String why ? why : null));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** Gives a note if it could not. */
  Optional<String> put(String key, Proposal proposal) {
    Path file = file(key);
    try {
      Path folder = Objects.requireNonNull(file.getParent());
      AtomicFiles.write(file, Json.write(proposal));
      File[] all = folder.toFile().listFiles();
      if (all != null && all.length > MAX) {
        for (File old :
            Stream.of(all)
                .sorted(Comparator.comparingLong(File::lastModified))
                .limit(MAX / 4)
                .toList()) {
          Files.deleteIfExists(old.toPath());
        }
      }
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of("The answer could not be cached: " + e.getMessage());
    }
  }
}

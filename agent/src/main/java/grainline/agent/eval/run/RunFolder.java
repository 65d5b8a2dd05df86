package grainline.agent.eval.run;

import com.fasterxml.jackson.core.JacksonException;
import grainline.core.UsageException;
import grainline.io.file.AtomicFiles;
import grainline.io.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The attempts of a run, a file each, so that a run resumes and never holds them all. */
public final class RunFolder {

  private final Path folder;

  public RunFolder(Path folder) {
    this.folder = folder;
  }

  public Path report() {
    return folder.resolve("run.report.html");
  }

  private Path file(Attempt.Slot slot) {
    return folder.resolve(slot.name() + ".attempt.json");
  }

  public Optional<Attempt> read(Attempt.Slot slot) {
    try {
      return Files.exists(file(slot))
          ? Optional.of(Json.mapper().readValue(Files.readAllBytes(file(slot)), Attempt.class))
          : Optional.empty();
    } catch (JacksonException e) {
      throw new UsageException(file(slot) + " is damaged. Delete it to try that case again.");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void write(Attempt attempt) {
    try {
      AtomicFiles.write(file(attempt.slot()), Json.mapper().writeValueAsBytes(attempt));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

package grainline.app.demo;

import grainline.compiler.Progress;
import grainline.io.snapshot.Commits;
import grainline.tools.frame.Outcome;
import grainline.tools.index.IndexTool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;

/** Readies a copy of the example for the scenes. */
public final class Stage {
  private Stage() {}

  /** Commits the files, builds the warehouse and indexes both. */
  public static void set(Path project) {
    deploy(project, "Start");
  }

  /** Does what a night does: merges the files as they are, builds and profiles. */
  public static void deploy(Path project, String message) {
    commit(project, message);
    ExampleWarehouse.build(project);
    try (Context context = new Context(project, name -> null, Progress.SILENT)) {
      Outcome.of(new IndexTool(), Map.of("warehouse", "dbt"), Caller.PERSON, context);
    }
  }

  /** Merges the files as they are. */
  static void commit(Path project, String message) {
    try {
      Commits.all(project, message, "Tidewell", "data@tidewell.example", Instant.now());
    } catch (IOException e) {
      throw new IllegalStateException("the example cannot be committed", e);
    }
  }
}

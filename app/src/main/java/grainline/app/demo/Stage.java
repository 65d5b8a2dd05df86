package grainline.app.demo;

import grainline.compiler.Progress;
import grainline.tools.frame.Outcome;
import grainline.tools.index.IndexTool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.lib.PersonIdent;

/** Readies a copy of the example for the scenes. */
public final class Stage {
  private Stage() {}

  /** Commits the files, builds the warehouse and indexes both. */
  public static void set(Path project) {
    deploy(project, "Start");
  }

  /** Does what a night does: merges the files as they are, builds and profiles. */
  public static void deploy(Path project, String message) {
    PersonIdent author = new PersonIdent("Tidewell", "data@tidewell.example");
    try (Git git =
        Files.exists(project.resolve(".git"))
            ? Git.open(project.toFile())
            : Git.init().setDirectory(project.toFile()).setInitialBranch("main").call()) {
      git.add().addFilepattern(".").call();
      git.commit()
          .setMessage(message)
          .setAuthor(author)
          .setCommitter(author)
          .setSign(false)
          .setNoVerify(true)
          .call();
    } catch (GitAPIException | IOException e) {
      throw new IllegalStateException("the example cannot be committed", e);
    }
    ExampleWarehouse.build(project);
    try (Context context = new Context(project, name -> null, Progress.SILENT)) {
      Outcome.of(new IndexTool(), Map.of("warehouse", "dbt"), Caller.PERSON, context);
    }
  }
}

package grainline.app.cli;

import grainline.app.demo.Scene;
import grainline.app.demo.Stage;
import grainline.app.install.Example;
import grainline.core.UsageException;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** {@code demo}: runs real commands on a copy of the example company. */
record DemoCommand(ToIntFunction<String[]> grainline) implements Command {
  private static final String KEEP = "--keep";

  @Override
  public Tool.Offer offer() {
    return new Tool.Offer(
        "demo",
        null,
        "See Grainline work on a small example company.",
        "Copies the example, builds its DuckDB warehouse and runs real commands on it. Nothing of yours is read or changed.",
        "grainline demo --keep ~/tidewell");
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.addOption(
        OptionSpec.builder(KEEP)
            .type(String.class)
            .paramLabel("DIR")
            .description("Work in this new folder and leave it, to ask more questions there.")
            .build());
  }

  @Override
  public int run(ParseResult arguments, Invocation invocation) {
    Terminal terminal = invocation.terminal();
    if (!arguments.hasMatchedOption(KEEP)) {
      try (Example example = new Example()) {
        return play(
            example.folder(), terminal, "Try it on your own project: grainline -C DIR status");
      }
    }
    Path folder = terminal.folder().resolve(arguments.matchedOptionValue(KEEP, "")).normalize();
    String[] inside = folder.toFile().list();
    if (Files.exists(folder) && (inside == null || inside.length > 0)) {
      throw new UsageException(folder + " is not empty. Give " + KEEP + " a new folder.");
    }
    Example.copyTo(folder);
    return play(folder, terminal, "Ask more: grainline -C " + folder + " search churn");
  }

  private int play(Path folder, Terminal terminal, String next) {
    boolean colour = terminal.hasColour(Terminal.Channel.OUT);
    Stage.set(folder);
    for (Scene scene : Scene.all()) {
      terminal.out().print(scene.print(new Text(colour)));
      Runnable undo = scene.edit() == null ? () -> {} : scene.edit().apply(folder);
      int status =
          grainline.applyAsInt(
              Stream.concat(Stream.of("-C", folder.toString()), scene.command().stream())
                  .toArray(String[]::new));
      undo.run();
      if (status != scene.status()) {
        throw new IllegalStateException(scene.command().getFirst() + " exited with " + status);
      }
      terminal.out().println();
    }
    terminal.out().print(new Text(colour).line(next));
    return Cli.DONE;
  }
}

package grainline.app.cli;

import grainline.app.http.Server;
import grainline.app.http.Settings;
import grainline.app.http.Tokens;
import grainline.app.live.Follower;
import grainline.app.live.Live;
import grainline.app.view.Views;
import grainline.compiler.Progress;
import grainline.core.UsageException;
import grainline.tools.frame.Tool;
import grainline.workspace.Context;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** {@code serve}: answers over HTTP until the process is stopped. */
record ServeCommand(List<? extends Tool<?, ?>> tools) implements Command {
  @Override
  public Tool.Offer offer() {
    return new Tool.Offer(
        "serve",
        null,
        "Serve a web page, MCP and a JSON API, kept fresh as files change.",
        "Listens on loopback. Any other address needs tokens in GRAINLINE_TOKENS, written as read:TOKEN,read+query+write:OTHER.",
        "grainline -C ~/analytics serve --port 8080");
  }

  @Override
  public void declare(CommandSpec spec) {
    option(spec, "--port", "N", "The port, or 0 for any that is free. Default: 7470.");
    option(spec, "--host", "ADDRESS", "The address to listen on. Default: 127.0.0.1.");
    option(spec, "--allow-host", "NAMES", "The host names that clients use, with commas between.");
    option(spec, "--follow", "BRANCH", "Keep the checkout at the head of its remote's branch.");
    option(spec, "--every", "SECONDS", "How often --follow fetches. Default: 60.");
    option(spec, "--rate", "N", "Requests a second for each caller; 0 for no limit. Default: 100.");
  }

  private static void option(CommandSpec spec, String name, String label, String help) {
    spec.addOption(
        OptionSpec.builder(name).type(String.class).paramLabel(label).description(help).build());
  }

  @Override
  public int run(ParseResult arguments, Invocation invocation) {
    Terminal terminal = invocation.terminal();
    Path workspace = invocation.workspace();
    Settings settings = settings(arguments, terminal);
    Duration pause = Duration.ofSeconds(number(arguments, "--every", 60, 1, 86_400));
    String branch = arguments.matchedOptionValue("--follow", "");
    if (branch.isEmpty() && arguments.hasMatchedOption("--every")) {
      throw new UsageException("--every says how often --follow fetches. Name a branch to follow.");
    }
    // No template has any business reading the tokens.
    Context context =
        new Context(
            workspace,
            name -> name.equals(Tokens.VARIABLE) ? null : terminal.environment().apply(name),
            Progress.SILENT);
    try (Follower follower = branch.isEmpty() ? null : new Follower(workspace, branch);
        Server server = new Server(settings)) {
      terminal.err().println("Indexing " + workspace);
      terminal.err().flush();
      try (Live live = new Live(context, terminal.err()).watching()) {
        context.untracked().forEach(terminal.err()::println);
        terminal.err().flush();
        server.start(tools, live, terminal.err());
        if (follower != null) {
          follower.start(live, pause);
        }
        terminal.out().println("Page  " + server.url() + "/");
        terminal.out().println("MCP   " + server.url() + "/mcp");
        terminal.out().println("API   " + server.url() + "/api/openapi.json");
        terminal.out().flush();
        live.ask(true, Views::warmUp);
        new CountDownLatch(1).await();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return Cli.DONE;
  }

  private static Settings settings(ParseResult arguments, Terminal terminal) {
    String host = arguments.matchedOptionValue("--host", "127.0.0.1");
    try {
      return new Settings(
          InetAddress.getByName(host),
          number(arguments, "--port", 7470, 0, 65_535),
          Arrays.stream(arguments.matchedOptionValue("--allow-host", "").split("[,\\s]+", -1))
              .map(name -> name.replaceAll("^https?://|/+$", ""))
              .filter(name -> !name.isEmpty())
              .toList(),
          new Tokens(terminal.environment().apply(Tokens.VARIABLE)),
          number(arguments, "--rate", 100, 0, 1_000_000));
    } catch (UnknownHostException e) {
      throw new UsageException("--host takes an address of this machine, not '" + host + "'.");
    }
  }

  private static int number(ParseResult arguments, String name, int fallback, int least, int most) {
    String text = arguments.matchedOptionValue(name, String.valueOf(fallback));
    int value = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
    if (value < least || value > most) {
      throw new UsageException(
          name + " takes a number from " + least + " to " + most + ", not '" + text + "'.");
    }
    return value;
  }
}

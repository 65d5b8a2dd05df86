package grainline.app.cli;

import grainline.io.json.Json;
import grainline.workspace.Caller;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The surroundings of one command: its streams, folder and environment. */
public record Terminal(
    InputStream in,
    PrintStream out,
    PrintStream err,
    Path folder,
    Function<String, @Nullable String> environment,
    Set<Terminal.Channel> interactive) {

  /** One of the standard streams. */
  public enum Channel {
    IN,
    OUT,
    ERR
  }

  /** The process's own. Java cannot tell which stream is a terminal, so the launcher says. */
  public static Terminal system() {
    Set<Channel> interactive = EnumSet.noneOf(Channel.class);
    for (Channel channel : Channel.values()) {
      if (Boolean.getBoolean("grainline.terminal." + Json.label(channel))) {
        interactive.add(channel);
      }
    }
    PrintStream out =
        new PrintStream(new FileOutputStream(FileDescriptor.out), false, StandardCharsets.UTF_8);
    PrintStream err =
        new PrintStream(new FileOutputStream(FileDescriptor.err), false, StandardCharsets.UTF_8);
    // Standard output carries JSON or a protocol: what a library prints must not land in it.
    System.setOut(err);
    return new Terminal(
        System.in, out, err, Path.of("").toAbsolutePath(), System::getenv, interactive);
  }

  /** Whether the channel is a terminal that understands cursor movement. */
  boolean isLive(Channel channel) {
    return interactive.contains(channel) && !"dumb".equals(environment.apply("TERM"));
  }

  boolean hasColour(Channel channel) {
    return !isSet("NO_COLOR") && (isSet("FORCE_COLOR") || isLive(channel));
  }

  boolean isSet(String variable) {
    String value = environment.apply(variable);
    return value != null && !value.isEmpty() && !value.equals("0");
  }

  Caller caller() {
    return new Caller(false, folder, this::piped);
  }

  private @Nullable String piped() {
    if (interactive.contains(Channel.IN)) {
      return null;
    }
    try {
      String text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
      return (text.startsWith("\uFEFF") ? text.substring(1) : text).replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

package grainline.workspace;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Who asks. A request that has a component of this type gets it filled in by the entry point.
 *
 * @param isAgent whether the question came over MCP
 * @param folder the folder that a person's relative paths start from, or null for the workspace
 * @param piped reads all of standard input, and gives null where there is none to read
 */
public record Caller(boolean isAgent, @Nullable Path folder, Supplier<@Nullable String> piped) {
  public static final Caller AGENT = new Caller(true, null, () -> null);
  public static final Caller PERSON = new Caller(false, null, () -> null);

  /** A person who pipes this text in. */
  public static Caller person(String input) {
    return new Caller(false, null, () -> input);
  }

  /** Who is at work, as far as the environment says. */
  public String author(Context context) {
    String named = context.environment().apply("GIT_AUTHOR_NAME");
    return isAgent ? "agent" : named != null ? named : System.getProperty("user.name", "");
  }

  /** All of standard input. Empty over MCP and on a terminal. */
  public Optional<String> input() {
    return Optional.ofNullable(piped.get());
  }

  /**
   * The file that a path means: from the current folder if it is there, else from the workspace.
   * Where both have it and the current folder is outside the workspace, the workspace's is meant.
   */
  public Path resolve(String path, Path workspace) {
    Path near = folder == null ? null : folder.resolve(path);
    Path own = workspace.resolve(path);
    boolean elsewhere = folder != null && !folder.startsWith(workspace);
    return (near == null || !Files.exists(near) || (elsewhere && Files.exists(own)) ? own : near)
        .normalize();
  }
}

package grainline.io.snapshot;

import grainline.io.text.TextDecoder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Tells the files that dbt keeps credentials in, whether or not someone has committed them. */
public final class Credentials {
  private static final Pattern NAME =
      Pattern.compile("(?i)profiles\\.ya?ml(\\..*)?|\\.env.*|.*\\.env");
  private static final Pattern PROPERTIES = Pattern.compile("(?m)^(models|sources|seeds):");

  private Credentials() {}

  public static boolean areIn(Path file) {
    return NAME.matcher(String.valueOf(file.getFileName())).matches()
        && Files.isRegularFile(file)
        && !describesModels(file);
  }

  /** A model may be called profiles, and have a property file of its own name. */
  private static boolean describesModels(Path file) {
    try {
      String text = TextDecoder.read(file);
      return PROPERTIES.matcher(text).find() && !text.contains("outputs");
    } catch (IOException e) {
      return false;
    }
  }
}

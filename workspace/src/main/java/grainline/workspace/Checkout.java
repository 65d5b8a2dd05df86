package grainline.workspace;

import grainline.core.UsageException;
import java.io.File;
import java.nio.file.Path;

/** The folder that holds the launcher and the examples. */
public final class Checkout {
  private Checkout() {}

  public static Path folder() {
    String folder = System.getProperty("grainline.checkout");
    if (folder == null) {
      throw new UsageException("This command needs the checkout. Start it with ./grainline.");
    }
    return Path.of(folder).toAbsolutePath().normalize();
  }

  /** The program that other programs start. */
  public static Path launcher() {
    return folder().resolve(File.separatorChar == '\\' ? "grainline.cmd" : "grainline");
  }
}

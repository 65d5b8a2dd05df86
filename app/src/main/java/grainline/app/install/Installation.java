package grainline.app.install;

import grainline.workspace.Checkout;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Objects;

/** This copy of Grainline: its version, and the checkout that it was started from. */
public final class Installation {
  private Installation() {}

  public static String version() {
    return resource(Installation.class, "version.txt").strip();
  }

  /** The folder that holds the launcher and the examples. */
  public static Path checkout() {
    return Checkout.folder();
  }

  /** A text file that is packed beside a class. */
  public static String resource(Class<?> beside, String name) {
    try (InputStream in = Objects.requireNonNull(beside.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

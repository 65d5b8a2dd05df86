package grainline.app.install;

import grainline.core.Resources;
import grainline.workspace.Checkout;
import java.nio.file.Path;

/** This copy of Grainline: its version, and the checkout that it was started from. */
public final class Installation {
  private Installation() {}

  public static String version() {
    return Resources.text(Installation.class, "version.txt").strip();
  }

  /** The folder that holds the launcher and the examples. */
  public static Path checkout() {
    return Checkout.folder();
  }
}

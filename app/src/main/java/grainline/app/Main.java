package grainline.app;

import grainline.app.cli.Entry;
import grainline.app.cli.Terminal;

/** The entry point that the launcher starts. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    System.exit(new Entry(Terminal.system()).run(arguments));
  }
}

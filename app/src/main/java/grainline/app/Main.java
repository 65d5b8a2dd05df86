package grainline.app;

import grainline.app.cli.Entry;
import grainline.app.cli.Terminal;
import grainline.app.launch.HeapTrimmer;

/** The entry point that the launcher starts. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    if (Boolean.getBoolean("grainline.trimHeap")) {
      HeapTrimmer.start();
    }
    System.exit(new Entry(Terminal.system()).run(arguments));
  }
}

package grainline.io.text;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import org.eclipse.jgit.diff.DiffFormatter;
import org.eclipse.jgit.diff.HistogramDiff;
import org.eclipse.jgit.diff.RawText;
import org.eclipse.jgit.diff.RawTextComparator;
import org.jspecify.annotations.Nullable;

/** Writes the difference of two texts as {@code git diff} does, and as {@code git apply} reads. */
public final class UnifiedDiff {
  private UnifiedDiff() {}

  /** The file's names and its hunks. */
  public static String of(String file, String old, String now) {
    return "--- a/" + file + "\n+++ b/" + file + "\n" + hunks(old, now);
  }

  /** The same under git's header, for a file that may move, or be new if {@code old} is null. */
  public static String of(String from, String to, @Nullable String old, String now) {
    String header = "diff --git a/" + from + " b/" + to + "\n";
    if (old == null) {
      return header + "new file mode 100644\n--- /dev/null\n+++ b/" + to + "\n" + hunks("", now);
    }
    return header
        + (from.equals(to) ? "" : "rename from " + from + "\nrename to " + to + "\n")
        + (old.equals(now) ? "" : "--- a/" + from + "\n+++ b/" + to + "\n" + hunks(old, now));
  }

  private static String hunks(String old, String now) {
    RawText before = new RawText(old.getBytes(StandardCharsets.UTF_8));
    RawText after = new RawText(now.getBytes(StandardCharsets.UTF_8));
    ByteArrayOutputStream hunks = new ByteArrayOutputStream();
    try (DiffFormatter formatter = new DiffFormatter(hunks)) {
      formatter.format(
          new HistogramDiff().diff(RawTextComparator.DEFAULT, before, after), before, after);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return hunks.toString(StandardCharsets.UTF_8);
  }
}

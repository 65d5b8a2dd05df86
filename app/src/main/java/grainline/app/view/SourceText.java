package grainline.app.view;

import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.io.snapshot.Snapshot;
import grainline.io.text.TextDecoder;
import grainline.tools.frame.Parameter;
import grainline.workspace.index.Index;
import grainline.workspace.library.DocumentSession;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;

/** The lines of a file from line {@code first} on, of {@code total}. */
public record SourceText(String file, int first, List<String> lines, int total) {
  /** A file is given in pages of this many lines, as the page's saved.js knows. */
  private static final int MAX_LINES = 3000;

  private static final int LONGEST_LINE = 2000;
  private static final int MAX_BYTES = 8 << 20;
  private static final Pattern WRITTEN =
      Pattern.compile("(?i).*\\.(sql|mdx?|lkml|rs|py|java|tsx?)");

  /** Which file, and where in it. */
  public record Request(
      @Parameter(help = "The file's path in the workspace.", required = true) String file,
      @Parameter(help = "A line that must be among those given.", fallback = "1") int line) {}

  /** Only files that the graph is made of: a snapshot also lists profiles.yml and data. */
  static SourceText of(Request request, Index index) {
    Snapshot files = DocumentSession.visible(index.files());
    String file = request.file();
    if (!files.exists(file)
        || (!WRITTEN.matcher(file).matches() && index.graph().inFile(file).isEmpty())
        || file.matches("(?i).*\\.(csv|tsv|xlsx|parquet|pdf|twbx|tdsx|zip|db|duckdb)")) {
      throw new UsageException(
          "'" + Phrases.brief(file, 200) + "' is not a source file of this workspace.");
    }
    try (InputStream in = files.open(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new UsageException(file + " is too large to show.");
      }
      List<String> all = TextDecoder.decode(bytes).lines().toList();
      int skipped =
          Math.clamp(request.line() - 1, 0, Math.max(0, all.size() - 1)) / MAX_LINES * MAX_LINES;
      return new SourceText(
          file,
          skipped + 1,
          all.stream()
              .skip(skipped)
              .limit(MAX_LINES)
              .map(
                  line ->
                      line.length() > LONGEST_LINE ? line.substring(0, LONGEST_LINE) + "…" : line)
              .toList(),
          all.size());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

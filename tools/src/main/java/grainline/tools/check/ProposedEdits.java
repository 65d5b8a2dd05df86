package grainline.tools.check;

import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.io.snapshot.Overlay;
import grainline.io.snapshot.Snapshot;
import grainline.tools.check.CheckTool.Request;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Lays the texts that a request proposes over the files that are checked. */
final class ProposedEdits {
  private ProposedEdits() {}

  static Snapshot over(Snapshot files, Request request) {
    if (request.paths().size() != request.contents().size()) {
      throw new UsageException("Give as many contents as paths.");
    }
    Map<String, String> written = new HashMap<>();
    Set<String> deleted = new HashSet<>();
    for (int i = 0; i < request.paths().size(); i++) {
      String path = request.paths().get(i).replace('\\', '/').replaceFirst("^\\./", "");
      if (path.startsWith("/")
          || ("/" + path.replaceFirst("^(\\.\\./)+", "")).contains("/../")
          || !hasPlaceFor(files, path)) {
        throw new UsageException(
            "'"
                + Phrases.brief(path, 200)
                + "' is not in the workspace. Give paths from its root, as `search` shows them.");
      }
      if (request.contents().get(i).isEmpty()) {
        deleted.add(path);
      } else {
        written.put(path, request.contents().get(i));
      }
    }
    return request.paths().isEmpty() ? files : new Overlay(files, written, deleted);
  }

  /** A path under no top-level folder that is known most likely starts at the wrong root. */
  private static boolean hasPlaceFor(Snapshot files, String path) {
    String folder = path.contains("/") ? path.replaceFirst("^((\\.\\./)*[^/]*).*", "$1") : "";
    return files.exists(path)
        || path.matches("(macros|models|seeds|snapshots|tests|analyses)/.+")
        || !files.filesUnder(folder).isEmpty();
  }
}

package grainline.documents.index;

import grainline.documents.read.Format;
import grainline.documents.store.Uris;
import grainline.io.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells the user's own documents from packages, build output and files that only look like them.
 */
public final class Selection {
  /** The file that marks a folder which {@code export} wrote. */
  public static final String EXPORT_MARK = ".grainline-export";

  /**
   * The file that marks a folder which holds an exported site, and perhaps the user's own files.
   */
  public static final String SITE_MARK = ".grainline-site";

  /** Of the skills that {@code setup} writes, the one whose hidden folder is read. */
  private static final String OWN_SKILL = ".github/skills/grainline/SKILL.md";

  private static final Set<String> FOREIGN =
      Set.of(
          "dbt_packages",
          "dbt_modules",
          "dbt_internal_packages",
          "grainline-findings",
          "fixtures",
          "testdata",
          "bower_components",
          "third_party",
          "htmlcov",
          "_site",
          "_build",
          "ISSUE_TEMPLATE",
          "PULL_REQUEST_TEMPLATE",
          "issue_templates",
          "merge_request_templates");
  private static final Pattern NOT_PROSE =
      Pattern.compile(
          "(?:(?:dev|tests?|docs?)[-_.])?(?:requirements|constraints)[\\w.-]*\\.txt"
              + "|(?i)(?:cmakelists|robots|runtime|version|packages|licen[cs]e.*|notice|copying|llms(?:-full)?)\\.txt"
              + "|pull_request_template\\.md");
  private static final Pattern TICKETS =
      Pattern.compile(
          "(?i)(?<![a-z])(?:issues?|tickets?|git(?:hub|lab).export|jira|linear|zendesk|pulls|pull.requests)(?![a-z])");
  private static final Pattern DATA =
      Pattern.compile("(?i)(?:^|/)(?:seeds|raw|warehouse|tests?|models)/|(?:^|/)data/.*\\.csv$");
  private static final Pattern INSTALL_PATH =
      Pattern.compile("(?m)^packages-install-path: *[\"']?(?:\\./)?([\\w./-]+?)/?[\"']?\\s*$");

  private final List<String> leftOut = new ArrayList<>();

  Selection(Snapshot files) {
    for (String path : files.files()) {
      if (path.endsWith(EXPORT_MARK)) {
        leftOut.add(folder(path));
      } else if (path.endsWith(SITE_MARK)) {
        leftOut.add(folder(path) + "index.html");
      } else if (path.endsWith(OWN_SKILL)) {
        leftOut.add(path);
      } else if (path.endsWith("mkdocs.yml") || path.endsWith("mkdocs.yaml")) {
        leftOut.add(folder(path) + "site/");
      } else if (path.endsWith("vendor/modules.txt") || path.endsWith("vendor/autoload.php")) {
        leftOut.add(folder(path));
      } else if (path.endsWith("dbt_project.yml") && !isForeign(path)) {
        Matcher installed = INSTALL_PATH.matcher(Sites.text(files, path));
        if (installed.find()) {
          leftOut.add(folder(path) + installed.group(1) + "/");
        }
      }
    }
  }

  /** The folder of a path, as "" or with a slash at its end. */
  static String folder(String path) {
    return path.substring(0, path.lastIndexOf('/') + 1);
  }

  /** How a file is read, or null if it is none of the user's documents or SQL files. */
  @Nullable Format format(String path) {
    Format format = Format.of(path);
    if (format == null
        || isState(path)
        || isForeign(path)
        || leftOut.stream().anyMatch(path::startsWith)) {
      return null;
    }
    boolean wanted =
        switch (format) {
          case TICKETS -> TICKETS.matcher(path).find() && !DATA.matcher(path).find();
          case TEXT, MARKDOWN ->
              !NOT_PROSE.matcher(path.substring(folder(path).length())).matches()
                  && !(format == Format.TEXT && folder(path).endsWith("requirements/"))
                  && !path.contains(".egg-info/");
          case HTML, PDF, WORD, SQL -> true;
        };
    return wanted ? format : null;
  }

  /** Whether a path lies in the state folder, and not in a root that was cloned there. */
  static boolean isState(String path) {
    return path.startsWith(".grainline/") && !path.startsWith(Uris.CLONED);
  }

  private static boolean isForeign(String path) {
    for (int start = 0, end = path.indexOf('/'); end >= 0; end = path.indexOf('/', start)) {
      if (FOREIGN.contains(path.substring(start, end))) {
        return true;
      }
      start = end + 1;
    }
    return false;
  }
}

package grainline.app.cli;

import grainline.io.file.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells which lines of the interface the README and the pages in {@code docs} show. */
final class Manual {
  private static final Pattern CODE = Pattern.compile("(?s)```.*?```|`[^`]+`");
  private static final Pattern WORD = Pattern.compile("(--)?\\w[\\w-]*");

  /** The words that a section sets as code or has in its heading, and all the words of its page. */
  private record Section(Set<String> code, Set<String> page) {}

  private final List<Section> sections = new ArrayList<>();

  Manual(Path checkout) throws IOException {
    List<Path> pages = new ArrayList<>(FileTrees.list(checkout.resolve("docs"), ".md"));
    pages.add(checkout.resolve("README.md"));
    pages.removeIf(page -> page.endsWith("architecture.md") || page.endsWith("development.md"));
    for (Path page : pages) {
      String text = page.getFileName() + " " + Files.readString(page);
      Set<String> all = words(text);
      for (String section : text.split("\n(?=## )", -1)) {
        String code =
            CODE.matcher(section)
                .results()
                .map(MatchResult::group)
                .collect(Collectors.joining(" "));
        sections.add(
            new Section(
                words(
                    page.getFileName() + " " + section.lines().findFirst().orElse("") + " " + code),
                all));
      }
    }
  }

  private static Set<String> words(String text) {
    return WORD.matcher(text).results().map(MatchResult::group).collect(Collectors.toSet());
  }

  /** A field counts if a section names it and its command, on a page that names what holds it. */
  boolean shows(String line) {
    String[] parts = line.split(" ", 3);
    return switch (parts[0]) {
      case "json" -> {
        String path = parts[2].substring(0, parts[2].lastIndexOf(' '));
        yield has(parts[1] + " " + path.substring(path.lastIndexOf('.')), path);
      }
      // `setup` writes calls of `hook` into users' files.
      case "cli" ->
          parts[1].equals("hook")
              || (has(parts[1], "")
                  && (!parts[2].startsWith("--") || has(parts[2].replaceFirst(" .*", ""), "")));
      // The manual gives the package as a whole.
      case "java" -> !line.matches(".*\\.(toString|hashCode|equals)\\(.*");
      default -> has(parts[1], "");
    };
  }

  private boolean has(String inSection, String onPage) {
    Set<String> near = words(inSection);
    Set<String> far = words(onPage);
    return sections.stream()
        .anyMatch(section -> section.code().containsAll(near) && section.page().containsAll(far));
  }
}

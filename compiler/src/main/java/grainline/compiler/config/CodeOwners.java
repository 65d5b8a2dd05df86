package grainline.compiler.config;

import grainline.core.Owner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A CODEOWNERS file, as GitHub and GitLab read it: in each section the last match wins. */
public final class CodeOwners {
  /** Where the file may be, in order of precedence. */
  public static final List<String> PLACES =
      List.of(".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS");

  public static final CodeOwners NONE = new CodeOwners("", "");

  private final List<List<Rule>> sections = new ArrayList<>();
  private final Map<String, List<Owner>> byFile = new ConcurrentHashMap<>();
  private final List<Mount> mounts = new ArrayList<>();
  private final String prefix;

  private record Mount(String prefix, CodeOwners rules, List<Owner> otherwise) {}

  private record Rule(PathPattern pattern, List<String> owners) {}

  /** {@code prefix} is the workspace's path in the repository, "" or ending in a slash. */
  public CodeOwners(String text, String prefix) {
    this.prefix = prefix;
    sections.add(new ArrayList<>());
    List<String> sectionOwners = List.of();
    for (String written : text.lines().toList()) {
      String line = written.replaceFirst("(^|\\s)#.*", "").strip();
      String afterHeading = line.replaceFirst("^\\^?\\[[^]]+](\\[\\d+])?(\\s+|$)", "");
      if (!afterHeading.equals(line)) {
        sections.add(new ArrayList<>());
        sectionOwners = fields(afterHeading);
      } else if (!line.isEmpty()) {
        List<String> fields = fields(line);
        List<String> owners = fields.size() > 1 ? fields.subList(1, fields.size()) : sectionOwners;
        sections.getLast().add(new Rule(new PathPattern(fields.getFirst()), owners));
      }
    }
  }

  private static List<String> fields(String line) {
    return Arrays.stream(line.split("(?<!\\\\)\\s+"))
        .filter(field -> !field.isEmpty())
        .map(field -> field.replace("\\", ""))
        .toList();
  }

  /** Leaves the files of another root to that root's rules, and then to {@code otherwise}. */
  public void mount(String root, CodeOwners rules, List<Owner> otherwise) {
    mounts.add(new Mount(root, rules, otherwise));
    mounts.sort(Comparator.comparingInt(mount -> -mount.prefix().length()));
  }

  /** Other rules for the workspace's own folder, with the same roots. */
  public CodeOwners withOwn(String text) {
    CodeOwners own = new CodeOwners(text, "");
    own.mounts.addAll(mounts);
    return own;
  }

  public List<Owner> of(String file) {
    return byFile.computeIfAbsent(file, this::find);
  }

  private List<Owner> find(String file) {
    for (Mount mount : mounts) {
      if (file.startsWith(mount.prefix())) {
        List<Owner> listed = mount.rules().of(file.substring(mount.prefix().length()));
        return listed.isEmpty() ? mount.otherwise() : listed;
      }
    }
    Set<String> names = new LinkedHashSet<>();
    for (List<Rule> section : sections) {
      for (Rule rule : section.reversed()) {
        if (rule.pattern().matches(prefix + file)) {
          names.addAll(rule.owners());
          break;
        }
      }
    }
    return names.stream().map(name -> new Owner(name, "", "CODEOWNERS")).toList();
  }
}

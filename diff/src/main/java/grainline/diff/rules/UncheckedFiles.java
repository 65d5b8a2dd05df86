package grainline.diff.rules;

import grainline.compiler.config.Configuration;
import grainline.compiler.view.RevisionView;
import grainline.diff.Comparison;
import grainline.diff.Unchecked;
import grainline.sources.ProjectConfig;
import grainline.sources.dbt.project.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Accounts for every changed file: each was compared, cannot matter, or is listed as unchecked. */
public final class UncheckedFiles {
  /** Documents, pictures, and the files that say who owns what or what git leaves out. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "(?i).*\\.(md|mdx|rst|adoc|pdf|docx|png|jpe?g|gif|svg|ico)|(.*/)?(licen[cs]e|codeowners|\\.git\\w+)|grainline-(accepted|baseline)\\.yml");

  private UncheckedFiles() {}

  /** Ask once all nodes are compared. */
  public static List<Unchecked> of(Comparison comparison, Predicate<String> isCode) {
    Set<String> read = new HashSet<>(List.of(Configuration.FILE));
    Map<String, String> disabled = new HashMap<>();
    List<String> folders = new ArrayList<>();
    for (RevisionView side : List.of(comparison.base, comparison.head)) {
      side.revision().nodes().forEach(node -> read.add(node.location().file()));
      side.revision()
          .relations()
          .values()
          .forEach(table -> read.add(table.definition().node().location().file()));
      for (ProjectConfig project : side.revision().projects()) {
        read.addAll(project.files());
        read.addAll(project.macroFiles());
        folders.addAll(project.folders());
        project
            .disabled()
            .forEach(
                file -> disabled.put(file, "it is disabled for the target " + project.target()));
      }
    }
    Predicate<String> excluded = comparison.head.contents().excluded();
    Set<Unchecked> found = new LinkedHashSet<>();
    for (String file : comparison.files.paths()) {

      boolean properties =
          file.matches(".*\\.ya?ml")
              && folders.stream().anyMatch(folder -> Paths.isUnder(file, folder));
      if (read.contains(file)
          || HARMLESS.matcher(file).matches()
          || comparison.inputs.isUsed(file)) {
        continue;
      }
      if (excluded.test(file)) {
        found.add(new Unchecked(file, Configuration.FILE + " excludes it"));
      } else if (disabled.containsKey(file)) {
        found.add(new Unchecked(file, Objects.requireNonNull(disabled.get(file))));
      } else if (!properties && !isCode.test(file)) {
        found.add(new Unchecked(file, "no model, metric or dashboard is known to be made from it"));
      }
    }
    if (comparison.files.contains(Configuration.FILE)
        && !comparison.base.contents().hasRootsOf(comparison.head.contents())) {
      found.add(
          new Unchecked(Configuration.FILE, "only the roots that it lists now were compared"));
    }
    comparison.changes().forEach(change -> found.addAll(change.unchecked()));
    found.addAll(comparison.templates.unchecked());
    found.addAll(comparison.scripts.unchecked());
    found.addAll(comparison.inputs.unchecked());
    return List.copyOf(found);
  }
}

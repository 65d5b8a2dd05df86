package grainline.sources.dbt;

import grainline.io.snapshot.Snapshot;
import grainline.jinja.value.None;
import grainline.jinja.value.Printer;
import grainline.sources.Cache;
import grainline.sources.Settings;
import grainline.sources.dbt.project.Inputs;
import grainline.sources.dbt.project.Layout;
import grainline.sources.dbt.project.Profiles;
import grainline.sources.dbt.project.Project;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The output in profiles.yml that a project is rendered for, with its secrets. It is never stored,
 * and its text form shows no field.
 *
 * @param folder the project's folder, which a relative path in the fields starts from
 * @param fields rendered values: strings, booleans, numbers, lists and maps; nulls are left out
 * @param unset the env vars that it needs and that are not set, in lower case; each reads as that
 *     name
 */
public record ProfileOutput(
    String project,
    String folder,
    String profile,
    String target,
    String file,
    Map<String, Object> fields,
    Set<String> unset) {
  /** The output of each project that has one. It reads no model. */
  public static List<ProfileOutput> all(Snapshot snapshot, Settings settings) {
    Inputs inputs = new Inputs(snapshot, settings, Cache.NONE);
    List<ProfileOutput> outputs = new ArrayList<>();
    for (Layout layout : Layout.discover(inputs)) {
      Project project = new Project(inputs, layout, layout.root().name(), "");
      Set<String> unset = new TreeSet<>();
      Map<String, Object> fields = new LinkedHashMap<>();
      project
          .connection(unset)
          .forEach(
              (key, value) -> {
                if (value != None.NONE) {
                  fields.put(Printer.text(key), value);
                }
              });
      Profiles.Output output = project.output();
      if (!fields.isEmpty()) {
        outputs.add(
            new ProfileOutput(
                project.label(),
                layout.root().folder(),
                output.profile(),
                output.target(),
                output.file(),
                fields,
                unset));
      }
    }
    return outputs;
  }

  /** A field's text, or "". */
  public String text(String field) {
    return Printer.text(fields.getOrDefault(field, ""));
  }

  @Override
  public String toString() {
    return profile + "." + target + " in " + file;
  }
}

package grainline.sources.dbt.render;

import grainline.core.Location;
import grainline.sources.Script;
import grainline.sources.dbt.project.Reference;
import java.util.List;

/**
 * The rendered hooks of a resource or a project.
 *
 * @param writing the templates, on one line, of those that write to the resource's own table
 * @param references the refs, sources and functions that they name
 * @param macros the macros that they call
 */
public record Hooks(
    List<Script> scripts, List<String> writing, List<Reference> references, List<String> macros) {
  public static final Hooks NONE = new Hooks(List.of(), List.of(), List.of(), List.of());

  /** A hook as it is written. */
  public record Template(Script.Phase phase, String text, Location location) {}
}

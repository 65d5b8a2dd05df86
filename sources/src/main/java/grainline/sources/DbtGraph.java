package grainline.sources;

import java.util.List;
import java.util.Map;

/**
 * One dbt project as its selection methods see it.
 *
 * @param project the id of the project's node, to which this is attached under {@link #NAME}
 * @param name the name of its root package
 */
public record DbtGraph(String project, String name, List<DbtGraph.Member> members) {
  public static final String NAME = "dbt graph";

  /** Where a version of a model stands to the latest. */
  public enum Version {
    NONE,
    OLD,
    LATEST,
    PRERELEASE
  }

  /**
   * A node of dbt's graph.
   *
   * @param kind dbt's {@code resource_type}
   * @param fqn the package, the folders and the name, and then a model's version
   * @param file relative to its package, as is {@code properties}, its YAML file
   * @param config the texts and flags of each setting, with dots between nested keys
   * @param test for a test, {@code generic}, {@code singular} or {@code unit}; or else ""
   * @param macro a generic test's macro, or ""
   * @param parents the ids of what it refers to
   */
  public record Member(
      String id,
      String kind,
      List<String> fqn,
      String file,
      String properties,
      Version version,
      Map<String, List<String>> config,
      String test,
      String macro,
      List<String> parents) {
    public List<String> setting(String key) {
      return config.getOrDefault(key, List.of());
    }
  }
}

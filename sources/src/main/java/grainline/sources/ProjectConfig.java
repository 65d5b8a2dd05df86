package grainline.sources;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a dbt project holds that belongs to no single table.
 *
 * @param id the id of the project's node
 * @param production whether it was rendered for its production target
 * @param settings a hash of each setting of the project or its profile that is not known to be
 *     harmless
 * @param vars a hash of each var's value
 * @param forMissingPackages a hash of each var and section that a package which is not installed
 *     may read
 * @param scripts the statements of its run hooks and its functions
 * @param branching renders those scripts along other branches
 * @param files the files at the top of its packages that were read, or that cannot matter
 * @param folders the folders in which dbt looks for resources and their properties
 * @param macroFiles the files of its own macros, materializations and generic tests
 * @param disabled the files of the resources that are disabled
 */
public record ProjectConfig(
    String id,
    String file,
    String target,
    boolean production,
    Map<String, String> settings,
    Map<String, String> vars,
    Map<String, String> forMissingPackages,
    List<Script> scripts,
    Branching branching,
    Set<String> groups,
    List<ProjectConfig.UnitTest> unitTests,
    List<String> files,
    List<String> folders,
    List<String> macroFiles,
    List<String> disabled) {
  /** A unit test's node, the model that it tests, and the ids of the inputs that it mocks. */
  public record UnitTest(String id, String model, Set<String> inputs) {}
}

package grainline.workspace.edit.fix;

import grainline.io.yaml.YamlSyntax;
import grainline.workspace.edit.DbtFiles;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How a project's version of dbt takes a test. Where nothing says, it is the form that all take.
 *
 * @param key {@code data_tests} from dbt 1.8 on, or {@code tests}
 * @param nested whether its arguments go under {@code arguments}, as they do from dbt 1.10.8 on
 * @param hasUtils whether the project has dbt_utils
 */
record TestForm(String key, boolean nested, boolean hasUtils) {
  private static final Pattern LEAST =
      Pattern.compile("(?:^|,)\\s*(?:>=?|==?)?\\s*(\\d+)\\.(\\d+)(?:\\.(\\d+))?");

  static TestForm of(DbtFiles project, Properties properties) {
    YamlSyntax settings = properties.root(project.project().file());
    List<int[]> least =
        settings
            .get("require-dbt-version")
            .flatten()
            .flatMap(bound -> LEAST.matcher(bound.text()).results())
            .map(
                found ->
                    IntStream.rangeClosed(1, 3)
                        .map(i -> Integer.parseInt(Objects.requireNonNullElse(found.group(i), "0")))
                        .toArray())
            .toList();
    List<YamlSyntax> holders =
        project.ending(".yml", ".yaml").stream()
            .flatMap(file -> properties.root(file).flatten())
            .toList();
    boolean nests =
        holders.stream()
            .flatMap(
                holder ->
                    Stream.of("tests", "data_tests").flatMap(key -> holder.get(key).flatten()))
            .anyMatch(test -> !test.get("arguments").isAbsent());
    String flag = settings.get("flags").get("require_generic_test_arguments_property").text();
    boolean nested =
        flag.isEmpty() ? nests || isAtLeast(least, 1, 10, 8) : flag.equalsIgnoreCase("true");
    boolean renamed =
        nested
            || isAtLeast(least, 1, 8, 0)
            || holders.stream().anyMatch(holder -> !holder.get("data_tests").isAbsent());
    return new TestForm(
        renamed ? "data_tests" : "tests",
        nested,
        Stream.of("packages.yml", "dependencies.yml", "package-lock.yml")
            .flatMap(file -> properties.root(project.atRoot(file)).get("packages").flatten())
            .anyMatch(value -> value.text().matches(".*\\bdbt[-_]utils(\\.git)?")));
  }

  private static boolean isAtLeast(List<int[]> bounds, int... version) {
    return bounds.stream().anyMatch(bound -> Arrays.compare(bound, version) >= 0);
  }
}

package grainline.sources.selection;

import grainline.sources.DbtGraph;
import grainline.sources.DbtGraph.Member;
import grainline.sources.dbt.project.Paths;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What each of dbt's selection methods matches in one project. */
final class DbtMethods {
  private DbtMethods() {}

  /** The method that a value with none means. */
  static String implied(String value) {
    return value.contains("/") ? "path" : value.matches("(?i).*\\.(sql|py|csv)") ? "file" : "fqn";
  }

  /** Throws {@link IllegalArgumentException} for a method that the project alone cannot answer. */
  static Predicate<Member> test(DbtGraph graph, String method, String value) {
    Predicate<String> glob = Globs.name(value);
    if (method.startsWith("config.")) {
      String key = method.substring("config.".length());
      boolean anyCase = key.equals("severity") || value.matches("(?i)true|false");
      return member ->
          !member.kind().matches("exposure|metric|semantic_model|unit_test")
              && member.setting(key).stream()
                  .anyMatch(anyCase ? value::equalsIgnoreCase : value::equals);
    }
    return switch (method) {
      case "fqn" -> qualified(value);
      case "path" -> path(graph, value);
      case "file" ->
          member -> glob.test(Paths.name(member.file())) || glob.test(Paths.stem(member.file()));
      case "tag" -> member -> member.setting("tags").stream().anyMatch(glob);
      case "group" -> member -> member.setting("group").stream().anyMatch(glob);
      case "access" ->
          member -> member.kind().equals("model") && member.setting("access").contains(value);
      case "package" ->
          member ->
              value.equals("this")
                  ? member.fqn().getFirst().equals(graph.name())
                  : glob.test(member.fqn().getFirst());
      case "resource_type" -> member -> member.kind().equals(value);
      case "source" -> named(method, value.contains(".") ? value : value + ".*", 2);
      case "exposure", "metric", "semantic_model", "unit_test" -> named(method, value, 1);
      case "test_name" ->
          member ->
              member.test().equals("unit")
                  ? glob.test(member.fqn().getLast())
                  : !member.macro().isEmpty() && glob.test(member.macro());
      case "test_type" ->
          member ->
              value.equals("data")
                  ? member.kind().equals("test")
                  : member.test().equals(value.equals("schema") ? "generic" : value);
      case "version" ->
          member ->
              member.kind().equals("model")
                  && member.version().name().toLowerCase(Locale.ROOT).equals(value);
      default ->
          throw new IllegalArgumentException(
              "The selection method '" + method + "' is not supported. Use a name, path: or tag:.");
    };
  }

  /** The last parts of the name, which may follow the package. */
  private static Predicate<Member> named(String kind, String value, int length) {
    List<Predicate<String>> parts = Stream.of(value.split("\\.", -1)).map(Globs::name).toList();
    if (parts.size() > length + 1) {
      throw new IllegalArgumentException("'" + kind + ":" + value + "' has too many parts.");
    }
    return member ->
        member.kind().equals(kind)
            && (parts.size() == length || parts.getFirst().test(member.fqn().getFirst()))
            && IntStream.range(0, length)
                .allMatch(
                    back -> parts.reversed().get(back).test(member.fqn().reversed().get(back)));
  }

  /** A name, or the start of a qualified name with or without its package. */
  private static Predicate<Member> qualified(String value) {
    List<String> wanted = List.of(value.split("\\.", -1));
    int fixed = (int) wanted.stream().takeWhile(part -> !Globs.hasWildcard(part)).count();
    Predicate<String> rest = Globs.name(String.join(".", wanted.subList(fixed, wanted.size())));
    Predicate<List<String>> starts =
        parts ->
            parts.size() >= wanted.size()
                && parts.subList(0, fixed).equals(wanted.subList(0, fixed))
                && (fixed == wanted.size()
                    || rest.test(String.join(".", parts.subList(fixed, parts.size()))));
    return member -> {
      List<String> fqn = member.fqn();
      boolean versioned = member.version() != DbtGraph.Version.NONE;
      String name = fqn.reversed().get(versioned ? 1 : 0);
      List<String> parts = List.of(String.join(".", fqn).split("\\.", -1));
      return !member.kind().equals("source")
          && (name.equals(value)
              || (versioned && lastTwo(fqn).equals(lastTwo(wanted)))
              || (wanted.size() == 1 && fixed == 0 && rest.test(name))
              || starts.test(parts)
              || starts.test(parts.subList(1, parts.size())));
    };
  }

  private static String lastTwo(List<String> parts) {
    return String.join("_", parts.subList(Math.max(0, parts.size() - 2), parts.size()));
  }

  /** dbt looks for the paths in the root package, and then takes them from any package. */
  private static Predicate<Member> path(DbtGraph graph, String value) {
    Set<String> found =
        graph.members().stream()
            .filter(member -> member.fqn().getFirst().equals(graph.name()))
            .flatMap(member -> Stream.concat(upwards(member.file()), upwards(member.properties())))
            .distinct()
            .filter(Globs.path(value))
            .collect(Collectors.toSet());
    return member ->
        found.contains(member.properties()) || upwards(member.file()).anyMatch(found::contains);
  }

  /** A path, and each folder above it. */
  static Stream<String> upwards(String path) {
    return Stream.iterate(path, each -> !each.isEmpty(), Paths::folder);
  }
}

package grainline.sources.dbt;

import grainline.sources.dbt.project.Config;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** What a test's configuration lets through, from least to most. */
enum TestStrictness {
  /** One failing row stops the build. */
  STRICT,
  /** It reports failing rows, and the build may go on. */
  WARNS,
  /** Failing rows may go unreported. */
  BLIND;

  /** The ways to count failures that give more than 0 for any failing row, without spaces. */
  private static final Pattern COUNTS =
      Pattern.compile(
          "count\\([*1]\\)|sum\\(n_records\\)|coalesce\\(sum\\(n_records\\),0\\)"
              + "|casewhencount\\(\\*\\)>0thensum\\(n_records\\)else0end");

  private static final Set<String> ANY_FAILURE = Set.of("!=0", "<>0", ">0", ">=1");

  static TestStrictness of(Config config) {
    if (!COUNTS.matcher(compact(config, "fail_calc", "count(*)")).matches()
        || !compact(config, "limit", "1").matches("[1-9]\\d*")) {
      return BLIND;
    }
    boolean stops =
        compact(config, "severity", "error").equals("error")
            && ANY_FAILURE.contains(compact(config, "error_if", "!=0"));
    return stops ? STRICT : WARNS;
  }

  private static String compact(Config config, String key, String usual) {
    return config.text(key, usual).replaceAll("\\s", "").toLowerCase(Locale.ROOT);
  }

  TestStrictness laxest(TestStrictness other) {
    return compareTo(other) >= 0 ? this : other;
  }
}

package grainline.jinja.library;

import grainline.jinja.value.JinjaException;
import java.util.Map;
import java.util.Set;

/**
 * The members of Jinja, of Python's values and of dbt's {@code modules} that this module lacks. To
 * use one is no mistake of the template's, and must not read as an undefined name.
 */
final class Unsupported {
  private static final Map<String, Set<String>> MEMBERS =
      Map.of(
          "str", words("maketrans translate"),
          "set", words("pop"),
          "number",
              words(
                  "as_integer_ratio bit_count bit_length conjugate denominator from_bytes fromhex"
                      + " hex imag numerator real to_bytes"),
          "timezone", words("dst fromutc tzname utcoffset"),
          "re.Pattern", words("flags scanner"),
          "re.Match", words("endpos lastgroup lastindex pos re regs string"),
          "modules.datetime", words("tzinfo"),
          "modules.itertools", words("count cycle"),
          "modules.re", words("L LOCALE Match Pattern PatternError RegexFlag error template"),
          "modules.pytz",
              words(
                  "AmbiguousTimeError BaseTzInfo InvalidTimeError NonExistentTimeError"
                      + " UnknownTimeZoneError all_timezones all_timezones_set common_timezones"
                      + " common_timezones_set country_names country_timezones"));

  private Unsupported() {}

  static Set<String> words(String text) {
    return Set.of(text.split(" ", -1));
  }

  /** Throws if the owner has this member in Python. */
  static void refuse(String owner, String member) {
    if (MEMBERS.getOrDefault(owner, Set.of()).contains(member)) {
      throw JinjaException.unsupported(owner + "." + member);
    }
  }
}

package grainline.sources.runs;

import grainline.io.yaml.Yaml;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;

/** Reads the times in reports. */
public final class Times {
  private Times() {}

  /** An ISO instant from ISO text or from milliseconds, or "". A time with no zone is in UTC. */
  public static String instant(Yaml time) {
    String text = time.text().strip().replace(' ', 'T');
    if (text.matches("\\d{12,14}")) {
      return Instant.ofEpochMilli(Long.parseLong(text)).toString();
    }
    try {
      return text.matches(".*T.*(Z|[+-][\\d:]+)")
          ? OffsetDateTime.parse(text.replaceFirst("([+-]\\d\\d)(\\d\\d)$", "$1:$2"))
              .toInstant()
              .toString()
          : text.isEmpty() ? "" : LocalDateTime.parse(text).toInstant(ZoneOffset.UTC).toString();
    } catch (DateTimeParseException e) {
      return "";
    }
  }

  /** A count, or -1 if there is none. */
  static long count(Yaml number) {
    return number.text().matches("\\d{1,18}") ? Long.parseLong(number.text()) : -1;
  }
}

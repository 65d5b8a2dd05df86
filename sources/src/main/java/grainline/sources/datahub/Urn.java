package grainline.sources.datahub;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A DataHub URN taken apart: {@code urn:li:chart:(looker,7)} is a chart with two parts. */
public record Urn(String type, List<String> parts) {
  private static final String START = "urn:li:";

  /** Text that is no URN gets the type "". */
  public static Urn of(String text) {
    int end = text.indexOf(':', START.length());
    if (!text.startsWith(START) || end < 0) {
      return new Urn("", List.of(text));
    }
    String rest = text.substring(end + 1);
    List<String> parts = new ArrayList<>();
    if (rest.startsWith("(") && rest.endsWith(")")) {
      int depth = 0;
      int start = 1;
      for (int i = 1; i < rest.length() - 1; i++) {
        char c = rest.charAt(i);
        depth += c == '(' ? 1 : c == ')' ? -1 : 0;
        if (c == ',' && depth == 0) {
          parts.add(rest.substring(start, i));
          start = i + 1;
        }
      }
      rest = rest.substring(start, rest.length() - 1);
    }
    parts.add(rest);
    return new Urn(text.substring(START.length(), end), parts);
  }

  /** A part with its reserved characters back, or "" if there is no such part. */
  String part(int index) {
    return index < parts.size()
        ? parts.get(index).replace("%2C", ",").replace("%28", "(").replace("%29", ")")
        : "";
  }

  /** Its environment, or a flow's cluster, in upper case; "" for a chart and the like. */
  public String environment() {
    return switch (type) {
      case "dataset", "mlModel", "dataFlow" -> part(2).toUpperCase(Locale.ROOT);
      case "dataJob" -> of(parts.getFirst()).part(2).toUpperCase(Locale.ROOT);
      default -> "";
    };
  }

  private static String reserve(String text) {
    return text.replace(",", "%2C").replace("(", "%28").replace(")", "%29");
  }

  public static String dataset(String platform, String name, String environment) {
    return START
        + "dataset:("
        + START
        + "dataPlatform:"
        + platform
        + ","
        + reserve(name)
        + ","
        + environment
        + ")";
  }

  static String field(String dataset, String column) {
    return START + "schemaField:(" + dataset + "," + reserve(column) + ")";
  }

  /** A field's path without the types that its second version interleaves. */
  static String column(String path) {
    return path.replaceAll("\\[[^]]*]\\.", "");
  }
}

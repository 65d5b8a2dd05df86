package grainline.io.yaml;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.ScalarStyle;

/** Writes texts, and lists and maps of them, as a person would write them in YAML. */
public final class YamlText {
  private static final Pattern PLAIN =
      Pattern.compile(
          "(?!(?i:y|n|yes|no|on|off|true|false|null)$)[A-Za-z_]([\\w .()'/-]*[\\w.)])?");

  private YamlText() {}

  /** As lines, with no indent and no line end after the last. */
  public static String block(Object value) {
    return switch (value) {
      case Map<?, ?> map ->
          map.entrySet().stream()
              .map(
                  entry ->
                      flow(entry.getKey())
                          + ":"
                          + (entry.getValue() instanceof String text
                              ? " " + flow(text)
                              : "\n" + block(entry.getValue()).indent(2).stripTrailing()))
              .collect(Collectors.joining("\n"));
      case List<?> list ->
          list.stream()
              .map(item -> "- " + block(item).replace("\n", "\n  "))
              .collect(Collectors.joining("\n"));
      default -> flow(value);
    };
  }

  private static String quoted(String text) {
    ScalarStyle style =
        text.contains("\"") && !text.contains("\n")
            ? ScalarStyle.SINGLE_QUOTED
            : ScalarStyle.DOUBLE_QUOTED;
    return new Dump(
            DumpSettings.builder().setDefaultScalarStyle(style).setSplitLines(false).build())
        .dumpToString(text)
        .strip();
  }

  /** On one line. */
  public static String flow(Object value) {
    return switch (value) {
      case Map<?, ?> map ->
          map.entrySet().stream()
              .map(entry -> flow(entry.getKey()) + ": " + flow(entry.getValue()))
              .collect(Collectors.joining(", ", "{", "}"));
      case List<?> list ->
          list.stream().map(YamlText::flow).collect(Collectors.joining(", ", "[", "]"));
      default ->
          PLAIN.matcher(value.toString()).matches() ? value.toString() : quoted(value.toString());
    };
  }
}

package grainline.compiler.config;

import grainline.io.yaml.Yaml;
import grainline.sources.identity.TableSpelling;
import grainline.sql.text.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The {@code tables} section of grainline.yml: what a name means where it cannot be told. */
public final class TableOverrides {
  public static final TableOverrides NONE = new TableOverrides(Yaml.ABSENT);

  private final Map<String, String> written = new LinkedHashMap<>();
  private final Map<TableName, String> names = new LinkedHashMap<>();

  public TableOverrides(Yaml section) {
    section
        .entries()
        .forEach(
            (from, to) -> {
              if (to.isScalar()) {
                written.put(from.toLowerCase(Locale.ROOT), to.text());
                if (!from.contains("://") && !from.startsWith("urn:")) {
                  names.put(TableSpelling.of(from).name(), to.text());
                }
              }
            });
  }

  public boolean isEmpty() {
    return written.isEmpty();
  }

  /** What the section says that a name stands for. A whole name wins over a pattern. */
  public Optional<TableSpelling> apply(TableSpelling spelling) {
    String lower = spelling.written().toLowerCase(Locale.ROOT);
    String whole = written.get(lower);
    if (whole != null) {
      return Optional.of(TableSpelling.of(whole));
    }
    List<String> parts = spelling.name().parts();
    for (int start = 0; start < parts.size(); start++) {
      String target = names.get(new TableName(parts.subList(start, parts.size())));
      // A bare name in the file stands only for that bare name.
      if (target != null && (start == 0 || start < parts.size() - 1)) {
        return Optional.of(TableSpelling.of(target));
      }
    }
    for (Map.Entry<String, String> entry : written.entrySet()) {
      String prefix = entry.getKey().replaceFirst("\\*$", "");
      if (prefix.length() == entry.getKey().length()) {
        continue;
      }
      String dotted = "." + spelling.name();
      int at = dotted.indexOf("." + prefix);
      if (at >= 0 || lower.startsWith(prefix)) {
        String rest =
            at >= 0 ? dotted.substring(at + 1 + prefix.length()) : lower.substring(prefix.length());
        return Optional.of(TableSpelling.of(entry.getValue().replace("*", rest)));
      }
    }
    return Optional.empty();
  }
}

package grainline.workspace.warehouse;

import grainline.compiler.config.Configuration;
import grainline.io.yaml.Yaml;
import grainline.sources.lake.PipelineFile;
import grainline.warehouse.connect.WarehouseException;
import grainline.warehouse.sheet.Hints;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The {@code warehouse.files} section of grainline.yml: how to read each data file. */
final class FileHints {
  private FileHints() {}

  /** Each pattern that fits a file's name adds its settings, and a later one wins. */
  static Function<String, Hints> of(Yaml files) {
    files.entries().forEach((pattern, settings) -> hints(settings.entries(), settings.line()));
    return name -> {
      Map<String, Yaml> merged = new HashMap<>();
      files
          .entries()
          .forEach(
              (pattern, settings) -> {
                if (name.matches("(?i)" + Pattern.quote(pattern).replace("*", "\\E.*\\Q"))) {
                  merged.putAll(settings.entries());
                }
              });
      return hints(merged, files.line());
    };
  }

  private static Hints hints(Map<String, Yaml> settings, int line) {
    try {
      return Hints.of(key -> PipelineFile.words(settings.getOrDefault(key, Yaml.ABSENT)));
    } catch (IllegalArgumentException e) {
      throw WarehouseException.unreachable(
          Configuration.FILE + ":" + line + ": " + e.getMessage() + ".");
    }
  }
}

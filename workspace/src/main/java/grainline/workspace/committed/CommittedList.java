package grainline.workspace.committed;

import grainline.core.UsageException;
import grainline.io.file.AtomicFiles;
import grainline.io.json.Json;
import grainline.io.text.TextDecoder;
import grainline.io.yaml.Yaml;
import grainline.io.yaml.YamlException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** A versioned YAML file that holds one list of flat entries, and is meant to be committed. */
public record CommittedList(Path path, String key) {
  private static final String VERSION = "1";

  private String text() {
    try {
      return Files.exists(path) ? TextDecoder.read(path) : "";
    } catch (IOException e) {
      throw new UsageException("Cannot read " + path + ": " + e.getMessage());
    }
  }

  /** Its entries, or none if there is no file. */
  public List<Yaml> read() {
    try {
      Yaml root = Yaml.parse(text());
      if (!root.isNull() && !root.get("version").textOr("").equals(VERSION)) {
        throw new UsageException(
            path.getFileName()
                + " is not of version "
                + VERSION
                + ". Upgrade Grainline, or restore the file from git.");
      }
      return root.get(key).items();
    } catch (YamlException e) {
      throw new UsageException(
          path.getFileName()
              + ":"
              + e.line()
              + ": "
              + e.reason()
              + "\nMend it, or restore it from git.");
    }
  }

  public void write(List<Map<String, String>> entries, String comment) {
    StringBuilder text =
        new StringBuilder("# " + comment + "\nversion: " + VERSION + "\n" + key + ":\n");
    entries.forEach(entry -> text.append(entry(entry)));
    save(text.toString());
  }

  /** Adds an entry, and keeps the comments and layout of the others where it can. */
  public void append(Map<String, String> entry, String comment) {
    List<Yaml> known = read();
    String longer = text().stripTrailing() + "\n" + entry(entry);
    try {
      if (!known.isEmpty() && Yaml.parse(longer).get(key).items().size() == known.size() + 1) {
        save(longer);
        return;
      }
    } catch (YamlException e) {
      // It is laid out in another way, so it is written anew.
    }
    List<Map<String, String>> all = new ArrayList<>();
    for (Yaml item : known) {
      all.add(new LinkedHashMap<>());
      item.entries().forEach((name, value) -> all.getLast().put(name, value.textOr("")));
    }
    all.add(entry);
    write(all, comment);
  }

  private static String entry(Map<String, String> entry) {
    StringJoiner text = new StringJoiner("\n    ", "  - ", "\n");
    entry.forEach((name, value) -> text.add(name + ": " + Json.write(value)));
    return text.toString();
  }

  private void save(String text) {
    try {
      AtomicFiles.write(path, text);
    } catch (IOException e) {
      throw new UsageException("Cannot write " + path + ": " + e.getMessage());
    }
  }
}

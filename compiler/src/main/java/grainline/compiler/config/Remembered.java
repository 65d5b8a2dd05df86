package grainline.compiler.config;

import grainline.io.file.AtomicFiles;
import grainline.io.text.TextDecoder;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Options that one command was given and later commands in the workspace keep to. */
public final class Remembered {
  public static final String TARGET = "target";
  public static final String VARS = "vars";
  public static final String DIALECT = "dialect";
  public static final Remembered NOTHING = new Remembered(Map.of());

  private static final String FORMAT = "format";

  private final SortedMap<String, String> values;

  private Remembered(Map<String, String> values) {
    this.values = new TreeMap<>(values);
  }

  public static Remembered read(Path file) throws IOException {
    if (!Files.exists(file)) {
      return NOTHING;
    }
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(TextDecoder.read(file)));
    } catch (IllegalArgumentException e) {
      throw new IOException(file + " is damaged; delete it", e);
    }
    Map<String, String> values = new HashMap<>();
    properties.stringPropertyNames().forEach(key -> values.put(key, properties.getProperty(key)));
    values.remove(FORMAT);
    return new Remembered(values);
  }

  /** Replaces the file in one step. Options that this release does not know are kept. */
  public void write(Path file) throws IOException {
    Properties properties = new Properties();
    properties.putAll(values);
    properties.setProperty(FORMAT, "1");
    StringWriter text = new StringWriter();
    properties.store(text, "Options remembered from grainline index");
    AtomicFiles.write(file, text.toString());
  }

  /** The option's value, or "" if it is not set. */
  public String get(String option) {
    return values.getOrDefault(option, "");
  }

  /** These options with one changed. Null leaves it as it is, and "" forgets it. */
  public Remembered with(String option, @Nullable String value) {
    Map<String, String> changed = new HashMap<>(values);
    if (value != null) {
      changed.put(option, value);
      changed.remove(option, "");
    }
    return new Remembered(changed);
  }

  public Map<String, String> values() {
    return Collections.unmodifiableMap(values);
  }
}

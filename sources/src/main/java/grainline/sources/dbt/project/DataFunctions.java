package grainline.sources.dbt.project;

import grainline.io.json.JsonTree;
import grainline.io.yaml.Yaml;
import grainline.io.yaml.YamlException;
import grainline.jinja.library.JsonWriter;
import grainline.jinja.library.Modules;
import grainline.jinja.value.Arguments;
import grainline.jinja.value.Inspecting;
import grainline.jinja.value.Invocable;
import grainline.jinja.value.Unknown;
import grainline.jinja.value.Values;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The functions of dbt's context that need no project. */
public enum DataFunctions implements Invocable, Inspecting {
  FROMJSON,
  FROMYAML,
  TOYAML,
  LOCAL_MD5,
  LOG,
  PRINT;

  private static final Map<String, DataFunctions> BY_NAME = new HashMap<>();

  static {
    for (DataFunctions function : values()) {
      BY_NAME.put(function.name().toLowerCase(Locale.ROOT), function);
    }
  }

  public static @Nullable DataFunctions named(String name) {
    return BY_NAME.get(name);
  }

  @Override
  public Object call(Arguments arguments) {
    if (this == LOG || this == PRINT) {
      return "";
    }
    Unknown unknown = arguments.unknown();
    if (unknown != null) {
      return unknown;
    }
    if (this == TOYAML) {
      // JSON is YAML, though not laid out as PyYAML would.
      return JsonWriter.write(arguments.required(0, "value"), false, -1) + "\n";
    }
    if (this == LOCAL_MD5) {
      return hash("MD5", arguments.text(0, "value"));
    }
    String text = arguments.text(0, this == FROMJSON ? "string" : "value");
    arguments.budget().spend(text.length() >> 2);
    try {
      return valueOf(this == FROMJSON ? JsonTree.parse(text) : Yaml.parse(text));
    } catch (YamlException | IOException e) {
      return arguments.optional(1, "default");
    }
  }

  @Override
  public @Nullable String signature() {
    return this == LOG || this == PRINT || this == TOYAML ? null : name();
  }

  /** YAML as a template gets it, in which an unquoted date is a date. */
  static Object valueOf(Yaml yaml) {
    return Values.from(
        yaml.plain(
            written ->
                switch (written.timestamp()) {
                  case OffsetDateTime time ->
                      Modules.time(time.toLocalDateTime(), time.getOffset());
                  case LocalDateTime time -> Modules.time(time, null);
                  default -> Modules.date(LocalDate.from(written.timestamp()));
                }));
  }

  /** A digest in hexadecimal, by an algorithm that every JDK has. */
  public static String hash(String algorithm, String text) {
    try {
      return HexFormat.of()
          .formatHex(
              MessageDigest.getInstance(algorithm).digest(text.getBytes(StandardCharsets.UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}

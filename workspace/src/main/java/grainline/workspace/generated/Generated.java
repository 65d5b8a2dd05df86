package grainline.workspace.generated;

import grainline.core.Digest;
import grainline.core.Strength;
import grainline.core.UsageException;
import grainline.io.file.AtomicFiles;
import grainline.io.json.Json;
import grainline.io.store.Database;
import grainline.io.text.TextDecoder;
import grainline.io.yaml.Yaml;
import grainline.io.yaml.YamlException;
import grainline.warehouse.history.SetAside;
import grainline.workspace.Context;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where generated text and corrections are kept. Answers were paid for, so they are not in the
 * cache that is thrown away; corrections are files to commit. For one thread.
 */
public final class Generated implements AutoCloseable {
  public static final String CORRECTIONS = "grainline-findings/corrections";

  private final Context context;
  private @Nullable Database database;
  private @Nullable Map<String, Correction> corrections;

  private record Correction(String text, String file) {}

  public Generated(Context context) {
    this.context = context;
  }

  private static Path file(Context context) {
    return context.indexed().stateFolder().resolve("generated.db");
  }

  /** Whether anything was ever generated or corrected. */
  public static boolean exists(Context context) {
    return Files.exists(file(context))
        || Files.isDirectory(context.workspace().resolve(CORRECTIONS));
  }

  /** A value that changes with each new answer and each correction. */
  public static String version(Context context) {
    try (Generated generated = new Generated(context)) {
      return !exists(context)
          ? ""
          : (Files.exists(file(context))
                  ? generated.database().number("SELECT coalesce(max(rowid), 0) FROM answers")
                  : 0)
              + generated.corrections().toString();
    }
  }

  /** The texts of those blanks that have one. The blanks are made only if any could. */
  public static List<Filled> of(Context context, Supplier<List<Blank>> blanks) {
    try (Generated generated = new Generated(context)) {
      return !exists(context)
          ? List.of()
          : blanks.get().stream().flatMap(blank -> generated.find(blank).stream()).toList();
    }
  }

  private Database database() {
    if (database == null) {
      context.indexed().createStateFolder();
      database = Database.open(file(context));
      if (!database.isSound()) {
        database.close();
        database = null;
        throw new UsageException(SetAside.move(file(context)));
      }
      database.run(
          "CREATE TABLE IF NOT EXISTS answers (hash TEXT NOT NULL UNIQUE, text TEXT NOT NULL, model TEXT NOT NULL)");
    }
    return database;
  }

  public Optional<Filled> find(Blank blank) {
    Correction corrected = corrections().get(blank.id() + " " + Json.label(blank.aspect()));
    if (corrected != null) {
      return Optional.of(
          new Filled(
              blank.id(),
              blank.name(),
              blank.aspect(),
              corrected.text(),
              Strength.DECLARED,
              corrected.file()));
    }
    return database == null && !Files.exists(file(context))
        ? Optional.empty()
        : database()
            .first(
                "SELECT text, model FROM answers WHERE hash = ?",
                row ->
                    new Filled(
                        blank.id(),
                        blank.name(),
                        blank.aspect(),
                        row.getString(1),
                        Strength.GENERATED,
                        row.getString(2)),
                blank.hash());
  }

  /** Keeps one answer, at once. */
  public void keep(Blank blank, String text, String model) {
    database()
        .update(
            "INSERT OR REPLACE INTO answers (rowid, hash, text, model) VALUES ((SELECT coalesce(max(rowid), 0) + 1 FROM answers), ?, ?, ?)",
            blank.hash(),
            text,
            model);
  }

  /** Writes a person's text, which no later run replaces. */
  public Filled correct(Blank blank, String text) {
    String aspect = Json.label(blank.aspect());
    Correction earlier = corrections().get(blank.id() + " " + aspect);
    String slug = blank.name().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_.]+", "-");
    String name =
        earlier != null
            ? earlier.file()
            : CORRECTIONS
                + "/"
                + slug.substring(Math.max(0, slug.length() - 80)).replaceFirst("^[.-]+", "")
                + "-"
                + aspect
                + "-"
                + Digest.of(blank.id()).substring(0, 6)
                + ".yml";
    try {
      AtomicFiles.write(
          context.workspace().resolve(name),
          "id: "
              + Json.write(blank.id())
              + "\naspect: "
              + aspect
              + "\ntext: "
              + Json.write(text)
              + "\n");

    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    corrections = null;
    return new Filled(blank.id(), blank.name(), blank.aspect(), text, Strength.DECLARED, name);
  }

  private Map<String, Correction> corrections() {
    if (corrections == null) {
      corrections = new TreeMap<>();
      String[] names =
          context
              .workspace()
              .resolve(CORRECTIONS)
              .toFile()
              .list((folder, name) -> name.matches("[^.].*\\.ya?ml"));
      for (String name : names == null ? List.<String>of() : Stream.of(names).sorted().toList()) {
        String file = CORRECTIONS + "/" + name;
        Yaml read = read(file);
        corrections.put(
            read.get("id").text() + " " + read.get("aspect").text(),
            new Correction(read.get("text").text().strip(), file));
      }
    }
    return corrections;
  }

  /** If one were passed over, a model's text would show in place of a person's. */
  private Yaml read(String file) {
    try {
      Yaml read = Yaml.parse(TextDecoder.read(context.workspace().resolve(file)));
      if (!Stream.of("id", "aspect", "text").allMatch(key -> read.get(key).isScalar())) {
        throw new UsageException(file + " needs an id, an aspect and a text. Fix or delete it.");
      }
      return read;
    } catch (YamlException e) {
      throw new UsageException(file + ":" + e.line() + ": " + e.reason() + ". Fix or delete it.");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    if (database != null) {
      database.close();
    }
  }
}

package grainline.compiler.view;

import grainline.compiler.Compiled;
import grainline.compiler.config.Configuration;
import grainline.core.Digest;
import grainline.io.snapshot.GitBlobs;
import grainline.io.snapshot.Snapshot;
import grainline.io.yaml.Yaml;
import grainline.io.yaml.YamlException;
import grainline.sources.PythonSource;
import grainline.sources.dbt.MacroBlock;
import grainline.sources.dbt.project.Layout;
import grainline.sources.dbt.project.SeedFile;
import grainline.sql.text.Dialect;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What the files of one revision say, where no node of it holds that. */
public final class Contents {
  private final Snapshot files;

  Contents(Snapshot files) {
    this.files = files;
  }

  /**
   * A file's text, or "" if it is not there. One that cannot be read is among the revision's
   * problems.
   */
  public String text(String file) {
    try {
      return files.exists(file) ? files.text(file) : "";
    } catch (UncheckedIOException e) {
      return "";
    }
  }

  public List<String> paths() {
    return files.files();
  }

  public String hash(String file) {
    return GitBlobs.id(file, files);
  }

  /** The same for two Python files only if they have the same syntax tree. */
  public String pythonDigest(String file) {
    return PythonSource.digest(text(file));
  }

  /** The macros, generic tests and materializations that a file defines. */
  public List<MacroBlock> macroBlocks(String file) {
    return MacroBlock.in(file, text(file));
  }

  /** Tells the files that are there and that the configuration leaves out. */
  public Predicate<String> excluded() {
    Snapshot visible = Configuration.read(files).visible(files);
    return file -> files.exists(file) && !visible.exists(file);
  }

  /** Whether the configurations of both list the same roots. */
  public boolean hasRootsOf(Contents other) {
    return Objects.equals(
        Configuration.read(files).section("roots").plain(),
        Configuration.read(other.files).section("roots").plain());
  }

  /** A hash of each package's entry, by the last part of its address. The rest may hold a token. */
  public Map<String, String> packageVersions(String file) {
    Map<String, String> versions = new TreeMap<>();
    try {
      for (Yaml entry : Yaml.parse(text(file)).get("packages").items()) {
        String address =
            entry
                .get("package")
                .or(entry.get("git"))
                .or(entry.get("private"))
                .or(entry.get("tarball"))
                .text();
        if (!address.isEmpty()) {
          versions.put(
              Layout.packageName(address),
              Digest.of(
                  address,
                  entry.get("version").texts().toString(),
                  entry.get("revision").text(),
                  entry.get("subdirectory").text()));
        }
      }
    } catch (YamlException reportedElsewhere) {
      versions.clear();
    }
    return versions;
  }

  /**
   * The fields of each row after the header, as dbt loads them. It loads a blank line as a row of
   * nulls, unless DuckDB reads the file and that has several columns.
   */
  public List<List<String>> cells(Compiled seed) {
    List<List<String>> records =
        SeedFile.cells(text(seed.definition().node().location().file()), seed.definition());
    int width = records.isEmpty() ? 0 : records.getFirst().size();
    boolean skipsBlank = seed.definition().dialect() == Dialect.DUCKDB && width > 1;
    return records.stream()
        .skip(records.size() == 1 && width < seed.table().columns().size() ? 0 : 1)
        .filter(fields -> !skipsBlank || !fields.equals(List.of("")))
        .map(
            fields ->
                Stream.concat(
                        fields.stream(),
                        Collections.nCopies(Math.max(0, width - fields.size()), "").stream())
                    .toList())
        .toList();
  }
}

package grainline.compiler.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import grainline.core.Diagnostic;
import grainline.core.Owner;
import grainline.io.snapshot.MemorySnapshot;
import grainline.io.snapshot.Snapshot;
import grainline.io.yaml.Yaml;
import grainline.sources.Settings;
import grainline.sql.text.Dialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigurationTest {
  private static Configuration of(String text) {
    return Configuration.read(MemorySnapshot.of(Configuration.FILE, text));
  }

  @Test
  void anOptionWinsOverTheFile() {
    Remembered options =
        Remembered.NOTHING.with(Remembered.TARGET, "ci").with(Remembered.VARS, "{b: 3}");
    Settings settings =
        of("target: dev\ndialect: Trino\nvars: {a: ['x \"y\"', true], b: 2}")
            .settings(options, name -> null, Instant.EPOCH);
    assertThat(settings.target()).isEqualTo("ci");
    assertThat(settings.dialect()).isEqualTo(Dialect.TRINO);
    assertThat(Yaml.parse(settings.vars()).plain())
        .isEqualTo(Map.of("a", List.of("x \"y\"", true), "b", 3L));
  }

  @Test
  void faultsAreNamedWithTheirLines() {
    assertThat(of("targte: dev\ndialect: oracle\n").problems())
        .extracting(problem -> problem.location().line(), Diagnostic::message)
        .containsExactly(tuple(1, "unknown key targte"), tuple(2, "unknown dialect oracle"));
    assertThat(of("target: [").problems()).hasSize(1);
  }

  @Test
  void excludedFilesAreHidden() {
    Snapshot files =
        MemorySnapshot.of("old/a.sql", "", "x/old/b.sql", "", "x/c.tmp.sql", "", "x/d.sql", "");
    assertThat(of("exclude: [/old, '*.tmp.sql']").visible(files).files())
        .containsExactly("x/d.sql", "x/old/b.sql");
  }

  @Test
  void optionsOfALaterReleaseSurviveARewrite(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("options"), "format=1\nlater=é\ntarget=dev\n");
    Remembered.read(file).with(Remembered.TARGET, "").with(Remembered.VARS, null).write(file);
    assertThat(Remembered.read(file).values()).isEqualTo(Map.of("later", "é"));
  }

  @ParameterizedTest
  @CsvSource({
    "readme.md, @all",
    "models/finance/deep/a.sql, @finance cfo@example.com",
    "models/finance/free.sql, ''",
    "models/my team/a.sql, @team",
    "macros/a.sql, @macros",
    "macros/deep/a.sql, @all",
    "x/seeds/a.csv, @all @data"
  })
  void theLastMatchOfEachSectionOwnsAFile(String file, String owners) {
    String text =
        """
        * @all # everything
        /dbt/models/finance/ @finance cfo@example.com
        free.sql
        **/my\\ team @team
        dbt/macros/* @macros
        [Data][2] @data
        *.csv
        """;
    assertThat(
            new CodeOwners(text, "dbt/")
                .of(file).stream().map(Owner::name).collect(Collectors.joining(" ")))
        .isEqualTo(owners);
  }
}

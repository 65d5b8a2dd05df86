package grainline.code;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.code.link.Linked;
import grainline.code.link.Program;
import grainline.code.unit.Language;
import grainline.code.unit.Unit;
import grainline.io.file.FileTrees;
import grainline.io.snapshot.MemorySnapshot;
import grainline.io.text.TextDecoder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Holds the symbols and edges of each folder in {@code samples} to the text file beside it. {@code
 * -Dgrainline.rewrite=true} writes those anew.
 */
class SamplesTest {
  private static final Path SAMPLES = Path.of("src/test/resources/samples");

  @ParameterizedTest
  @ValueSource(strings = {"java", "python", "rust", "typescript"})
  void check(String sample) throws IOException {
    Map<String, String> files = new TreeMap<>();
    NavigableMap<String, Unit> units = new TreeMap<>();
    for (Path file : FileTrees.list(SAMPLES.resolve(sample), "")) {
      if (Files.isRegularFile(file)) {
        String path = SAMPLES.resolve(sample).relativize(file).toString().replace('\\', '/');
        files.put(path, TextDecoder.read(file));
        if (Languages.of(path) instanceof Language language) {
          units.put(path, language.read(path, TextDecoder.read(file)));
        }
      }
    }
    Program program = new Program(units, new MemorySnapshot(files));
    Map<String, Linked> linked = new TreeMap<>();
    units.keySet().forEach(path -> linked.put(path, program.link(path, List.of())));
    Path expected = SAMPLES.resolve(sample + ".txt");
    if (Boolean.getBoolean("grainline.rewrite")) {
      Files.writeString(expected, text(linked));
    }
    assertThat(text(linked)).isEqualTo(TextDecoder.read(expected));
  }

  private static String text(Map<String, Linked> linked) {
    Map<Long, String> names = new HashMap<>();
    linked
        .values()
        .forEach(
            file -> file.symbols().forEach(symbol -> names.put(symbol.key(), symbol.qualified())));
    StringBuilder text = new StringBuilder();
    linked.forEach(
        (path, file) -> {
          text.append(path).append('\n');
          Stream.of(
                  file.symbols().stream()
                      .map(
                          symbol -> line(symbol.line(), symbol.kind().label(), symbol.qualified())),
                  file.uses().stream()
                      .map(
                          use ->
                              line(
                                  use.line(),
                                  names.get(use.source()),
                                  use.kind().label(),
                                  names.get(use.target()))),
                  file.loose().stream()
                      .map(
                          call ->
                              line(
                                  call.line(),
                                  names.get(call.source()),
                                  "may call any",
                                  call.name())))
              .flatMap(lines -> lines)
              .sorted()
              .forEachOrdered(text::append);
        });
    return text.toString();
  }

  private static String line(int number, String... words) {
    return String.format(Locale.ROOT, "%4d %s\n", number, String.join(" ", words));
  }
}

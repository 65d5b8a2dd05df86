package grainline.app.trust;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The quick form of {@code .ci/fuzz}: the same readers, with seeded edits of the same texts. */
class FuzzTest {
  private static final int ROUNDS = Integer.getInteger("grainline.fuzzRounds", 10);
  private static final List<Fuzzer.Seed> SEEDS =
      Fuzzer.SEEDS.values().stream().flatMap(List::stream).toList();
  private static final Pattern TOKEN = Pattern.compile("(?s)\\w+ ?|.");

  private static String edited(String text, Random random) {
    List<String> tokens =
        new ArrayList<>(TOKEN.matcher(text).results().map(MatchResult::group).toList());
    for (int edits = 1 + random.nextInt(3); edits > 0 && !tokens.isEmpty(); edits--) {
      int at = random.nextInt(tokens.size());
      String other = tokens.get(random.nextInt(tokens.size()));
      switch (random.nextInt(7)) {
        case 0 -> tokens.subList(at, tokens.size()).clear();
        case 1, 2 ->
            tokens.subList(at, Math.min(tokens.size(), at + 1 + random.nextInt(4))).clear();
        case 3, 4 -> tokens.add(at, other);
        default -> tokens.set(at, other);
      }
    }
    return String.join("", tokens);
  }

  /** The timeout is only there to end a reader that never would. */
  @Test
  @Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void noEditOfAValidTextBreaksItsReader() {
    Random random = new Random(1);
    Map<String, String> faults = new TreeMap<>();
    for (Fuzzer.Seed seed : SEEDS) {
      for (int round = 0; round < ROUNDS; round++) {
        String text = round == 0 ? seed.text() : edited(seed.text(), random);
        try {
          seed.reader().accept(text);
        } catch (RuntimeException e) {
          String fault =
              e + " at " + Stream.of(e.getStackTrace()).filter(FuzzTest::isOurs).limit(2).toList();
          faults.putIfAbsent(fault, "\n" + seed.name() + ": " + text + "\n");
        }
      }
    }
    assertThat(faults).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
          dags/nightly.py ¦ from airflow import DAG\\n, a = DAG('d')
          dags/nightly.py ¦ from airflow import DAG\\nx = [1]\\nfor a in [1,2,3,4,5,6]:\\n for b in [1,2,3,4,5,6]:\\n  x.extend([*x, *x])\\nDAG('d')
          """)
  void whatOnceBrokeAReaderNoLongerDoes(String name, String text) {
    Fuzzer.Seed seed =
        SEEDS.stream().filter(each -> each.name().equals(name)).findFirst().orElseThrow();
    assertThatCode(() -> seed.reader().accept(text.replace("\\n", "\n")))
        .doesNotThrowAnyException();
  }

  private static boolean isOurs(StackTraceElement frame) {
    return frame.getClassName().startsWith("grainline.");
  }
}

package grainline.app.trust;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import grainline.io.store.Database;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Kills a real process, or has strace fail it as a full disk does, at calls that change a stored
 * file. Each file must be wholly old or wholly new, and the same command must then finish the job.
 * {@code -Dgrainline.crashes=N} tries up to N calls of every job; the default is a short form.
 */
class CrashTest {
  private static final int POINTS = Integer.getInteger("grainline.crashes", 0);
  private static final int KILLED = 128 + 9;
  private static final String CALLS = "pwrite64,write,fsync,ftruncate,/^rename,/^unlink";
  private static final String RUN =
      """
      {"eventType": "FAIL", "eventTime": "2026-01-03T03:04:00Z", "run": {"runId": "2"}, "job": {"namespace": "shop", "name": "load_orders"}, "outputs": [{"namespace": "shop", "name": "orders"}], "producer": "p", "schemaURL": "https://openlineage.io/spec/2-0-2/OpenLineage.json"}
      """;

  enum Job {
    /** From format 1 of the history, and a graph of another format. */
    MIGRATION("index"),
    FINDING("findings add orders --id cents --title Cents --body Changed"),
    REFRESH("index"),
    FIRST_INDEX("index"),
    THEMES("themes --save second");

    final String[] words;

    Job(String command) {
      words = command.split(" ");
    }
  }

  /** The nth call of this name on a file. */
  private record Point(String call, String file, int number) {}

  private record Exit(int status, String output) {}

  @TempDir Path folder;
  private Sample sample;

  static Stream<Job> jobs() {
    return Stream.of(Job.values()).limit(POINTS == 0 ? 1 : Long.MAX_VALUE);
  }

  private void prepare(Job job) throws IOException {
    sample = Sample.at(Files.createDirectory(folder.toRealPath().resolve("workspace")));
    // It is an input, and putting it back would look like an edit.
    Files.delete(sample.state("query-log.json"));
    if (job != Job.THEMES) {
      Sample.delete(sample.root().resolve("docs"));
    }
    if (job == Job.FIRST_INDEX) {
      return;
    }
    sample.run("index");
    if (job == Job.MIGRATION) {
      sample.execute("graph.db", "pragma user_version = 0");
      sample.execute(
          "history.db", "drop table run", "drop table run_output", "pragma user_version = 1");
    } else if (job == Job.REFRESH) {
      sample.write("board.sql", "create view board as select revenue / 100 as euros from revenue;");
      sample.write("run.jsonl", RUN);
    }
  }

  @ParameterizedTest
  @MethodSource("jobs")
  void theStateIsWhollyOldOrWhollyNew(Job job) throws Exception {
    assumeTrue(canTrace(), "strace is not installed, or may not trace");
    prepare(job);
    Sample.copy(sample.root(), folder.resolve("saved"));
    Map<String, String> before = state();
    Exit whole = finish(traced(job, "-o", folder + "/trace", "-e", "trace=" + CALLS));
    assertThat(whole.status()).as(whole.output()).isZero();
    Map<String, String> after = state();
    assertThat(after).isNotEqualTo(before);

    List<Point> points = new ArrayList<>(points());
    Collections.shuffle(points, new Random(1));
    int kills = 0;
    for (int i = 0; i < Math.min(points.size(), Math.max(POINTS, 1)); i++) {
      for (boolean kill : i % 6 == 0 ? List.of(true, false) : List.of(true)) {
        restore();
        Exit exit = interrupted(job, points.get(i), kill);
        String where = job + (kill ? " kill at " : " full disk at ") + points.get(i);
        assertThat(exit.status())
            .as("%s%n%s", where, exit.output())
            .isIn(kill ? Set.of(0, KILLED) : Set.of(0, 2));
        kills += exit.status() == KILLED ? 1 : 0;
        Map<String, String> left = state();
        left.forEach(
            (file, held) -> assertThat(held).as(where).isIn(before.get(file), after.get(file)));
        if (!left.equals(after)) {
          sample.run(job.words);
          assertThat(state()).as(where).isEqualTo(after);
        }
        System.out.printf("%s, one of %d: exit %d%n", where, points.size(), exit.status());
      }
    }
    assertThat(kills).isPositive();
  }

  private static boolean canTrace() throws InterruptedException {
    try {
      return new ProcessBuilder("strace", "-f", "-e", "trace=none", "true").start().waitFor() == 0;
    } catch (IOException e) {
      return false;
    }
  }

  private Process traced(Job job, String... options) throws IOException {
    List<String> command = new ArrayList<>(List.of("strace", "-fy", "--seccomp-bpf"));
    command.addAll(List.of(options));
    command.addAll(Jvm.COMMAND);
    command.addAll(List.of("-C", sample.root().toString()));
    command.addAll(List.of(job.words));
    return new ProcessBuilder(command).redirectErrorStream(true).start();
  }

  private static Exit finish(Process process) throws IOException, InterruptedException {
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    return new Exit(process.waitFor(), output);
  }

  /** To kill, strace holds the call until we do: it cannot send a signal from a seccomp stop. */
  private Exit interrupted(Job job, Point point, boolean kill) throws Exception {
    String fault = kill ? "delay_enter=600s:when=%d" : "error=ENOSPC:when=%d+";
    String inject = "inject=" + point.call() + ":" + fault.formatted(point.number());
    Process process = traced(job, "-P", point.file(), "-e", "trace=" + point.call(), "-e", inject);
    InputStream trace = process.getInputStream();
    StringBuilder seen = new StringBuilder();
    String start = point.call() + "(";
    int calls = 0;
    for (int next = kill ? trace.read() : -1; next >= 0; next = trace.read()) {
      seen.append((char) next);
      if (seen.indexOf(start, seen.length() - start.length()) >= 0 && ++calls == point.number()) {
        process.children().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
        return new Exit(process.waitFor(), seen.toString());
      }
    }
    return finish(process);
  }

  /** The calls on the workspace's files in the last trace, counted by thread as strace does. */
  private List<Point> points() throws IOException {
    Pattern line =
        Pattern.compile(
            "(\\d+) +(\\w+)\\([^\"]*?[<\"](" + Pattern.quote(sample.root() + "/") + "[^>\"]+)");
    Map<String, Integer> counts = new HashMap<>();
    return Files.readAllLines(folder.resolve("trace")).stream()
        .map(line::matcher)
        .filter(Matcher::lookingAt)
        .filter(call -> !call.group(3).endsWith("-shm"))
        .map(
            call ->
                new Point(
                    call.group(2),
                    call.group(3),
                    counts.merge(call.group(1) + call.group(2) + call.group(3), 1, Integer::sum)))
        .distinct()
        .toList();
  }

  private void restore() throws IOException {
    for (String part : List.of(".grainline", "grainline-findings")) {
      Sample.delete(sample.root().resolve(part));
      Sample.copy(folder.resolve("saved").resolve(part), sample.root().resolve(part));
    }
  }

  /** What the stores hold, read from a copy so that recovery is left to the next command. */
  private Map<String, String> state() throws IOException {
    Path copy = folder.resolve("copy");
    Sample.copy(sample.state(""), copy);
    Map<String, String> state = new TreeMap<>();
    for (String name : List.of("graph.db", "history.db", "generated.db")) {
      state.put(name, dump(copy.resolve(name)));
    }
    // A graph of another format is never read, and is deleted before the new one is written.
    state.compute("graph.db", (name, held) -> held.startsWith("0\n") ? "0" : held);
    Sample.delete(copy);
    Path finding = sample.root().resolve("grainline-findings/cents.md");
    state.put("finding", Files.readString(finding).replaceFirst("time: .*", ""));
    return state;
  }

  private static String dump(Path file) {
    try (Database database = Database.open(file)) {
      assertThat(database.isSound()).as(file.toString()).isTrue();
      List<String> rows = new ArrayList<>(List.of("" + database.number("pragma user_version")));
      for (String table :
          database.list(
              "select name from pragma_table_list where schema = 'main' and type = 'table' and name not like 'sqlite%'",
              row -> row.getString(1))) {
        // A snapshot of themes is stamped with the time.
        List<String> columns =
            database.list(
                "select 'quote(\"' || name || '\")' from pragma_table_info(?) where name <> 'taken'",
                row -> row.getString(1),
                table);
        rows.add(table);
        rows.addAll(
            database.list(
                "select " + String.join(" || ", columns) + " from " + table,
                row -> table + row.getString(1)));
      }
      // These say how the graph came about, not what it holds.
      rows.removeIf(row -> row.startsWith("meta'inputs'") || row.startsWith("meta'renamed'"));
      return String.join("\n", rows.stream().sorted().toList());
    }
  }
}

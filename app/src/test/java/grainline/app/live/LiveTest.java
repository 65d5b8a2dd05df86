package grainline.app.live;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.app.Store;
import grainline.workspace.Context;
import grainline.workspace.library.DocumentSession;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LiveTest {
  private final ByteArrayOutputStream log = new ByteArrayOutputStream();

  @TempDir Path folder;

  private Live live(Store store) {
    return new Live(store.context(), new PrintStream(log, true, StandardCharsets.UTF_8));
  }

  private static List<String> columns(Context context) {
    return context.ask(
        index ->
            index.graph().columns("model:store.sales").stream()
                .map(node -> node.id().replaceFirst(".*#", ""))
                .toList());
  }

  @Test
  void aQuestionKeepsItsRevisionWhileTheNextGetsTheNewOne() {
    Store store = Store.in(folder);
    try (Live live = live(store)) {
      List<String> during =
          live.ask(
              false,
              context -> {
                store.write("models/sales.sql", "select 1 as least");
                live.refresh();
                assertThat(live.ask(false, LiveTest::columns)).containsExactly("least");
                return columns(context);
              });
      assertThat(during).containsExactly("most");
    }
  }

  @Test
  void anOlderRevisionReadsItsOwnDocumentsAndLeavesTheNewOnesAlone() {
    Store store = Store.in(folder);
    store.write("guide.md", "# Guide\n\nSee `sales.most`.");
    Function<Context, String> guide =
        context ->
            DocumentSession.ask(
                context,
                session ->
                    session.filesRead()
                        + " "
                        + session.library().mentionsOf("model:store.sales").getFirst().node());
    try (Live live = live(store)) {
      String during =
          live.ask(
              false,
              context -> {
                store.write("models/sales.sql", "select 1 as least");
                store.write("guide.md", "# Guide\n\nNow see `sales.least`.");
                live.refresh();
                return guide.apply(context);
              });
      assertThat(during).isEqualTo("0 model:store.sales#most");
      assertThat(live.ask(false, guide)).isEqualTo("0 model:store.sales#least");
    }
  }

  @Test
  void theStoresLogsStartOverBetweenEdits() throws IOException {
    Store store = Store.in(folder);
    store.write("guide.md", "# Guide");
    List<Long> sizes = new ArrayList<>();
    try (Live live = live(store)) {
      for (int edit = 0; edit < 12; edit++) {
        store.write("guide.md", "# Guide " + edit);
        Files.setLastModifiedTime(folder.resolve("guide.md"), FileTime.fromMillis(edit * 1000L));
        live.refresh();
        live.refresh();
        sizes.add(Files.size(folder.resolve(".grainline/documents.db-wal")));
      }
    }
    assertThat(sizes.getLast()).isLessThan(2 * sizes.get(2));
  }

  @Test
  void aFailedRefreshKeepsTheLastGoodGraphAndThenRecovers() throws IOException {
    Store store = Store.in(folder);
    try (Live live = live(store)) {
      Path lock = folder.resolve(".grainline/refresh.lock");
      Files.delete(lock);
      Files.createDirectory(lock);
      store.write("models/sales.sql", "select 1 as least");
      live.refresh();
      live.refresh();
      assertThat(live.health().failure()).isNotEmpty();
      assertThat(live.ask(false, LiveTest::columns)).containsExactly("most");
      assertThat(live.<Boolean>ask(false, context -> context.ask(index -> index.isStale())))
          .isTrue();
      assertThat(log.toString(StandardCharsets.UTF_8)).containsOnlyOnce("Still serving");

      Files.delete(lock);
      live.refresh();
      assertThat(live.health().failure()).isNull();
      assertThat(live.ask(false, LiveTest::columns)).containsExactly("least");
    }
  }

  @Test
  void aFollowerFastForwardsAndLosesNoEdit() {
    Store origin = Store.in(folder.resolve("origin")).commit();
    Store clone = new Store(folder.resolve("clone"));
    origin.git("clone", "--quiet", ".", clone.folder().toString());
    Path sales = clone.folder().resolve("models/sales.sql");
    try (Follower follower = new Follower(clone.folder(), "main")) {
      origin.write("models/sales.sql", "select 2 as theirs").commit();
      assertThat(follower.pull()).isEmpty();
      assertThat(sales).hasContent("select 2 as theirs");

      clone.write("models/sales.sql", "select 3 as mine");
      origin.write("models/sales.sql", "select 4 as theirs").commit();
      assertThat(follower.pull()).get().asString().contains("cannot be fast-forwarded");
      assertThat(sales).hasContent("select 3 as mine");

      clone.git("remote", "set-url", "origin", folder.resolve("gone").toString());
      assertThat(follower.pull()).get().asString().contains("could not be fetched");
    }
  }
}

package grainline.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CallerTest {
  @Test
  void aNamesakeOutsideTheWorkspaceDoesNotHideItsOwn(@TempDir Path top) throws IOException {
    for (String folder : List.of("lake", "only", "work/lake", "work/inner/lake")) {
      Files.createDirectories(top.resolve(folder));
    }
    Path workspace = top.resolve("work");
    Caller outside = new Caller(false, top, () -> null);
    assertThat(outside.resolve("lake", workspace)).isEqualTo(top.resolve("work/lake"));
    assertThat(outside.resolve("only", workspace)).isEqualTo(top.resolve("only"));
    assertThat(new Caller(false, top.resolve("work/inner"), () -> null).resolve("lake", workspace))
        .isEqualTo(top.resolve("work/inner/lake"));
  }
}

package grainline.tools.embed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.io.http.StandIn;
import grainline.tools.Shop;
import grainline.tools.search.SearchTool;
import grainline.tools.warehouse.AddTool;
import grainline.workspace.embed.Embeddings;
import grainline.workspace.embed.WordPiece;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddingsTest {
  @TempDir Path root;

  @Test
  void splitsTextAsBertDoes() {
    List<String> words =
        List.of("[UNK]", "[CLS]", "[SEP]", "order", "##s", "cafe", "_", "?", "中", "$");
    WordPiece tokenizer =
        new WordPiece(words.stream().collect(Collectors.toMap(word -> word, words::indexOf)));
    assertThat(
            LongStream.of(tokenizer.encode("CAFÉ_orders?\u00a0orderx中$"))
                .mapToObj(id -> words.get((int) id)))
        .containsExactly("[CLS]", "cafe", "_", "order", "##s", "?", "[UNK]", "中", "$", "[SEP]");
    assertThat(tokenizer.encode("orders ".repeat(500))).hasSize(256).endsWith(2);
  }

  @Test
  void fusionPrefersWhatBothRankingsHave() {
    assertThat(Embeddings.fuse(List.of("a", "b"), List.of("c", "b", "d")))
        .containsExactly("b", "a", "c", "d");
  }

  @Test
  void nothingIsInstalledFromAFailedDownloadOrWrongFiles() {
    Shop shop =
        new Shop(root)
            .stocked()
            .write("onnxruntime.jar", "")
            .write("copy/model.onnx", "")
            .write("copy/tokenizer.json", "{}");
    try (StandIn hub = new StandIn()) {
      shop.environment()
          .putAll(
              Map.of("GRAINLINE_HOME", root.resolve(".home").toString(), "HF_ENDPOINT", hub.url()));
      assertThatThrownBy(
              () -> shop.run(new AddTool(), "name", "embeddings", "jar", "onnxruntime.jar"))
          .hasMessageContaining("404")
          .hasMessageContaining("--from FOLDER");
    }
    assertThatThrownBy(
            () ->
                shop.run(
                    new AddTool(), "name", "embeddings", "jar", "onnxruntime.jar", "from", "copy"))
        .hasMessageContaining("no WordPiece vocabulary");
    assertThatThrownBy(() -> shop.run(new SearchTool(), "query", "income", "semantic", true))
        .hasMessageContaining("grainline add embeddings");
  }
}

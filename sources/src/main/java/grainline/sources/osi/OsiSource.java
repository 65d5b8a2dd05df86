package grainline.sources.osi;

import grainline.io.json.JsonTree;
import grainline.io.snapshot.Snapshot;
import grainline.io.yaml.Yaml;
import grainline.sources.LinkContext;
import grainline.sources.Source;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Semantic models in the Open Semantic Interchange format, as YAML or JSON. */
public final class OsiSource implements Source {
  /** A file's tree, which is absent if it is something else. */
  record Document(Yaml root) {}

  /** Opening every YAML and JSON file would slow down the workspaces that have none of these. */
  @Override
  public boolean watches(String path) {
    if (!path.endsWith(".yaml") && !path.endsWith(".yml") && !path.endsWith(".json")) {
      return false;
    }
    String lower = path.toLowerCase(Locale.ROOT);
    return (lower.contains("osi") || lower.contains("ossie") || lower.contains("semantic"))
        && !lower.endsWith("manifest.json")
        && !lower.contains("dbt_packages/");
  }

  @Override
  public void link(Snapshot snapshot, LinkContext linking) {
    for (String path : snapshot.files()) {
      if (watches(path)) {
        Yaml models =
            linking
                .read(path, Document.class, file -> parse(file, snapshot.text(file)))
                .map(Document::root)
                .orElse(Yaml.ABSENT)
                .get("semantic_model");
        for (Yaml model : models.isMap() ? List.of(models) : models.items()) {
          linking.add(new OsiModel(path, model, linking).read());
        }
      }
    }
  }

  private static Document parse(String path, String text) throws IOException {
    boolean json = path.endsWith(".json");
    if (!text.contains("datasets")
        || !Pattern.compile(
                json ? "\"semantic_model\"\\s*:\\s*[\\[{]" : "(?m)^[\"']?semantic_model[\"']?:")
            .matcher(text)
            .find()) {
      return new Document(Yaml.ABSENT);
    }
    return new Document(json ? JsonTree.parse(text) : Yaml.parse(text));
  }
}

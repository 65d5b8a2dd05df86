package grainline.agent.examples;

import grainline.agent.context.Kept;
import grainline.agent.context.Postings;
import grainline.agent.context.Review;
import grainline.agent.context.SchemaIndex;
import grainline.agent.context.Stems;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.io.text.TextDecoder;
import grainline.io.yaml.Yaml;
import grainline.io.yaml.YamlException;
import grainline.workspace.Context;
import grainline.workspace.embed.Embeddings;
import grainline.workspace.index.Index;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The workspace's verified examples, checked against one revision of the graph. */
public final class Examples {
  public static final String FILE = "examples.yml";
  private static final int SHOWN = 3;
  private static final Kept<Examples> KEPT = new Kept<>(3);

  private final List<Example> all = new ArrayList<>();
  private final List<Example> sound;
  private final Postings postings;

  private Examples(String text, String file, SchemaIndex schemaIndex, Index index) {
    try {
      Yaml root = Yaml.parse(text);
      Yaml listed = root.isList() ? root : root.get("examples");
      if (!listed.isList() && !root.isNull() && !(root.has("examples") && listed.isNull())) {
        all.add(
            new Example(
                "",
                "",
                file,
                root.line(),
                List.of(),
                "write examples: [{question: TEXT, sql: TEXT}]"));
      }
      listed.items().forEach(entry -> all.add(checked(entry, file, schemaIndex, index)));
    } catch (YamlException e) {
      all.add(new Example("", "", file, e.line(), List.of(), e.reason()));
    }
    sound = all.stream().filter(example -> example.broken() == null).toList();
    postings = new Postings(sound.size());
    for (int i = 0; i < sound.size(); i++) {
      List<String> stems = Stems.of(sound.get(i).question());
      postings.add(i, stems, 1 / Math.sqrt(2.0 + stems.size()));
      postings.add(i, Stems.of(sound.get(i).sql()), 0.05);
    }
  }

  public static Examples of(Context context, Index index, SchemaIndex schemaIndex) {
    String file = Files.exists(context.workspace().resolve(FILE)) ? FILE : "examples.yaml";
    Path path = context.workspace().resolve(file);
    try {
      String text = Files.exists(path) ? TextDecoder.read(path) : "";
      return KEPT.get(
          Digest.of(schemaIndex.version(), file, text),
          () -> new Examples(text, file, schemaIndex, index));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Example checked(Yaml entry, String file, SchemaIndex schemaIndex, Index index) {
    String question = entry.get("question").textOr("").strip();
    String sql = entry.get("sql").textOr("").strip();
    if (question.isEmpty() || sql.isEmpty()) {
      return new Example(
          question, sql, file, entry.line(), List.of(), "it needs a question and its sql");
    }
    Review review = Review.of(sql, schemaIndex, index);
    String broken =
        review.fault() != null
            ? review.fault()
            : review.findings().stream()
                .filter(finding -> finding.reaches(Severity.ERROR))
                .map(Diagnostic::message)
                .findFirst()
                .orElse(null);
    return new Example(question, sql, file, entry.line(), review.tables(), broken);
  }

  /** Every entry, broken or not. */
  public List<Example> all() {
    return List.copyOf(all);
  }

  /** A line for the entries that are left out, if any are. */
  public List<String> notes() {
    return all.stream()
        .filter(example -> example.broken() != null)
        .limit(1)
        .map(
            first ->
                "Left out "
                    + Phrases.count(all.size() - sound.size(), "broken example")
                    + "; `grainline examples` lists each. "
                    + first.file()
                    + ":"
                    + first.line()
                    + ": "
                    + first.broken())
        .toList();
  }

  /** The sound examples that are nearest to a question, best first. */
  public List<Example> nearest(String question, Context context) {
    List<Integer> byWords = Postings.ranked(postings.scores(Stems.withCompounds(question)), 0);
    List<Integer> byMeaning =
        Embeddings.of(context)
            .filter(unused -> !sound.isEmpty())
            .map(
                embeddings ->
                    embeddings.nearest(question, sound.stream().map(Example::question).toList()))
            .orElse(List.of());
    return Phrases.first(Embeddings.fuse(byMeaning, byWords), SHOWN).stream()
        .map(sound::get)
        .toList();
  }
}

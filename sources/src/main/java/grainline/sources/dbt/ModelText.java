package grainline.sources.dbt;

import grainline.core.Span;
import grainline.jinja.syntax.Passage;
import grainline.jinja.value.JinjaException;
import grainline.sql.function.Functions;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parts of a model's file, as it is written, in which a column may be named. */
public final class ModelText {
  /** The settings whose values are columns of the model, or expressions over them. */
  public static final Set<String> COLUMN_SETTINGS =
      Functions.words(
          """
          unique_key check_cols updated_at partition_by partitioned_by event_time cluster_by
          clustered_by liquid_clustered_by zorder sort dist indexes merge_update_columns
          merge_exclude_columns incremental_predicates predicates bucketed_by sorted_by
          """);

  /** The keys that hold the columns where a setting is a mapping. */
  public static final Set<String> COLUMN_KEYS =
      Set.of(
          "field",
          "columns",
          "partitioning",
          "partitioned_by",
          "sorted_by",
          "bucketed_by",
          "grain");

  private static final Set<String> NESTING = Set.of("properties", "meta", "");

  private static final Pattern BLOCK =
      Pattern.compile("\\{%[-+]?\\s*(if|for|call|macro|snapshot)\\b");

  private final String text;
  private final List<Passage> passages;

  /** A template that cannot be read has no parts. */
  public ModelText(String text) {
    this.text = text;
    passages = read(text);
  }

  private static List<Passage> read(String text) {
    try {
      return Passage.in(text);
    } catch (JinjaException e) {
      return List.of();
    }
  }

  /** Its text and its strings, without Jinja's comments and names, and without {@code config}. */
  public List<Span> code() {
    return passages.stream()
        .filter(passage -> !passage.call().equals("config"))
        .map(Passage::span)
        .toList();
  }

  /**
   * Where its SQL starts: on the line after a {@code config} that stands in no block, or else at 0.
   */
  public int start() {
    int config =
        passages.stream()
            .filter(passage -> passage.call().equals("config"))
            .mapToInt(passage -> passage.span().end())
            .max()
            .orElse(-1);
    int close = text.indexOf("}}", config);
    if (config < 0 || close < 0 || BLOCK.matcher(text).region(0, close).find()) {
      return 0;
    }
    Matcher blank = Pattern.compile("}+\\s*\\n").matcher(text).region(close, text.length());
    return blank.lookingAt() ? blank.end() : 0;
  }

  /** The strings in {@code config} that name its own columns. */
  public List<Span> columnSettings() {
    return passages.stream()
        .filter(passage -> passage.call().equals("config") && !passage.isKey())
        .filter(
            passage ->
                COLUMN_SETTINGS.contains(passage.argument())
                    ? passage.key().isEmpty() || COLUMN_KEYS.contains(passage.key())
                    : NESTING.contains(passage.argument())
                        && (COLUMN_KEYS.contains(passage.key())
                            || COLUMN_SETTINGS.contains(passage.key())))
        .map(Passage::span)
        .toList();
  }
}

package grainline.sources.dbt;

import grainline.core.Location;
import grainline.jinja.syntax.Block;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * A macro, a materialization or a generic test, as it is written.
 *
 * @param text its source without comments, indentation and blank lines
 */
public record MacroBlock(String kind, String name, Location at, String text) {
  private static final Set<String> KINDS = Set.of("macro", "materialization", "test");

  public static List<MacroBlock> in(String file, String text) {
    return Block.find(text, KINDS).stream()
        .map(
            block ->
                new MacroBlock(
                    block.kind(),
                    block.name(),
                    new Location(file, block.line()),
                    block
                        .source()
                        .replaceAll("(?s)\\{#.*?#}", "")
                        .replaceAll("[ \\t]*\\n\\s*", "\n")))
        .toList();
  }

  /** The name by which other templates call it, which for {@code default__x} is {@code x}. */
  public String called() {
    return name.toLowerCase(Locale.ROOT).replaceFirst("^[a-z0-9]+__(?=.)", "");
  }
}

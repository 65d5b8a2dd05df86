package grainline.workspace.findings;

import java.util.List;
import java.util.stream.Stream;

/**
 * What a finding's subject and evidence meant, at each level of reliance on keys.
 *
 * @param exact the same with nothing supposed of the types that are not known
 */
record Hashes(List<String> meaning, List<String> exact) {
  private static final String EXACT = "exact ";

  static Hashes of(List<String> lines) {
    return new Hashes(
        lines.stream().filter(line -> !line.startsWith(EXACT)).toList(),
        lines.stream()
            .filter(line -> line.startsWith(EXACT))
            .map(line -> line.substring(EXACT.length()))
            .toList());
  }

  List<String> lines() {
    return Stream.concat(meaning.stream(), exact.stream().map(hash -> EXACT + hash)).toList();
  }
}

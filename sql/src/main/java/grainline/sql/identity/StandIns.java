package grainline.sql.identity;

import grainline.sql.identity.Value.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Restates a key in a query's own columns. */
final class StandIns {
  private StandIns() {}

  /**
   * The key, with an output in place of the parts that it stands for: a converted copy for a value
   * that is not selected, and another table's surrogate key for all that it is packed from.
   */
  static List<Value> of(List<Value> key, List<Value> outputs, Dependencies dependencies) {
    List<Value> parts = new ArrayList<>(key);
    List<Value> candidates =
        outputs.stream()
            .distinct()
            .filter(output -> !output.is(Kind.CONSTANT) && Role.of(output) != Role.TECHNICAL)
            .sorted(
                Comparator.comparing((Value output) -> output.paddings > 0)
                    .thenComparing(output -> !output.isSurrogate())
                    .thenComparing(Role::of))
            .toList();
    for (Value output : candidates) {
      replace(parts, output, outputs, dependencies, true);
    }
    for (Value output : candidates) {
      if (Role.of(output) == Role.ENTITY && !outputs.containsAll(parts)) {
        replace(parts, output, outputs, dependencies, false);
      }
    }
    for (int i = 0; i < parts.size(); i++) {
      if (parts.get(i).is(Kind.ELEMENT)) {
        parts.set(i, idOfElement(parts.get(i), parts, candidates, dependencies));
      }
    }
    return List.copyOf(new LinkedHashSet<>(parts));
  }

  /** Unless it is {@code exact}, the output may say more than the parts that it replaces. */
  private static void replace(
      List<Value> parts,
      Value output,
      List<Value> outputs,
      Dependencies dependencies,
      boolean exact) {
    boolean foreign = output.isSurrogate() && output.packedPer == null && output.paddings == 0;
    if (parts.contains(output) || (outputs.containsAll(parts) && !foreign)) {
      return;
    }
    Set<Value> given = dependencies.closure(List.of(output));
    List<Value> covered = parts.stream().filter(given::contains).toList();
    boolean wanted = !outputs.containsAll(covered) || (foreign && covered.size() > 1);
    if (wanted
        && (!output.isSurrogate() || covered.size() < parts.size())
        && (!exact || dependencies.determines(covered, List.of(output)))) {
      parts.set(parts.indexOf(covered.getFirst()), output);
      parts.removeAll(covered);
    }
  }

  /** An identifier that is read from an element of an array, or else the element. */
  private static Value idOfElement(
      Value element, List<Value> key, List<Value> outputs, Dependencies dependencies) {
    Set<Value> own = dependencies.closure(List.of(element));
    own.removeAll(
        dependencies.closure(key.stream().filter(part -> !part.equals(element)).toList()));
    return outputs.stream()
        .filter(output -> own.contains(output) && Role.of(output) == Role.ENTITY)
        .findFirst()
        .orElse(element);
  }
}

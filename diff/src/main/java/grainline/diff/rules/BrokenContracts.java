package grainline.diff.rules;

import grainline.compiler.Compiled;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.core.Severity;
import grainline.diff.Comparison;
import grainline.graph.Node;
import grainline.sources.BuildConfig;
import grainline.sources.Definition;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Changes to a version of a contracted model that dbt's {@code state:modified} refuses. */
final class BrokenContracts {
  private BrokenContracts() {}

  static void check(Report report) {
    Comparison comparison = report.comparison();
    String today = comparison.head.revision().settings().now().toString();
    for (Compiled old : comparison.base.revision().relations().values()) {
      BuildConfig.Governance rules = old.definition().build().governance();
      Compiled now = comparison.head.relation(old.id());
      // Dates in ISO form sort as text.
      boolean expired = !rules.deprecation().isEmpty() && rules.deprecation().compareTo(today) < 0;
      if (rules.contracted()
          && rules.versioned()
          && !old.definition().node().isInstalled()
          && !(now == null && expired)) {
        breach(old.definition(), now)
            .ifPresent(what -> report.add(finding(old.definition().node(), what, now == null)));
      }
    }
  }

  private static Optional<String> breach(Definition old, @Nullable Compiled now) {
    if (now == null) {
      return Optional.of("is removed before its deprecation_date");
    }
    if (!now.definition().build().governance().contracted()) {
      return Optional.of("no longer enforces it").filter(what -> !now.queries().isEmpty());
    }
    Map<String, String> types = new HashMap<>();
    now.definition().columns().forEach(column -> types.put(column.name(), baseType(column)));
    return old.columns().stream()
        .filter(column -> !baseType(column).equals(types.get(column.name())))
        .map(
            column ->
                (types.containsKey(column.name()) ? "changes the type of " : "drops ")
                    + column.name())
        .findFirst();
  }

  /** dbt lets a type's size and precision change. */
  private static String baseType(Definition.Column column) {
    return column.type().replaceFirst("\\(.*", "").strip().toLowerCase(Locale.ROOT);
  }

  private static Diagnostic finding(Node model, String what, boolean removed) {
    String message = model.name() + " is a version with an enforced contract, and " + what;
    String help =
        removed
            ? "give it a deprecation_date, and remove it after that day"
            : "make the change in a new version of the model";
    return Diagnostic.at(
            model.location(),
            Code.BROKEN_REFERENCE,
            Code.BROKEN_CONTRACT,
            Severity.ERROR,
            message,
            help)
        .in(model.name(), null, List.of())
        .brought(List.of(model.name()), Digest.of(message), List.of());
  }
}

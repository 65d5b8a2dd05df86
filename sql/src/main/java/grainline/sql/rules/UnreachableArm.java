package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Severity;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * An earlier arm of a CASE takes every row that a later one asks for, and gives another result.
 *
 * <pre>case when total > 100 then 'large' when total > 1000 then 'huge' end</pre>
 *
 * Put the narrower arm first, or correct its condition.
 */
final class UnreachableArm {
  /**
   * In a longer CASE only arms with the same condition are found, since each pair costs a proof.
   */
  private static final int MAX_PROVED = 24;

  private UnreachableArm() {}

  static void check(Inspection in, List<Diagnostic> found) {
    in.eachCall(
        (site, call) -> {
          if (call.is("case") && call.arguments().size() > 3) {
            first(in, site, call.arguments()).ifPresent(found::add);
          }
        });
  }

  private static Optional<Diagnostic> first(
      Inspection in, Inspection.Site site, List<Scalar> parts) {
    boolean proves = parts.size() / 2 <= MAX_PROVED;
    Map<Scalar, Integer> seen = new HashMap<>();
    for (int later = 0; later + 1 < parts.size(); later += 2) {
      Scalar test = parts.get(later);
      if (Scalars.columns(test).isEmpty()) {
        continue;
      }
      int earlier = Objects.requireNonNullElse(seen.putIfAbsent(test, later), -1);
      for (int i = 0; proves && earlier < 0 && i < later; i += 2) {
        earlier = covers(in, parts.get(i), test) ? i : -1;
      }
      if (earlier >= 0
          && !parts.get(earlier + 1).equals(parts.get(later + 1))
          && !in.simplifier.isVolatile(test)
          && !in.simplifier.isNeverTrue(test)) {
        return Optional.of(of(in, site, parts.get(earlier), test, parts.get(later + 1)));
      }
    }
    return Optional.empty();
  }

  private static boolean covers(Inspection in, Scalar earlier, Scalar later) {
    // One equality covers another only by being the same, and that is looked up.
    return !(Predicates.is(earlier, "=") && Predicates.is(later, "="))
        && Predicates.reads(earlier, Scalars.columns(later))
        && (coversPattern(earlier, later) || in.simplifier.implies(later, earlier));
  }

  /** Whatever is like {@code '%pro max%'} is like {@code '%pro%'}. */
  private static boolean coversPattern(Scalar earlier, Scalar later) {
    return earlier instanceof Scalar.Apply wide
        && later instanceof Scalar.Apply narrow
        && (wide.is("like") || wide.is("ilike"))
        && narrow.is(wide.name())
        && wide.arguments().size() == 2
        && wide.argument(0).equals(narrow.argument(0))
        && wide.argument(1) instanceof Scalar.Constant part
        && narrow.argument(1) instanceof Scalar.Constant whole
        && part.value().matches("%[^%\\\\]+%")
        && whole.value().contains(part.value().replace("%", ""));
  }

  private static Diagnostic of(
      Inspection in, Inspection.Site site, Scalar earlier, Scalar later, Scalar result) {
    return Diagnostic.finding(
        Code.UNREACHABLE_ARM,
        Code.UNREACHABLE_ARM,
        Severity.WARNING,
        "the arm `when " + in.brief(later) + " then " + in.brief(result) + "` is never taken",
        site.place(later),
        "an earlier arm takes all of these rows",
        List.of(
            new Diagnostic.Place(
                site.place(earlier), "`when " + in.brief(earlier) + "` comes first")),
        "put the narrower arm first, or correct its condition");
  }
}

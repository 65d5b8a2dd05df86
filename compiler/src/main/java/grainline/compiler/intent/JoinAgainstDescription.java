package grainline.compiler.intent;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Intent;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.core.Strength;
import grainline.sql.grain.Ground;
import grainline.sql.grain.Multiplier;
import grainline.sql.schema.Risk;
import java.util.List;
import java.util.Optional;

/**
 * A join is built to repeat rows in a model whose description says that it has each only once, and
 * which declares no key.
 *
 * <pre>
 * description: One row per member.
 * select m.member_id, f.fee from members m left join fees_by_branch f using (member_id)
 * </pre>
 *
 * Reduce the right side to one row for each match, or correct the description.
 */
final class JoinAgainstDescription {
  private JoinAgainstDescription() {}

  static Optional<Diagnostic> check(JoinCase found, List<String> described, List<String> outputs) {
    Multiplier join = found.join();
    if (described.isEmpty()
        || !found.keys().isEmpty()
        || !join.repeats(described, outputs)
        || join.cause().risk() != Risk.BY_DESIGN
        || !(join.cause().ground() == Ground.STRUCTURE
            || join.cause().ground() == Ground.STATED_KEY)
        || join.form() == Multiplier.Form.OTHER) {
      return Optional.empty();
    }
    String key = Phrases.and(described);
    return Optional.of(
        found.finding(
            Code.JOIN_BREAKS_KEY,
            Severity.WARNING,
            "the key " + key + " can repeat, once for each " + join.cause().each(),
            List.of(
                new Intent(
                    Intent.Source.WORDS,
                    Strength.ASSUMED,
                    "its description says that it has one row per " + key,
                    "",
                    0,
                    join.span())),
            "reduce " + join.label() + " to one row for each match, or correct the description"));
  }
}

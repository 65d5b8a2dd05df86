package grainline.compiler.intent;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Intent;
import grainline.core.Severity;
import grainline.sql.grain.Multiplier;
import java.util.List;
import java.util.stream.Stream;

/**
 * A join that can repeat rows, with the evidence about it.
 *
 * @param keys the declared keys that the copies would break
 * @param peers how other models join the same table on the same columns
 */
record JoinCase(Multiplier join, List<DeclaredKey> keys, List<Intents.Peer> peers) {
  /** A key that every build checks would have shown the copies. */
  boolean isSettled() {
    return keys.stream().anyMatch(DeclaredKey::isChecked);
  }

  /** A key is declared, and no test would tell anyone if it broke. */
  boolean isUnguarded() {
    return !keys.isEmpty() && keys.stream().noneMatch(key -> key.isChecked() || key.isWatched());
  }

  /**
   * A finding at the join, with the declared key as further evidence, and the query that settles
   * it.
   */
  Diagnostic finding(
      Code code, Severity severity, String message, List<Intent> evidence, String fix) {
    String test = join.cause().test();
    return Diagnostic.finding(
            Code.FAN_OUT,
            code,
            severity,
            message,
            join.span(),
            join.counted() ? "a count includes the repeated rows" : "can match several rows",
            join.cause().detail().isEmpty()
                ? List.of()
                : List.of(new Diagnostic.Place(join.span(), join.cause().detail())),
            test.isEmpty() ? fix : fix + ". This gives no rows if the join is safe: " + test)
        .against(
            Stream.concat(evidence.stream(), keys.stream().limit(1).map(DeclaredKey::intent))
                .toList());
  }
}

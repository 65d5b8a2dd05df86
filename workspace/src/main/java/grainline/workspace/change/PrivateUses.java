package grainline.workspace.change;

import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.sources.dbt.PrivateValues;
import grainline.sql.parse.ScriptReader;
import grainline.sql.text.Dialect;
import grainline.sql.text.Placeholder;
import grainline.workspace.warehouse.Trial;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * The places where SQL that is measured may be given private values: those where the base has them.
 * An edit that puts one elsewhere, as into a sum, would have it printed.
 */
public final class PrivateUses {
  public static final PrivateUses NONE = new PrivateUses();

  /** With a symbol's own token, these tell its place, as in {@code day > 'symbol'}. */
  private static final int TOKENS_BEFORE = 2;

  private final Set<List<String>> allowed = new HashSet<>();

  private PrivateUses() {}

  public static PrivateUses of(RevisionView base) {
    PrivateUses uses = new PrivateUses();
    for (Compiled relation : base.revision().relations().values()) {
      relation
          .rendering()
          .queries()
          .forEach(query -> uses.allowed.addAll(in(query.sql(), relation.definition().dialect())));
    }
    return uses;
  }

  /** A model's SQL with its values. Throws {@link Trial.Failure} if it may not have them. */
  String fill(Compiled model, String sql) {
    Set<List<String>> uses = in(sql, model.definition().dialect());
    if (uses.isEmpty()) {
      return sql;
    }
    String name = model.definition().node().name();
    if (!allowed.containsAll(uses)) {
      throw new Trial.Failure(
          name
              + (this == NONE ? " holds a private value." : " uses a private value in a new way.")
              + " List the variable under `public` in grainline.yml.");
    }
    return new PrivateValues(model.definition())
        .fill(sql)
        .orElseThrow(
            () ->
                new Trial.Failure(
                    name + " holds a secret, or a private value that an edit is not told."));
  }

  private static Set<List<String>> in(String sql, Dialect dialect) {
    Set<List<String>> uses = new HashSet<>();
    if (sql.contains(Placeholder.PRIVATE)) {
      List<String> tokens =
          ScriptReader.tokens(sql, dialect).stream().filter(token -> !token.equals(":")).toList();
      for (int at = 0; at < tokens.size(); at++) {
        if (tokens.get(at).toLowerCase(Locale.ROOT).contains(Placeholder.PRIVATE)) {
          uses.add(tokens.subList(Math.max(0, at - TOKENS_BEFORE), at + 1));
        }
      }
    }
    return uses;
  }
}

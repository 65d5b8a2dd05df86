package grainline.warehouse.query;

import grainline.core.Resources;
import grainline.warehouse.connect.Engine;
import grainline.warehouse.connect.Session;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The functions that a query may call.
 *
 * @param allowed names in lower case
 * @param forbidden names that the engine knows and that are not allowed
 */
public record AllowedFunctions(Set<String> allowed, Set<String> forbidden) {
  // Each gives a name, whether every function of that name is the engine's own and has no effect,
  // and whether one of them is a user's that may read tables or have effects.
  private static final String DUCKDB =
      """
      select lower(function_name),
          bool_and(internal and function_type in ('scalar', 'aggregate', 'macro', 'window')
              and not coalesce(has_side_effects, false)
              and not regexp_matches(coalesce(macro_definition, ''), 'duckdb_|current_|pragma|sleep')
              and not regexp_matches(function_name, '^(pg_|get(env|variable|_block)|current_setting)|serialize|execute'))::int,
          bool_or(not internal)::int
      from duckdb_functions()
      group by 1""";
  private static final String POSTGRES =
      """
      select lower(proname),
          bool_and(pronamespace = 'pg_catalog'::regnamespace and provolatile = 'i' and proname !~ '^pg_')::int,
          bool_or(pronamespace != 'pg_catalog'::regnamespace
              and (provolatile != 'i' or prolang not in (select oid from pg_language where lanname in ('c', 'internal')))
              and not exists (select from pg_depend where objid = p.oid and deptype = 'e' and provolatile = 'i'))::int
      from pg_proc as p
      group by 1""";

  /**
   * The common pure functions, those that the engine says are pure, and those that a person vouches
   * for.
   */
  public static AllowedFunctions of(Session session, Collection<String> vouched) {
    Set<String> allowed = new HashSet<>(common());
    Set<String> forbidden = new HashSet<>();
    if (session.engine() == Engine.DUCKDB || session.engine() == Engine.POSTGRES) {
      String sql = session.engine() == Engine.DUCKDB ? DUCKDB : POSTGRES;
      for (List<String> row : session.query(sql, Duration.ofMinutes(1), 0, Session::texts)) {
        if (row.get(2).equals("1")) {
          allowed.remove(row.get(0));
        } else if (row.get(1).equals("1")) {
          allowed.add(row.get(0));
        }
        forbidden.add(row.get(0));
      }
    }
    vouched.forEach(name -> allowed.add(name.toLowerCase(Locale.ROOT)));
    forbidden.removeAll(allowed);
    return new AllowedFunctions(allowed, forbidden);
  }

  static List<String> common() {
    String text = Resources.text(AllowedFunctions.class, "functions.txt");
    return Pattern.compile("\\s+").splitAsStream(text.replaceAll("#.*", "").strip()).toList();
  }
}

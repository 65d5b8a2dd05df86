package grainline.warehouse.history;

import java.util.Set;

/** The words in which engines and schedulers say what went wrong. */
final class ErrorWords {
  private static final Set<String> WORDS =
      Set.of(
          """
          a abort aborted access account action add after again against aggregate aggregated
          airflow alias all allowed already also alter ambiguous an and another any are argument
          arguments array as assertion at attempt attribute authentication authorized available
          back bad be because been before between bigint bigquery billing binary binder block bool
          boolean both bound bounds broken bucket budget build busy but by bytes call called can
          can't cancel canceled canceling cancelled cannot capacity cast catalog change character
          check class clause client close closed code column columns command commit compilation
          compile compiled complete compute concurrent condition configuration configured conflict
          conflicting connect connection constraint contain contains context contract conversion
          convert copy corrupt could couldn't create credentials csv current cursor cycle dag data
          database databricks dataset date datetime dbt deadline deadlock decimal decode default
          defined definition delete denied dependency dependent depends detail detected did didn't
          different directory disk divide division dml do does doesn't double down driver drop
          duckdb due duplicate during empty encoding encountered end enforced enough enum error
          exceed exceeded exception execute executing execution executor exist exists exit exited
          expected expired expression external extra fail failed failing failure fatal field file
          find float float64 for forbidden foreign format found freshness from full function
          gateway got grant group grouped had has have header heap heartbeat hint host http
          identifier if illegal in incompatible incorrect incremental index input insert instance
          insufficient int int32 int64 integer internal interrupted interval into invalid io is
          isn't it its job join json key killed large last length limit line list literal load
          loading lock locked log login long lost macro malformed many match matched matching
          maximum may memory merge mismatch missing model module more multiple must name named
          near needs neither network new no node nor not null number numeric object occurred of on
          one only open operation operator option or order other out outside over overflow
          parameter parse parser parsing partition password path peer permission permitted pool
          postgres precision present primary privilege privileges process produce project python
          query quota range rate reached read received recognized record redshift reference
          referenced references refused rejected relation remote request required reset resolve
          resolved resource response result retries retry return returned role rolled row run
          running runtime scalar schema seed server service session set should shut signal
          signature single size skipped snapshot snowflake socket some source space spark sql ssl
          stage stale start state statement status stopped storage string struct subquery success
          successful such supported suspended sync syntax system table target task terminated test
          text than that the there this time timed timeout timestamp to token too traceback
          transaction truncated try type unable unauthorized unavailable undefined unexpected
          unexpectedly unique unknown unreachable unrecognized unresolved unsupported unterminated
          up update upstream use used user using valid validation value varchar variable varying
          version view violate violated violates violation wait waiting warehouse warn warning was
          were when where which while with within without worker would write wrong zero zombie
          """
              .strip()
              .split("\\s+", -1));

  private ErrorWords() {}

  /** Whether a word in lower case is one of them, or the plural of one. */
  static boolean has(String word) {
    return WORDS.contains(word) || WORDS.contains(word.replaceFirst("s$", ""));
  }
}

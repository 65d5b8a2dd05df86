package grainline.workspace.lookup;

import grainline.core.Phrases;
import grainline.workspace.index.Index;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The revision that an answer comes from.
 *
 * @param id a hash of the graph's content: the same inputs give the same id
 * @param head what git has checked out below any uncommitted edits, or null outside git
 * @param target the dbt target, or null for production
 * @param stale whether files have changed since, and are still being indexed
 * @param past whether the answer is of the commit {@code head}, with no edits
 * @param documents a hash of the documents, if there are any and the answer draws on them
 * @param guesses what was guessed in order to read the SQL, such as its dialect
 */
public record Stamp(
    String id,
    @Nullable String head,
    @Nullable String target,
    boolean stale,
    boolean past,
    @Nullable String documents,
    List<String> guesses) {
  private static final int LENGTH = 8;

  public static Stamp of(Index index) {
    return new Stamp(
        index.overview().revision().substring(0, LENGTH),
        Phrases.orNull(index.head()),
        Phrases.orNull(index.overview().target()),
        index.isStale(),
        index.isPast(),
        null,
        index.overview().guesses());
  }

  public Stamp withDocuments(String hash) {
    return new Stamp(id, head, target, stale, past, hash.substring(0, LENGTH), guesses);
  }
}

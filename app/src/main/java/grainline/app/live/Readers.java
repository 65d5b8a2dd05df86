package grainline.app.live;

import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.library.DocumentSession;
import grainline.workspace.lookup.Stamp;
import grainline.workspace.symbols.Codebase;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Open readers of one revision. Each holds a transaction, so no later write shows through. */
final class Readers {
  private final Deque<Index> free = new ArrayDeque<>();
  private final Stamp stamp;
  private boolean retired;

  private Readers(Index first) {
    free.add(first);
    stamp = Stamp.of(first);
  }

  /** Takes over an index and opens more beside it. Fails if the store moves on meanwhile. */
  static Optional<Readers> around(Index first, int count, Context context) {
    Readers readers = new Readers(first);
    boolean whole = false;
    try {
      while (readers.free.size() < count) {
        Optional<Index> more = context.indexed().openBeside(first);
        if (more.isEmpty()) {
          break;
        }
        readers.free.add(more.get());
      }
      for (Index index : readers.free) {
        DocumentSession.store(context).holdIn(index.graph().neighbours());
        Codebase.holdIn(context, index);
      }
      whole = readers.free.size() == count;
      return whole ? Optional.of(readers) : Optional.empty();
    } finally {
      if (!whole) {
        readers.retire();
      }
    }
  }

  Stamp stamp() {
    return stamp;
  }

  /** The reader that was used last, whose pages are warm; or null once these are retired. */
  synchronized @Nullable Index take() {
    return free.pollFirst();
  }

  synchronized void giveBack(Index index) {
    if (retired) {
      index.close();
    } else {
      free.addFirst(index);
    }
  }

  /** Closes each reader as soon as its question is answered. */
  synchronized void retire() {
    retired = true;
    free.forEach(Index::close);
    free.clear();
  }
}

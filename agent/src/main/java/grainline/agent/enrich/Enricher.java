package grainline.agent.enrich;

import grainline.agent.model.Model;
import grainline.agent.model.ModelException;
import grainline.compiler.Progress;
import grainline.core.UsageException;
import grainline.workspace.generated.Blank;
import grainline.workspace.generated.Generated;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Asks about each blank, a few at a time, and keeps each answer as soon as it comes. */
final class Enricher {
  /** So many bad replies in a row say that the model cannot follow the form. */
  private static final int PATIENCE = 10;

  private final Model model;
  private final Generated store;
  private final Progress progress;
  private final List<Blank> done = new ArrayList<>();
  private int malformed;
  private int inARow;
  private @Nullable ModelException failure;

  private record Answered(Blank blank, Optional<String> text) {}

  /** {@code stopped} is why not all were asked. */
  record Outcome(int done, int malformed, @Nullable String stopped) {}

  Enricher(Model model, Generated store, Progress progress) {
    this.model = model;
    this.store = store;
    this.progress = progress;
  }

  Outcome run(List<Blank> blanks, int threads, String step) {
    Iterator<Blank> left = blanks.iterator();
    ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor();
    CompletionService<Answered> calls = new ExecutorCompletionService<>(pool);
    try {
      for (int running = 0; ; running--) {
        progress.report(step, done.size() + malformed, blanks.size());

        while (left.hasNext() && running < threads && failure == null && inARow < PATIENCE) {
          Blank blank = left.next();
          calls.submit(() -> ask(blank));
          running++;
        }
        if (running == 0) {
          break;
        }
        keep(calls.take());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return new Outcome(done.size(), malformed, "It was interrupted.");
    } finally {
      pool.shutdownNow();
    }
    if (failure != null && done.isEmpty()) {
      throw new UsageException(failure.reason());
    }
    return new Outcome(
        done.size(),
        malformed,
        failure != null
            ? failure.reason()
            : left.hasNext()
                ? PATIENCE + " replies in a row were not of the form asked for. Try a larger model."
                : null);
  }

  private Answered ask(Blank blank) {
    Inquiry inquiry = new Inquiry(blank);
    return new Answered(blank, inquiry.read(model.chat(inquiry.prompt())));
  }

  private void keep(Future<Answered> call) throws InterruptedException {
    try {
      Answered answered = call.get();
      if (answered.text().isPresent()) {
        store.keep(answered.blank(), answered.text().get(), model.settings().name());
        done.add(answered.blank());
        inARow = 0;
      } else {
        malformed++;
        inARow++;
      }
    } catch (ExecutionException e) {
      if (!(e.getCause() instanceof ModelException failed)) {
        throw new IllegalStateException(e);
      }
      failure = failure == null ? failed : failure;
    }
  }
}

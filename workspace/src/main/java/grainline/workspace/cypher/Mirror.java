package grainline.workspace.cypher;

import grainline.core.UsageException;
import grainline.io.file.AtomicFiles;
import grainline.io.process.Subprocess;
import grainline.workspace.Context;
import grainline.workspace.library.DocumentSession;
import grainline.workspace.projection.Projection;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The copy of one revision that Cypher runs on, and the worker that has it open. */
public final class Mirror {
  private static final Duration LEFT_BEHIND = Duration.ofHours(1);

  /** A server's next query finds the worker still warm. It ends with this process. */
  private static @Nullable Mirror open;

  private final Path folder;
  private final Process worker;
  private final ObjectOutputStream out;
  private final ObjectInputStream in;
  private final List<String> types;

  /** An answer, and the labels and relationship types that there are. */
  public record Reply(Worker.Answer answer, List<String> types) {}

  private Mirror(Path folder) throws IOException, ClassNotFoundException {
    this.folder = folder;
    worker = start("query", folder);
    out = new ObjectOutputStream(new BufferedOutputStream(worker.getOutputStream()));
    out.flush();
    in = new ObjectInputStream(new BufferedInputStream(worker.getInputStream()));
    types = List.of((String[]) in.readObject());
  }

  public static synchronized Reply ask(
      Worker.Question question, Duration time, DocumentSession session, Context context) {
    Path folder =
        context
            .indexed()
            .createStateFolder()
            .resolve("cache/cypher")
            .resolve(Projection.version(session));
    Mirror mirror = open;
    if (mirror == null || !mirror.folder.equals(folder) || !mirror.worker.isAlive()) {
      if (mirror != null) {
        mirror.worker.destroyForcibly();
      }
      mirror = connect(folder, session, context, Files.exists(folder));
      open = mirror;
    }
    return new Reply(mirror.ask(question, time), mirror.types);
  }

  /** {@code old} says that the copy was there before, so that a failure may be damage to it. */
  private static Mirror connect(
      Path folder, DocumentSession session, Context context, boolean old) {
    try {
      if (!old) {
        build(folder, session, context);
      }
      return new Mirror(folder);
    } catch (IOException | UncheckedIOException | ClassNotFoundException e) {
      delete(folder);
      if (old) {
        return connect(folder, session, context, false);
      }
      throw new UsageException(
          "The Cypher engine did not start ("
              + e
              + ").\nCheck the free memory, and the space in "
              + folder.getParent()
              + ".");
    }
  }

  private Worker.Answer ask(Worker.Question question, Duration time) {
    FutureTask<Object> reply =
        new FutureTask<>(
            () -> {
              out.writeObject(question);
              out.flush();
              return in.readObject();
            });
    Thread.ofPlatform().daemon().start(reply);
    String failure;
    try {
      return (Worker.Answer) reply.get(time.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      failure =
          "It was stopped after "
              + time.toSeconds()
              + " s. Bound its paths, as in [*1..4], or raise --timeout.";
    } catch (ExecutionException e) {
      failure =
          "It needed more than the 1 GB of memory that a query gets. Match less, or aggregate.";
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      failure = "It was interrupted.";
    }
    worker.destroyForcibly().onExit().join();
    return new Worker.Answer(List.of(), List.of(), "", failure);
  }

  private static void build(Path folder, DocumentSession session, Context context)
      throws IOException {
    context.progress().report("Copying the graph for Cypher", 0, 0);
    Path parent = Files.createDirectories(Objects.requireNonNull(folder.getParent()));
    try (Stream<Path> others = Files.list(parent)) {
      others
          .filter(other -> !other.equals(folder))
          .filter(
              other ->
                  !other.getFileName().toString().startsWith("draft")
                      || System.currentTimeMillis() - other.toFile().lastModified()
                          > LEFT_BEHIND.toMillis())
          .forEach(Mirror::delete);
    }
    Path draft = Files.createTempDirectory(parent, "draft");
    Process loader = start("load", draft);
    try {
      try (ObjectOutputStream items =
          new ObjectOutputStream(new BufferedOutputStream(loader.getOutputStream()))) {
        int[] sent = {0};
        Consumer<Worker.Item> send = item -> send(item, ++sent[0] % 1000 == 0, items);
        Projection.walk(
            session,
            context,
            vertex ->
                send.accept(
                    new Worker.Item(vertex.label(), vertex.id(), null, vertex.properties())),
            edge ->
                send.accept(
                    new Worker.Item(edge.type(), edge.from(), edge.to(), edge.properties())));
        send.accept(new Worker.Item("", "", null, Map.of()));
      }
      if (loader.onExit().join().exitValue() != 0) {
        throw new IOException("it could not copy the graph");
      }
      // Another process may have made the same copy meanwhile.
      if (!Files.exists(folder)) {
        AtomicFiles.publish(draft, folder);
      }
    } finally {
      loader.destroyForcibly();
      delete(draft);
    }
  }

  private static void send(Worker.Item item, boolean forget, ObjectOutputStream items) {
    try {
      items.writeObject(item);
      if (forget) {
        items.reset();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Process start(String task, Path folder) throws IOException {
    String classPath =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(System.getProperty("java.class.path"))
            .map(entry -> new File(entry).getAbsolutePath())
            .collect(Collectors.joining(File.pathSeparator));
    return new Subprocess(
            folder,
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                classPath,
                task.equals("load") ? "-Xmx2g" : "-Xmx1g",
                "-Xss16m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:+DisplayVMOutputToStderr",
                "-Xlog:disable",
                "grainline.workspace.cypher.Worker",
                task,
                "graph"))
        .start();
  }

  /** What cannot be deleted now is tried again when the next copy is made. */
  private static void delete(Path path) {
    File[] children = Files.isSymbolicLink(path) ? null : path.toFile().listFiles();
    if (children != null) {
      Arrays.stream(children).forEach(child -> delete(child.toPath()));
    }
    path.toFile().delete();
  }
}

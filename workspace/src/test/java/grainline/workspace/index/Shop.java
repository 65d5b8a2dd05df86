package grainline.workspace.index;

import grainline.compiler.Progress;
import grainline.workspace.Context;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A dbt project on disk with one source, {@code raw}. */
record Shop(Path root, Context context) {
  private static final AtomicLong CLOCK = new AtomicLong();

  Shop(Path root) {
    this(root, new Context(root, name -> null, Progress.SILENT));
    write("dbt_project.yml", "name: shop\nprofile: shop\n");
    write(
        "profiles.yml",
        "shop: {target: prod, outputs: {prod: {type: duckdb, path: shop.duckdb, schema: main}}}");
    write(
        "models/sources.yml",
        "sources: [{name: raw, tables: [{name: orders}, {name: customers}]}]");
  }

  /** Writes a file with a time long past, so that it counts as settled. */
  Shop write(String path, String text) {
    try {
      Path file = root.resolve(path);
      Files.createDirectories(file.getParent());
      Files.writeString(file, text);
      Files.setLastModifiedTime(file, FileTime.from(CLOCK.incrementAndGet(), TimeUnit.SECONDS));
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

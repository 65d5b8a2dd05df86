package grainline.app;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.compiler.Progress;
import grainline.io.snapshot.Git;
import grainline.workspace.Context;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A dbt project small enough to index in every test. */
public record Store(Path folder) {
  public static Store in(Path folder) {
    return new Store(folder)
        .write("dbt_project.yml", "name: store\nprofile: store\n")
        .write(
            "profiles.yml",
            "store:\n  target: dev\n  outputs:\n    dev: {type: postgres, password: hunter2}\n")
        .write("seeds/orders.csv", "order_id,total\n1,10\n")
        .write("seeds/items.csv", "item_id,order_id\n1,1\n")
        .write(
            "models/schema.yml",
            """
            seeds:
              - {name: orders, columns: [{name: order_id, tests: [unique, not_null]}]}
              - {name: items, columns: [{name: item_id, tests: [unique, not_null]}]}
            exposures:
              - {name: board, type: dashboard, owner: {name: Finance}, depends_on: ["ref('sales')"]}
            """)
        .write(
            "models/sold.sql",
            "select item_id, total from {{ ref('orders') }} join {{ ref('items') }} using (order_id)")
        .write("models/sales.sql", "select max(total) as most from {{ ref('sold') }}");
  }

  public Store write(String file, String text) {
    try {
      Files.createDirectories(folder.resolve(file).getParent());
      Files.writeString(folder.resolve(file), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return this;
  }

  public Store git(String... arguments) {
    Stream<String> settings =
        Stream.of("user.name=t", "user.email=t@example.org", "commit.gpgsign=false")
            .flatMap(setting -> Stream.of("-c", setting));
    String[] words = Stream.concat(settings, Stream.of(arguments)).toArray(String[]::new);
    assertThat(Git.read(folder, words)).as(String.join(" ", arguments)).isPresent();
    return this;
  }

  public Store commit() {
    return git("init", "--initial-branch=main").git("add", ".").git("commit", "-m", "Edit");
  }

  public Context context() {
    return new Context(folder, name -> null, Progress.SILENT);
  }
}

package grainline.tools;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.core.Code;
import grainline.graph.Node;
import grainline.tools.check.CheckTool;
import grainline.tools.impact.ImpactTool;
import grainline.tools.status.StatusTool;
import grainline.warehouse.history.Run;
import grainline.workspace.impact.Impact;
import grainline.workspace.index.Runs;
import grainline.workspace.lookup.Lookup;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.lib.PersonIdent;

/** A dbt project with orders and customers, for BI tools and pipelines to be laid around. */
public final class Company {
  public final Shop shop;
  private final Path root;

  public Company(Path root) {
    this.root = root;
    shop =
        new Shop(root)
            .write(
                "models/sources.yml",
                """
            sources:
              - name: raw
                tables:
                  - {name: orders, columns: [{name: id, tests: [unique, not_null]}]}
                  - {name: customers, columns: [{name: id, tests: [unique, not_null]}]}
            """)
            .model(
                "orders",
                "select id, customer_id, status, cents / 100 as total, ordered_at from {{ source('raw', 'orders') }}")
            .model("customers", "select id, region from {{ source('raw', 'customers') }}")
            .model(
                "monthly",
                "select customer_id, date_trunc('month', ordered_at) as month, sum(total) as spent from {{ ref('orders') }} group by 1, 2");
  }

  public Company write(String path, String text) {
    shop.write(path, text);
    return this;
  }

  /** Writes JSON in which ` stands for a double quote. */
  public Company json(String path, String text) {
    return write(path, text.replace('`', '"'));
  }

  public Company edit(String path, String old, String now) {
    try {
      String text = Files.readString(root.resolve(path));
      assertThat(text).contains(old);
      return write(path, text.replace(old, now));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Commits all of a folder at a second after the epoch, and gives the commit. */
  public static String commit(Path folder, long second) {
    try (Git git = Git.init().setDirectory(folder.toFile()).setInitialBranch("main").call()) {
      git.add().addFilepattern(".").call();
      PersonIdent who =
          new PersonIdent(
              "Test", "test@example.com", Instant.ofEpochSecond(second), ZoneOffset.UTC);
      return git.commit()
          .setAll(true)
          .setMessage("Work")
          .setAuthor(who)
          .setCommitter(who)
          .setSign(false)
          .call()
          .name();
    } catch (GitAPIException e) {
      throw new IllegalStateException(e);
    }
  }

  public Impact impact(String name) {
    return shop.run(new ImpactTool(), "name", name, "limit", 0);
  }

  /** The names of all that a change certainly reaches. */
  public List<String> reached(String name) {
    return impact(name).affected().stream().map(Impact.Affected::name).toList();
  }

  public Node node(String name) {
    return shop.context().ask(index -> Lookup.node(index, name));
  }

  /** Each problem as its code and message. */
  public List<String> problems() {
    return shop.run(new StatusTool(), "limit", 0).problems().stream()
        .filter(problem -> problem.code() != Code.UNKNOWN_DASHBOARDS)
        .map(problem -> problem.code() + ": " + problem.message())
        .toList();
  }

  public List<Run> runs(String name) {
    return shop.context()
        .ask(index -> Runs.of(shop.context().indexed(), index, Lookup.node(index, name).id()));
  }

  public CheckTool.Result check() {
    return shop.run(new CheckTool(), "limit", 0);
  }
}

package grainline.tools.rename;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.compiler.Compiled;
import grainline.compiler.Progress;
import grainline.compiler.view.RevisionView;
import grainline.core.Address;
import grainline.core.UsageException;
import grainline.diff.Change;
import grainline.diff.Comparison;
import grainline.graph.NodeType;
import grainline.workspace.Context;
import grainline.workspace.edit.Draft;
import grainline.workspace.edit.DryRun;
import grainline.workspace.edit.Manual;
import grainline.workspace.edit.Patch;
import grainline.workspace.edit.rename.Rename;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RenameToolTest {
  @TempDir Path root;

  private void write(String path, byte[] bytes) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.write(root.resolve(path), bytes);
  }

  private void write(String path, String text) throws IOException {
    write(path, text.getBytes(StandardCharsets.UTF_8));
  }

  private void library() throws IOException {
    write("dbt_project.yml", "name: library\n");
    write("models/loans.sql", "select 1 as loan_id, 2 as fee\n");
    write("models/late.sql", "select fee from {{ ref('loans') }}\n");
  }

  private Patch apply(String name, String to) {
    try (Context context = new Context(root, any -> null, Progress.SILENT)) {
      return new RenameTool().run(new RenameTool.Request(name, to, false, true), context);
    }
  }

  /** The quick run takes a seeded sample. The rename's own verification is not taken on trust. */
  @Test
  void everyColumnOfTheExampleIsRenamedWithNothingBroken() throws IOException {
    Path example = Path.of(System.getProperty("grainline.checkout"), "examples", "tidewell");
    try (Stream<Path> files = Files.walk(example)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String path = example.relativize(file).toString();
        if (!path.matches("(\\.grainline|target|logs|raw)\\b.*|.*\\.duckdb.*")) {
          write(path, Files.readAllBytes(file));
        }
      }
    }
    try (Context context = new Context(root, any -> null, Progress.SILENT)) {
      List<String> faults = DryRun.onWorkingTree(context, this::renameColumns);
      assertThat(faults).isEmpty();
    }
  }

  private List<String> renameColumns(DryRun project) {
    List<Address> columns = new ArrayList<>();
    for (Compiled table : new TreeMap<>(project.base().revision().relations()).values()) {
      if (table.definition().counted() || table.definition().node().type() == NodeType.SEED) {
        table
            .table()
            .columns()
            .forEach(column -> columns.add(new Address(table.id(), column.name())));
      }
    }
    assertThat(columns).hasSizeGreaterThan(100);
    Random random = new Random(1);
    Collections.shuffle(columns, random);
    List<String> faults = new ArrayList<>();
    for (Address column :
        Boolean.getBoolean("grainline.large") ? columns : columns.subList(0, 20)) {
      Draft draft = new Draft(root, project.base().files());
      String name = "new_" + column.column();
      new Rename(column, name, random.nextBoolean()).draft(project, draft);
      RevisionView head = project.after(draft);
      assertThat(head.table(column.node()).columns())
          .as(column.id())
          .extracting("name")
          .contains(name)
          .doesNotContain(column.column());
      draft.manual().stream()
          .filter(
              step -> step.kind() != Manual.Kind.MIGRATION && step.kind() != Manual.Kind.OUTSIDE)
          .forEach(step -> faults.add(column.id() + ": " + step));
      for (Change change : new Comparison(project.base(), head).changes()) {
        boolean listed =
            draft.manual().stream()
                .anyMatch(
                    step ->
                        step.kind() == Manual.Kind.OUTSIDE
                            && step.reason().contains(head.name(change.id())));
        if ((!listed
            && (change.broken() || change.own().rows() || !change.own().changed().isEmpty()))) {
          faults.add(column.id() + " alters " + change.id());
        }
      }
    }
    return faults;
  }

  @Test
  void encodingsAndLineEndsStay() throws IOException {
    library();
    write("models/loans.sql", "\uFEFFselect 1 as loan_id,\r\n  2 as fee -- café\r\n");
    write(
        "models/late.sql",
        "-- Gebühr für später\nselect fee from {{ ref('loans') }}"
            .getBytes(StandardCharsets.ISO_8859_1));
    Patch patch = apply("loans.fee", "charge");
    assertThat(root.resolve("models/loans.sql"))
        .hasBinaryContent(
            "\uFEFFselect 1 as loan_id,\r\n  2 as charge -- café\r\n"
                .getBytes(StandardCharsets.UTF_8));
    assertThat(root.resolve("models/late.sql"))
        .hasBinaryContent(
            "-- Gebühr für später\nselect charge as fee from {{ ref('loans') }}"
                .getBytes(StandardCharsets.ISO_8859_1));
    assertThat(patch.diff()).contains("+  2 as charge -- café\r\n");
    assertThat(patch.edits())
        .contains(
            new Patch.Edit("models/loans.sql", 2, "  2 as fee -- café", "  2 as charge -- café"));
  }

  @Test
  void aFileThatChangedSinceItWasReadStopsAllWrites() throws IOException {
    library();
    try (Context context = new Context(root, any -> null, Progress.SILENT)) {
      Draft draft =
          DryRun.onWorkingTree(
              context,
              project -> {
                Draft made = new Draft(root, project.base().files());
                new Rename(new Address("model:library.loans", "fee"), "charge", false)
                    .draft(project, made);
                return made;
              });
      write("models/loans.sql", "select 3 as fee\n");
      assertThatThrownBy(() -> draft.finish("", true))
          .isInstanceOf(UsageException.class)
          .hasMessageContaining("loans.sql has changed");
    }
    assertThat(root.resolve("models/late.sql")).hasContent("select fee from {{ ref('loans') }}\n");
    assertThat(root.resolve("models").toFile().list())
        .containsExactlyInAnyOrder("late.sql", "loans.sql");
  }

  @Test
  void anInstalledPackageIsListedAndNeverWritten() throws IOException {
    library();
    String reader = "select fee from {{ ref('loans') }}\n";
    write("packages.yml", "packages: [{package: acme/audit, version: 1.0.0}]");
    write("dbt_packages/audit/dbt_project.yml", "name: audit\n");
    write("dbt_packages/audit/models/audited.sql", reader);
    assertThat(apply("loans.fee", "charge").manual())
        .extracting(Manual::file)
        .containsExactly("dbt_packages/audit/models/audited.sql");
    assertThat(root.resolve("dbt_packages/audit/models/audited.sql")).hasContent(reader);
    assertThatThrownBy(() -> apply("audited", "seen")).hasMessageContaining("installed package");
  }

  @Test
  void aLinkOutOfTheWorkspaceIsNotFollowedAndPermissionsStay(@TempDir Path outside)
      throws IOException {
    library();
    String reader = "select fee from {{ ref('loans') }}\n";
    Files.createSymbolicLink(
        root.resolve("models/linked.sql"),
        Files.writeString(outside.resolve("linked.sql"), reader));
    Files.setPosixFilePermissions(
        root.resolve("models/late.sql"), PosixFilePermissions.fromString("rw-r-----"));
    assertThat(apply("loans.fee", "charge").applied()).isTrue();
    assertThat(outside.resolve("linked.sql")).hasContent(reader);
    assertThat(Files.getPosixFilePermissions(root.resolve("models/late.sql")))
        .isEqualTo(PosixFilePermissions.fromString("rw-r-----"));
  }
}

package grainline.agent.eval.suite;

import grainline.io.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes a suite as YAML. Each text is a JSON string, which YAML reads as it is. */
public final class SuiteWriter {
  private final StringBuilder out = new StringBuilder();

  private SuiteWriter() {}

  /** Never replaces a file. */
  public static void write(Suite suite, String comment, boolean dated) {
    SuiteWriter writer = new SuiteWriter();
    comment.lines().forEach(line -> writer.out.append("# ").append(line).append('\n'));
    writer.field("", "project", suite.project());
    writer.field("", "warehouse", suite.warehouse());
    writer.field("", "today", dated ? suite.today().toString() : "");
    writer.out.append(suite.questions().isEmpty() ? "" : "questions:\n");
    suite.questions().forEach(writer::golden);
    writer.out.append(suite.tasks().isEmpty() ? "" : "tasks:\n");
    suite.tasks().forEach(writer::task);
    try {
      Files.createDirectories(Objects.requireNonNull(suite.file().toAbsolutePath().getParent()));
      Files.writeString(suite.file(), writer.out, StandardOpenOption.CREATE_NEW);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void field(String start, String name, Object value) {
    if (!value.equals("") && !value.equals(List.of()) && !value.equals(false)) {
      out.append(start)
          .append(name)
          .append(": ")
          .append(Json.write(value).replace("\",\"", "\", \""))
          .append('\n');
    }
  }

  private void golden(Golden golden) {
    field("  - ", "id", golden.id());
    field("    ", "question", golden.question());
    field("    ", "sql", golden.sql());
    field("    ", "ranked", golden.ranked());
    field("    ", "decline", golden.sql().isEmpty());
  }

  private void task(Task task) {
    field("  - ", "id", task.id());
    field("    ", "kind", Json.label(task.kind()));
    field("    ", "prompt", task.prompt());
    field("    ", "commit", task.commit());
    out.append(task.inject().isEmpty() ? "" : "    inject:\n");
    for (Task.Edit edit : task.inject()) {
      field("      - ", "file", edit.file());
      field("        ", "old", edit.old());
      field("        ", "new", edit.now());
    }
    field("    ", "names", task.names());
    field("    ", "allowed", task.allowed());
    field("    ", "edit", task.edit());
    if (task.lookup() != null) {
      field("    ", "lookup", Map.of(Json.label(task.lookup().way()), task.lookup().subject()));
    }
  }
}

package grainline.diff;

import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.sources.Script;
import grainline.sql.parse.ScriptStatement;
import grainline.sql.text.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** For each table of one revision, the statements beside its query that can decide its rows. */
final class ScriptIndex {
  private final RevisionView side;
  private final Map<String, List<Script>> byTable = new HashMap<>();
  private final Map<String, Set<String>> reads = new HashMap<>();
  private final Map<String, List<Script>> routines = new TreeMap<>();

  /** Statements that reach no table of the workspace. */
  private final List<Script> loose = new ArrayList<>();

  /** {@code projects} gives the statements of each project's run hooks and functions. */
  ScriptIndex(RevisionView side, Map<String, List<Script>> projects) {
    this.side = side;
    projects.forEach((project, scripts) -> scripts.forEach(script -> add(script, project)));
    for (Compiled table : side.revision().relations().values()) {
      table.metadata().scripts().forEach(script -> add(script, table.id()));
      table.definition().build().scripts().forEach(script -> add(script, table.id()));
    }
    attachHelpers();
  }

  List<Script> of(String id) {
    return byTable.getOrDefault(id, List.of());
  }

  /** The ids of the other tables that those statements read. */
  Set<String> reads(String id) {
    return reads.getOrDefault(id, Set.of());
  }

  /** The statements that define each function or procedure, by its bare name. */
  Map<String, List<Script>> routines() {
    return routines;
  }

  List<Script> loose() {
    return loose;
  }

  private void add(Script script, String owner) {
    ScriptStatement statement = script.statement();
    Compiled table = side.relation(owner);
    TableName target = statement.target();
    switch (statement.action()) {
      case NONE -> {}
      case READ -> attach(script, owner, true);
      case DEFINE ->
          routines
              .computeIfAbsent(Objects.requireNonNull(target).table(), name -> new ArrayList<>())
              .add(script);
      case WRITE, DELETE -> {
        List<String> written = side.named(Objects.requireNonNull(target));
        // While dbt parses, `this` does not have the model's own schema yet.
        if (table != null
            && table.definition().relation().table().equals(target.table())
            && (written.isEmpty() || written.contains(owner))) {
          written = List.of(owner);
        }
        written.forEach(id -> attach(script, id, true));
        if (written.isEmpty()) {
          loose.add(script);
        }
      }
      case UNKNOWN -> {
        Set<String> reached =
            new LinkedHashSet<>(table != null ? List.of(owner) : side.built(owner));
        statement.names().forEach(name -> reached.addAll(side.named(name)));
        reached.forEach(id -> attach(script, id, id.equals(owner)));
      }
    }
  }

  private void attach(Script script, String id, boolean withReads) {
    byTable.computeIfAbsent(id, key -> new ArrayList<>()).add(script);
    Set<String> read = reads.computeIfAbsent(id, key -> new TreeSet<>());
    if (withReads) {
      script.statement().names().forEach(name -> read.addAll(side.named(name)));
      // A header is rendered while dbt parses, when a ref has only its name.
      side.parents(id).stream()
          .filter(
              parent ->
                  script.phase() == Script.Phase.HEADER
                      && script.statement().words().contains(side.name(parent)))
          .forEach(read::add);
      read.remove(id);
    }
  }

  /** A scratch table that only other statements read belongs to the tables that those write. */
  private void attachHelpers() {
    Set<Script> helpers = new HashSet<>();
    for (String id : loose.isEmpty() ? List.<String>of() : List.copyOf(byTable.keySet())) {
      List<Script> scripts = of(id);
      for (int i = 0; i < scripts.size(); i++) {
        List<TableName> names = scripts.get(i).statement().names();
        for (Script helper : loose) {
          if (names.stream().anyMatch(helper.statement()::writes) && !scripts.contains(helper)) {
            attach(helper, id, true);
            helpers.add(helper);
          }
        }
      }
    }
    loose.removeAll(helpers);
  }
}

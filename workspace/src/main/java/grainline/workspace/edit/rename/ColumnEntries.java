package grainline.workspace.edit.rename;

import grainline.core.Replacement;
import grainline.io.yaml.YamlSyntax;
import grainline.sql.edit.NameChange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Renames the entries under {@code columns}. Where tables share one through an anchor, those that
 * need the other name merge it in and give their own.
 */
final class ColumnEntries {
  private record Entry(YamlSyntax list, YamlSyntax item, boolean renamed) {
    /** Whether the name is written in the entry itself. */
    boolean owns() {
      return !item.isAlias()
          && item.own("name").filter(pair -> !pair.value().isAlias()).isPresent();
    }
  }

  private final YamlEdits yaml;
  private final NameChange change;
  private final Map<YamlSyntax, List<Entry>> byName = new LinkedHashMap<>();

  ColumnEntries(YamlEdits yaml, NameChange change) {
    this.yaml = yaml;
    this.change = change;
  }

  /** Takes the columns of each table in the file, whether it is renamed there or not. */
  void add(YamlSyntax columns, boolean renamed) {
    for (YamlSyntax item : columns.items()) {
      YamlSyntax name = item.get("name").target();
      if (change.isOld(name.text().replaceAll("^[\"`]|[\"`]$", ""))) {
        byName
            .computeIfAbsent(name, key -> new ArrayList<>())
            .add(new Entry(columns, item, renamed));
      }
    }
  }

  void finish() {
    byName.forEach(this::rename);
  }

  private void rename(YamlSyntax name, List<Entry> entries) {
    for (Entry entry : entries) {
      if (entry.renamed
          && entries.stream().anyMatch(other -> other.item.equals(entry.item) && !other.renamed)) {
        yaml.leave(
            entry.item,
            "an anchor shares this list of columns with a table that keeps the name "
                + change.from());
        return;
      }
    }
    boolean inPlace =
        entries.stream().allMatch(Entry::renamed)
            || entries.stream().anyMatch(entry -> entry.renamed && entry.owns());
    String old = name.span().of(yaml.text);
    Replacement edit = change.at(change.wordsIn(old).getFirst(), old);
    if (inPlace) {
      yaml.make(new Replacement(edit.span().moved(name.span().start()), edit.text()));
    }
    for (Entry entry : entries) {
      if (entry.renamed != inPlace) {
        yaml.make(override(entry, entry.renamed ? Replacement.apply(old, List.of(edit)) : old));
      }
    }
  }

  private Replacement override(Entry entry, String name) {
    if (entry.item.isAlias()) {
      return yaml.insertions.merging(entry.list, entry.item, "name: " + name);
    }
    return entry
        .item
        .own("name")
        .map(pair -> new Replacement(pair.value().span(), name))
        .orElseGet(() -> yaml.insertions.entry(entry.item, "<<", "name: " + name));
  }
}

package grainline.sources.bi.lookml;

import grainline.core.Location;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The views, or the explores, of all projects, with their refinements and what they extend. */
final class Declarations {
  private final LookmlFiles files;
  private final List<Entry> declared = new ArrayList<>();
  private final Map<String, List<Entry>> byName = new HashMap<>();
  private final Map<String, List<Entry>> refinements = new HashMap<>();
  private final Map<Location, List<String>> missing = new HashMap<>();

  Declarations(LookmlFiles files, String key) {
    this.files = files;
    for (Entry file : files.all()) {
      for (Entry entry : file.all(key)) {
        if (entry.value().startsWith("+")) {
          refinements
              .computeIfAbsent(entry.value().substring(1), name -> new ArrayList<>())
              .add(entry);
        } else {
          declared.add(entry);
          byName.computeIfAbsent(entry.value(), name -> new ArrayList<>()).add(entry);
        }
      }
    }
    // What is refined here and declared in an imported project is known by its refinements alone.
    new TreeMap<>(refinements)
        .forEach(
            (name, entries) -> {
              if (!byName.containsKey(name)) {
                Entry stand = new Entry(key, name, entries.getFirst().at(), List.of());
                declared.add(stand);
                byName.put(name, List.of(stand));
                missing.put(stand.at(), new ArrayList<>(List.of(name)));
              }
            });
  }

  List<Entry> all() {
    return declared;
  }

  List<Entry> named(String name) {
    return byName.getOrDefault(name, List.of());
  }

  Optional<Entry> find(String name, String from) {
    return files.choose(named(name), from);
  }

  /**
   * What a declaration extends or refines that is not in the workspace, once it has been resolved.
   */
  List<String> missing(Entry entry) {
    return missing.getOrDefault(entry.at(), List.of()).stream().distinct().toList();
  }

  /**
   * Each form that a declaration takes: models that include different refinements see different
   * ones.
   */
  List<Entry> forms(Entry entry) {
    Set<Entry> forms = new LinkedHashSet<>();
    if (!refinements.isEmpty()) {
      files.models().stream()
          .map(files::closure)
          .filter(seen -> seen.contains(entry.at().file()))
          .forEach(seen -> forms.add(resolve(entry, List.copyOf(seen), entry, new HashSet<>())));
    }
    if (forms.isEmpty()) {
      List<String> all =
          refinements.isEmpty() ? List.of() : files.all().stream().map(Entry::value).toList();
      forms.add(resolve(entry, all, entry, new HashSet<>()));
    }
    return List.copyOf(forms);
  }

  private Entry resolve(Entry entry, List<String> order, Entry asked, Set<Location> open) {
    Entry own = entry;
    for (Entry refinement :
        refinements.getOrDefault(entry.value(), List.of()).stream()
            .filter(found -> order.contains(found.at().file()))
            .sorted(Comparator.comparingInt(found -> order.indexOf(found.at().file())))
            .toList()) {
      own = own.under(refinement);
    }
    Entry whole = new Entry(entry.key(), entry.value(), entry.at(), List.of());
    open.add(entry.at());
    for (String name : own.items("extends")) {
      Optional<Entry> parent = find(name, entry.at().file());
      if (parent.isEmpty()) {
        missing.computeIfAbsent(asked.at(), at -> new ArrayList<>()).add(name);
      } else if (!open.contains(parent.get().at())) {
        whole =
            whole.under(
                resolve(parent.get(), order, asked, open).without("extension").without("extends"));
      }
    }
    open.remove(entry.at());
    return new Entry(entry.key(), entry.value(), entry.at(), whole.under(own).children());
  }
}

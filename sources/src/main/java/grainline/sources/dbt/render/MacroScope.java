package grainline.sources.dbt.render;

import grainline.io.yaml.Yaml;
import grainline.jinja.library.Members;
import grainline.jinja.syntax.Macro;
import grainline.jinja.value.Arguments;
import grainline.jinja.value.HostObject;
import grainline.jinja.value.Invocable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds macros as dbt does, by name, by package and by dispatch, and notes which are called. */
final class MacroScope {
  /** Real macros that need every column. Over an open table the built-in ones write a star. */
  private static final Set<String> NEED_COLUMNS = Set.of("star", "union_relations");

  private final Pass pass;
  private final Map<Macros.Entry, Integer> called = new LinkedHashMap<>();

  MacroScope(Pass pass) {
    this.pass = pass;
  }

  /** Each macro that was called, and the line that first led to it. */
  Map<Macros.Entry, Integer> called() {
    return called;
  }

  private String root() {
    return pass.project().root().name();
  }

  /** A macro or a package, or null. */
  @Nullable Object global(String name) {
    Object macro = unqualified(name);
    if (macro != null) {
      return macro;
    }
    return pass.macros().isPresent(name) || Macros.isModelled(name)
        ? new PackageObject(this, name)
        : null;
  }

  private @Nullable Object unqualified(String name) {
    Object macro = member(pass.resource().owner().name(), name);
    macro = macro != null ? macro : member(root(), name);
    return macro != null ? macro : member("dbt", name);
  }

  /**
   * A package's macro. A built-in package defines only {@code default__x}, and {@code x} dispatches
   * to it.
   */
  @Nullable Object member(String owner, String name) {
    boolean present = pass.macros().isPresent(owner);
    Macros.Entry entry = present ? pass.lookups().macro(owner, name) : Macros.builtIn(owner, name);
    if (entry == null && name.startsWith("_")) {
      // A built-in macro that stands in for an installed one still needs its helpers.
      entry = Macros.builtIn(owner, name);
    }
    if (entry != null) {
      return new Bound(this, entry);
    }
    if (present || !Macros.isModelled(owner)) {
      return null;
    }
    if (Macros.builtIn(owner, "default__" + name) != null) {
      return new Dispatching(this, owner, name);
    }
    // dbt has its own copy of some of dbt_utils, and all of its cross-database macros before 1.0.
    boolean shared =
        owner.equals("dbt_utils")
            && Macros.builtIn(owner, "default__" + name.replaceFirst(".*__", "")) == null;
    return shared ? member("dbt", name) : null;
  }

  Object dispatch(String name, String namespace) {
    for (String owner : searchOrder(namespace)) {
      for (String prefix : pass.project().target().prefixes()) {
        Object macro =
            owner.isEmpty()
                ? unqualified(prefix + "__" + name)
                : member(owner, prefix + "__" + name);
        if (macro != null) {
          return macro;
        }
      }
    }
    return pass.missingMacro(
        (namespace.isEmpty() ? "" : namespace + ".")
            + pass.project().target().adapter()
            + "__"
            + name);
  }

  private List<String> searchOrder(String namespace) {
    for (Yaml rule : pass.project().root().settings().get("dispatch").items()) {
      if (rule.get("macro_namespace").text().equals(namespace)) {
        return rule.get("search_order").texts();
      }
    }
    // dbt treats a namespace that names no package as none.
    boolean isPackage =
        pass.macros().isPresent(namespace)
            || Macros.isModelled(namespace)
            || pass.project().layout().missing().containsKey(namespace);
    return isPackage ? List.of(root(), namespace) : List.of("");
  }

  private Object call(Macros.Entry entry, Arguments arguments) {
    Macro macro = entry.macro();
    if (!macro.file().isEmpty()) {
      called.putIfAbsent(entry, pass.evaluation().line());
      macro = pass.steered(entry);
    }
    if (entry.owner().equals("dbt_utils")
        && NEED_COLUMNS.contains(entry.name())
        && !pass.isParsing()
        && lacksColumns(entry.name().equals("star"), arguments)) {
      macro =
          Objects.requireNonNull(Macros.builtIn("dbt_utils", "default__" + entry.name())).macro();
    }
    if (entry.owner().startsWith("dbt_")
        && entry.name().equals("default__date_spine")
        && Macros.isModelled(entry.owner())) {
      // The real one runs a query only to size its series.
      macro = Objects.requireNonNull(Macros.builtIn("dbt", entry.name())).macro();
    }
    return pass.evaluation().call(macro, arguments);
  }

  private boolean lacksColumns(boolean star, Arguments arguments) {
    Adapter adapter = new Adapter(pass);
    Object relations = arguments.optional(0, star ? "from" : "relations");
    return adapter.hasUnlistedColumns(relations) || (!star && adapter.hasUntypedColumns(relations));
  }

  private record Bound(MacroScope scope, Macros.Entry entry) implements Invocable {
    @Override
    public Object call(Arguments arguments) {
      return scope.call(entry, arguments);
    }
  }

  private record Dispatching(MacroScope scope, String owner, String name) implements Invocable {
    @Override
    public Object call(Arguments arguments) {
      return Members.call(scope.dispatch(name, owner), arguments);
    }
  }

  private record PackageObject(MacroScope scope, String owner) implements HostObject {
    @Override
    public @Nullable Object attribute(String name) {
      Object macro = scope.member(owner, name);
      if (macro != null || scope.pass.macros().isPresent(owner)) {
        return macro;
      }
      return owner.equals("dbt") ? scope.pass.builtIn(name) : null;
    }

    @Override
    public Object invoke(String name, Arguments arguments) {
      Object macro = attribute(name);
      if (macro == null && name.equals("get")) {
        return Objects.requireNonNullElse(
            attribute(arguments.text(0, "key")), arguments.optional(1, "default"));
      }
      return macro == null
          ? scope.pass.callUndefined(owner + "." + name, arguments)
          : Members.call(macro, arguments);
    }
  }
}

package grainline.sources.dbt.render;

import grainline.core.Code;
import grainline.core.Digest;
import grainline.jinja.syntax.Block;
import grainline.jinja.syntax.Forks;
import grainline.jinja.syntax.Macro;
import grainline.jinja.syntax.NameFlow;
import grainline.jinja.value.Arguments;
import grainline.jinja.value.Unknown;
import grainline.jinja.value.Values;
import grainline.sources.Branching;
import grainline.sources.dbt.project.Profiles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Makes some of a rendering's choices for it, and lists the other ways that it could go. */
public final class Steering {
  /** The members of dbt's context, other than {@code target}, that differ from run to run. */
  private static final Set<String> OUTSIDE =
      Set.of(
          "var",
          "env_var",
          "flags",
          "invocation_args_dict",
          "selected_resources",
          "should_full_refresh",
          "run_started_at",
          "now",
          "today",
          "get_relation",
          "load_relation",
          "load_cached_relation",
          "check_schema_exists");

  /** The choice of the target's name, which templates can also compare or print outside a fork. */
  private static final String TARGET = "the target";

  private static final Pattern NAMES_TARGET = Pattern.compile("\\btarget\\W+name\\b");

  /** What a fork's expression came to. */
  private record Visit(int fork, boolean truth, boolean unknown) {}

  private final Map<String, String> choices;
  private final Forks forks = new Forks();
  private final Map<String, String> rewritten = new LinkedHashMap<>();
  private final List<String> sites = new ArrayList<>();
  private final Set<Visit> visits = new LinkedHashSet<>();
  private final Map<Macro, Macro> macros = new HashMap<>();

  public Steering(Map<String, String> choices) {
    this.choices = choices;
  }

  String rewrite(String template) {
    return rewritten.computeIfAbsent(
        template,
        text -> {
          String result = forks.rewrite(text);
          String hash = Digest.of(text);
          for (int place = 0; sites.size() < forks.size(); place++) {
            sites.add(hash + place);
          }
          return result;
        });
  }

  Macro rewrite(Macro macro) {
    return macros.computeIfAbsent(
        macro,
        plain -> {
          Block block = plain.block();
          return new Macro(
              plain.file(),
              new Block(block.kind(), block.name(), block.line(), rewrite(block.source()), 0, 0));
        });
  }

  /** The fields of {@code target}, with the name that was chosen, if one was. */
  Map<Object, Object> target(Map<Object, Object> fields) {
    Map<Object, Object> chosen = new TreeMap<>(fields);
    if (choices.containsKey(TARGET)) {
      chosen.put("name", choices.get(TARGET));
    }
    return chosen;
  }

  /** Answers a rewritten template's call at a fork. */
  Object choose(Pass pass, Arguments arguments) {
    int number = Values.number(arguments.required(0, "fork")).intValue();
    Object value = arguments.positional().get(1);
    Forks.Fork fork = forks.get(number);
    String choice = choices.get(fork.text());
    boolean unknown = value instanceof Unknown;
    if (choice == null) {
      visits.add(new Visit(number, unknown || Values.isTrue(value), unknown));
      return value;
    }
    return switch (fork.kind()) {
      case CONDITION -> choice.equals("true");
      case KEY -> choice;
      case LOOP ->
          unknown || Values.isTrue(value) || choice.equals("false")
              ? value
              : List.of(pass.unknown(Code.MISSING_VAR, fork.text() + " is empty here", "set it"));
    };
  }

  /** The ways not taken at the forks that were reached and that the outside decides. */
  public List<Branching.Alternative> alternatives(String target) {
    Set<String> byTarget = NameFlow.from(Set.of("target"), rewritten.keySet());
    Set<String> byOthers = NameFlow.from(OUTSIDE, rewritten.keySet());
    List<Branching.Alternative> alternatives = new ArrayList<>();
    for (Visit visit : visits) {
      Forks.Fork fork = forks.get(visit.fork());
      boolean others = visit.unknown() || !Collections.disjoint(fork.names(), byOthers);
      if (others || !Collections.disjoint(fork.names(), byTarget)) {
        // The target's name may be our guess, and the template may call production otherwise.
        boolean elsewhere =
            !others
                && Profiles.isProduction(target)
                && fork.strings().stream()
                    .noneMatch(name -> Profiles.isProduction(name) && !target.startsWith(name));
        ways(fork, visit)
            .forEach(
                (choice, when) ->
                    alternatives.add(
                        new Branching.Alternative(
                            sites.get(visit.fork()), fork.text(), choice, when, elsewhere)));
      }
    }
    if (!Profiles.isProduction(target)
        && choices.isEmpty()
        && rewritten.keySet().stream().anyMatch(text -> NAMES_TARGET.matcher(text).find())) {
      alternatives.add(
          new Branching.Alternative(TARGET, TARGET, "prod", "the target is prod", false));
    }
    return alternatives;
  }

  private Map<String, String> ways(Forks.Fork fork, Visit visit) {
    String other = String.valueOf(!visit.truth());
    return switch (fork.kind()) {
      case CONDITION -> Map.of(other, visit.truth() ? "not (" + fork.text() + ")" : fork.text());
      case LOOP -> visit.truth() ? Map.of() : Map.of(other, fork.text() + " is not empty");
      case KEY -> {
        Map<String, String> keys = new TreeMap<>();
        forks.keys().forEach(key -> keys.put(key, fork.text() + " is '" + key + "'"));
        yield keys;
      }
    };
  }
}

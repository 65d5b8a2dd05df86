package grainline.jinja.syntax;

import grainline.jinja.value.JinjaException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the variables, parameters and macros whose values may come from certain names. It ignores
 * scopes and order, so it errs toward more.
 */
public final class NameFlow {
  /** Whatever comes from one of {@code from} reaches all of {@code to}. */
  private record Step(Set<String> from, Set<String> to) {}

  private final List<Step> steps = new ArrayList<>();
  private final List<Tag> tags = new ArrayList<>();
  private final Map<String, Set<String>> parameters = new HashMap<>();

  private NameFlow() {}

  /** The origins, and every name in the templates that may hold something of them. */
  public static Set<String> from(Set<String> origins, Collection<String> templates) {
    NameFlow flow = new NameFlow();
    templates.forEach(flow::read);
    flow.tags.forEach(flow::calls);
    Set<String> reached = new HashSet<>(origins);
    for (boolean grew = true; grew; ) {
      grew = false;
      for (Step step : flow.steps) {
        grew |= !Collections.disjoint(step.from(), reached) && reached.addAll(step.to());
      }
    }
    return reached;
  }

  private void read(String template) {
    List<Tag> found;
    try {
      found = Tag.in(template);
    } catch (JinjaException unreadable) {
      return;
    }
    tags.addAll(found);
    Set<String> output = new HashSet<>();
    for (Tag tag : found) {
      int size = tag.tokens().size();
      Set<String> all = tag.texts(Token.Kind.NAME, 0, size);
      int split = tag.end(0, Set.of(tag.keyword().equals("for") ? "in" : "="));
      switch (tag.keyword()) {
        case "macro" -> {
          String macro = size == 0 ? "" : undispatched(tag.tokens().getFirst().text());
          output.add(macro);
          parameters.computeIfAbsent(macro, name -> new HashSet<>()).addAll(declared(tag));
        }
        case "set", "for", "with" -> {
          Set<String> targets = tag.texts(Token.Kind.NAME, 0, split);
          steps.add(new Step(all, targets));
          // A block's text is what the tags after it print.
          output.addAll(split == size ? targets : Set.of());
        }
        case "", "do" -> {
          boolean changes = size > 3 && tag.tokens().get(1).is(".") && mutates(tag.tokens().get(2));
          steps.add(new Step(all, changes ? tag.texts(Token.Kind.NAME, 0, 1) : Set.copyOf(output)));
        }
        default -> {}
      }
    }
  }

  private static boolean mutates(Token method) {
    return Set.of("append", "extend", "update", "insert").contains(method.text());
  }

  private static Set<String> declared(Tag macro) {
    Set<String> names = new HashSet<>();
    for (int at = 2; at < macro.tokens().size(); at = macro.end(at, Set.of(",")) + 1) {
      names.addAll(macro.texts(Token.Kind.NAME, at, at + 1));
    }
    return names;
  }

  /** A macro's parameters take from the arguments of each call, direct or through dispatch. */
  private void calls(Tag tag) {
    for (int at = 0; at + 1 < tag.tokens().size(); at++) {
      Token token = tag.tokens().get(at);
      Set<String> taken = parameters.get(undispatched(token.text()));
      if (taken != null) {
        int end =
            token.kind() == Token.Kind.STRING ? tag.tokens().size() : tag.end(at + 2, Set.of());
        steps.add(new Step(tag.texts(Token.Kind.NAME, at + 1, Math.max(at + 1, end)), taken));
      }
    }
  }

  /** {@code cents} for {@code default__cents}. */
  private static String undispatched(String macro) {
    int prefix = macro.indexOf("__");
    return prefix > 0 ? macro.substring(prefix + 2) : macro;
  }
}

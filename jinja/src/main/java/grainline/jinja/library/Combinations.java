package grainline.jinja.library;

import grainline.jinja.value.Arguments;
import grainline.jinja.value.Budget;
import grainline.jinja.value.JinjaException;
import grainline.jinja.value.None;
import grainline.jinja.value.Tuple;
import grainline.jinja.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The finite functions of Python's {@code itertools}. */
final class Combinations {
  private Combinations() {}

  static @Nullable Object function(String name, Arguments arguments) {
    List<Object> result = new ArrayList<>();
    switch (name) {
      case "chain" -> {
        for (Object part : arguments.positional()) {
          result.addAll(Values.items(arguments.budget().made(part)));
        }
      }
      case "accumulate" -> accumulate(arguments, result);
      case "compress" -> {
        List<Object> items = Values.items(arguments.required(0, "data"));
        List<Object> wanted = Values.items(arguments.required(1, "selectors"));
        for (int i = 0; i < Math.min(items.size(), wanted.size()); i++) {
          if (Values.isTrue(wanted.get(i))) {
            result.add(items.get(i));
          }
        }
      }
      case "starmap" -> {
        for (Object row : Values.items(arguments.required(1, "iterable"))) {
          result.add(
              Members.call(
                  arguments.required(0, "function"), arguments.with(Values.items(row).toArray())));
        }
      }
      case "tee" -> {
        return Operators.apply(
            "*",
            Tuple.of((Object) Values.items(arguments.required(0, "iterable"))),
            arguments.get(1, "n", 2L));
      }
      case "zip_longest" -> {
        List<List<Object>> lists = arguments.positional().stream().map(Values::items).toList();
        Object fill = arguments.named().getOrDefault("fillvalue", None.NONE);
        int longest = lists.stream().mapToInt(List::size).max().orElse(0);
        arguments.budget().spend((long) longest * lists.size());
        for (int i = 0; i < longest; i++) {
          int at = i;
          result.add(
              new Tuple(
                  lists.stream().map(list -> at < list.size() ? list.get(at) : fill).toList()));
        }
      }
      case "repeat" -> {
        if (!arguments.has(1, "times")) {
          throw JinjaException.unsupported("modules.itertools.repeat without end");
        }
        return Operators.apply(
            "*", List.of(arguments.required(0, "object")), arguments.required(1, "times"));
      }
      case "islice" -> {
        return arguments.positional().size() == 2
            ? Members.slice(
                arguments.required(0, "iterable"),
                None.NONE,
                arguments.optional(1, "stop"),
                None.NONE)
            : Members.slice(
                arguments.required(0, "iterable"),
                arguments.optional(1, "start"),
                arguments.optional(2, "stop"),
                arguments.optional(3, "step"));
      }
      case "product" -> {
        List<List<Object>> pools = new ArrayList<>();
        int repeat =
            Math.min(
                Budget.MAX_RANGE, Values.integer(arguments.named().getOrDefault("repeat", 1L)));
        for (int i = 0; i < repeat; i++) {
          for (Object pool : arguments.positional()) {
            pools.add(Values.items(pool));
          }
        }
        choose(name, pools, new ArrayList<>(), result, arguments.budget());
      }
      case "combinations", "permutations", "combinations_with_replacement" -> {
        List<Object> pool = Values.items(arguments.required(0, "iterable"));
        choose(
            name,
            Collections.nCopies(arguments.integer(1, "r", pool.size()), pool),
            new ArrayList<>(),
            result,
            arguments.budget());
      }
      default -> {
        return null;
      }
    }
    return result;
  }

  private static void accumulate(Arguments arguments, List<Object> result) {
    if (arguments.optional(1, "func") != None.NONE) {
      throw JinjaException.unsupported("modules.itertools.accumulate with a function");
    }
    if (arguments.optional(2, "initial") != None.NONE) {
      result.add(arguments.optional(2, "initial"));
    }
    for (Object item : Values.items(arguments.required(0, "iterable"))) {
      result.add(
          result.isEmpty()
              ? item
              : arguments.budget().made(Operators.apply("+", result.getLast(), item)));
    }
  }

  private static void choose(
      String rule,
      List<List<Object>> pools,
      List<Integer> chosen,
      List<Object> result,
      Budget budget) {
    budget.spend(1L + chosen.size());
    if (chosen.size() == pools.size()) {
      List<Object> row = new ArrayList<>();
      for (int i = 0; i < chosen.size(); i++) {
        row.add(pools.get(i).get(chosen.get(i)));
      }
      result.add(new Tuple(row));
      return;
    }
    int first =
        !rule.startsWith("combinations") || chosen.isEmpty()
            ? 0
            : chosen.getLast() + (rule.equals("combinations") ? 1 : 0);
    for (int i = first; i < pools.get(chosen.size()).size(); i++) {
      if (!rule.equals("permutations") || !chosen.contains(i)) {
        chosen.add(i);
        choose(rule, pools, chosen, result, budget);
        chosen.removeLast();
      }
    }
  }
}

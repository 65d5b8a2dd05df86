package grainline.jinja.library;

import grainline.jinja.value.Arguments;
import grainline.jinja.value.Budget;
import grainline.jinja.value.Inspecting;
import grainline.jinja.value.JinjaException;
import grainline.jinja.value.None;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Symbol;
import grainline.jinja.value.Symbols;
import grainline.jinja.value.Undefined;
import grainline.jinja.value.Unknown;
import grainline.jinja.value.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import org.jspecify.annotations.Nullable;

/**
 * The operations of one rendering, made to act on the values behind {@link Symbols}. An operation
 * that only moves a value, and any that is not listed here, acts on the symbol, which is safe.
 */
public final class Operations {
  /** Filters that pass their value on, or only print it. */
  private static final Set<String> PASSING =
      Set.of(
          "default d string safe pprint tojson as_text as_native as_bool as_number".split(" ", -1));

  private static final Set<String> PER_ITEM =
      Set.of("map", "select", "reject", "selectattr", "rejectattr");

  /** The filters and methods that compare or add up the items of a collection. */
  private static final Set<String> COMPARING =
      Set.of("sort", "dictsort", "min", "max", "unique", "sum", "groupby", "index", "count");

  /** Operations on text that can be applied to each piece of it. */
  private static final Set<String> PIECEWISE =
      Set.of("|lower", "|upper", "|replace", ".lower", ".upper", ".replace");

  /** The search for a dict's key, which must give that very key and not an equal one. */
  private static final String KEY = "key";

  private final Symbols symbols;
  private final Function<String, Object> refusal;
  private final Budget budget = new Budget();
  private boolean metSymbol;

  /** {@code refusal} gives the result of a look that is not allowed, from the symbol's name. */
  public Operations(Symbols symbols, Function<String, Object> refusal) {
    this.symbols = symbols;
    this.refusal = refusal;
  }

  /** For a rendering that has no private values. */
  public static Operations none() {
    return new Operations(new Symbols(question -> false), name -> None.NONE);
  }

  /** Whether the rendering has handled a symbol, so that its result may depend on the value. */
  public boolean metSymbol() {
    return metSymbol;
  }

  /** Says that a symbol may now be inside a collection. Until then none is searched. */
  public void expectSymbols() {
    metSymbol = true;
  }

  private Object noted(Object value) {
    metSymbol = metSymbol || symbols.occurIn(value);
    return value;
  }

  private boolean holds(Object value) {
    return symbolIn(value) != null;
  }

  private boolean holds(Arguments arguments) {
    for (Object value : arguments.positional()) {
      if (holds(value)) {
        return true;
      }
    }
    return !arguments.named().isEmpty()
        && arguments.named().values().stream().anyMatch(this::holds);
  }

  private @Nullable String symbolIn(Object value) {
    if (symbols.occurIn(value)) {
      metSymbol = true;
      return symbols.in(Printer.text(value)).getFirst().group();
    }
    for (Object part : metSymbol ? parts(value) : List.of()) {
      String found = symbolIn(part);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  /** The host's own kinds of dict are built on first use, and are not searched. */
  private Collection<?> parts(Object value) {
    Collection<?> parts =
        value instanceof HashMap<?, ?> map
            ? List.of(map.keySet(), map.values())
            : value instanceof Collection<?> items ? items : List.of();
    budget.spend(parts.size() >> 1);
    return parts;
  }

  /** Whether the value's printed form says all about it, and no template runs when it is used. */
  private boolean isPlain(Object value) {
    if (value instanceof HashMap<?, ?> || value instanceof Collection<?>) {
      return parts(value).stream().allMatch(this::isPlain);
    }
    return value instanceof String
        || value instanceof Symbol
        || value instanceof Undefined
        || value == None.NONE
        || Values.isNumber(value);
  }

  private static boolean inspects(Object value) {
    return value instanceof Inspecting object && object.signature() != null;
  }

  /** Does work on the values behind the operands, and hides the result. */
  public Object compute(
      String operation, List<Object> operands, Function<List<Object>, Object> work) {
    operands.forEach(this::noted);
    String symbol = symbolIn(operands);
    if (symbol == null || !operands.stream().allMatch(one -> inspects(one) || isPlain(one))) {
      return work.apply(operands);
    }
    Symbols.Look look = symbols.look(operation, operands);
    if (look == null) {
      return refusal.apply(symbol);
    }
    Object result = attempt(() -> work.apply(look.values()));
    if (result == null) {
      // The cause may quote the value.
      throw new JinjaException("'" + operation + "' fails on the value of " + symbol);
    }
    Object kept =
        !operation.equals(KEY) && (result instanceof String || result instanceof List<?>)
            ? symbolic(operation, operands, work, look, result)
            : null;
    return kept != null ? kept : look.hide(result);
  }

  private static @Nullable Object attempt(Supplier<Object> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      return null;
    }
  }

  /**
   * The same result with its public text still showing, as when a block of SQL with one symbol in
   * it is trimmed; or null.
   */
  private @Nullable Object symbolic(
      String operation,
      List<Object> operands,
      Function<List<Object>, Object> work,
      Symbols.Look look,
      Object result) {
    String text = operands.getFirst() instanceof String subject ? subject : "";
    List<MatchResult> found = symbols.in(text);
    boolean lone = found.size() == 1 && found.getFirst().group().equals(text);
    if (!lone && !found.isEmpty() && PIECEWISE.contains(operation)) {
      Object joined = attempt(() -> piecewise(operation, text, operands, work));
      if (joined != null && (look.isMasked() || look.isSame(joined, result))) {
        return joined;
      }
    }
    // That an operation leaves a mask alone says nothing of the secret.
    Object direct = lone && look.isMasked() ? null : attempt(() -> work.apply(operands));
    return direct != null && look.isSame(direct, result) ? direct : null;
  }

  private Object piecewise(
      String operation, String text, List<Object> operands, Function<List<Object>, Object> work) {
    List<String> pieces = new ArrayList<>();
    int start = 0;
    for (MatchResult found : symbols.in(text)) {
      pieces.add(text.substring(start, found.start()));
      pieces.add(found.group());
      start = found.end();
    }
    pieces.add(text.substring(start));
    StringBuilder joined = new StringBuilder();
    for (String piece : pieces) {
      List<Object> own = new ArrayList<>(operands);
      own.set(0, piece);
      joined.append(Printer.text(compute(operation, own, work)));
    }
    return joined.toString();
  }

  private Object compute(
      String operation,
      Object subject,
      Arguments arguments,
      BiFunction<Object, Arguments, Object> work) {
    return compute(
        operation,
        List.of(subject, arguments.positional(), new LinkedHashMap<>(arguments.named())),
        values -> {
          Map<String, Object> named = new LinkedHashMap<>();
          Values.asMap(values.get(2)).forEach((key, item) -> named.put(Printer.text(key), item));
          return work.apply(
              values.get(0),
              new Arguments(Values.asList(values.get(1)), named, arguments.budget()));
        });
  }

  /** A comparison: a Boolean, or unknown. */
  public Object compare(String operator, Object left, Object right) {
    if (operator.endsWith("in") && right instanceof Map<?, ?> map) {
      return Operators.compare(operator, key(map, left), map);
    }
    return holds(left) || holds(right)
        ? compute(
            operator, List.of(left, right), v -> Operators.compare(operator, v.get(0), v.get(1)))
        : Operators.compare(operator, left, right);
  }

  /** An arithmetic operator, or one that joins or formats text. */
  public Object operate(String operator, Object left, Object right) {
    boolean numeric = left instanceof Symbol || right instanceof Symbol;
    boolean formats = operator.equals("%") && left instanceof String;
    if (operator.equals("~") || formats || !numeric) {
      return Operators.apply(operator, left, right);
    }
    return compute(
        operator, List.of(left, right), v -> Operators.apply(operator, v.get(0), v.get(1)));
  }

  /** {@code owner.name}. */
  public Object attribute(Object owner, String name) {
    if (symbols.occurIn(owner)) {
      return compute("." + name, List.of(owner), v -> Members.attribute(v.getFirst(), name));
    }
    Object found = Members.attribute(owner, name);
    return found instanceof Undefined && metSymbol && owner instanceof Map<?, ?>
        ? item(owner, name)
        : noted(found);
  }

  /** {@code owner[key]}. */
  public Object item(Object owner, Object key) {
    if (owner instanceof Map<?, ?> map) {
      return noted(Members.item(map, key(map, key)));
    }
    return symbols.occurIn(owner) || key instanceof Symbol
        ? compute("[]", List.of(owner, key), v -> Members.item(v.get(0), v.get(1)))
        : noted(Members.item(owner, key));
  }

  /** The dict's own key that has the wanted value, else the wanted one, or unknown. */
  private Object key(Map<?, ?> map, Object wanted) {
    noted(wanted);
    if (!metSymbol
        || map.isEmpty()
        || map.containsKey(wanted)
        || !(holds(wanted) || holds(map.keySet().iterator().next()))) {
      return wanted;
    }
    return compute(
        KEY,
        List.of(new ArrayList<Object>(map.keySet()), wanted),
        v ->
            Values.asList(v.get(0)).stream()
                .filter(key -> Values.equal(key, v.get(1)))
                .findFirst()
                .orElse(v.get(1)));
  }

  /** {@code owner[start:stop:step]}. */
  public Object slice(Object owner, Object start, Object stop, Object step) {
    List<Object> operands = List.of(owner, start, stop, step);
    Function<List<Object>, Object> work =
        v -> Members.slice(v.get(0), v.get(1), v.get(2), v.get(3));
    return operands.stream().anyMatch(symbols::occurIn)
        ? compute("[:]", operands, work)
        : work.apply(operands);
  }

  /** {@code value | name(arguments)}. */
  public Object filter(String name, Object value, Arguments arguments) {
    if (PER_ITEM.contains(name) && !(value instanceof Unknown)) {
      return SequenceFilters.each(name, value, arguments, this);
    }
    boolean collection = value instanceof Collection<?> || value instanceof Map<?, ?>;
    boolean needsValues =
        !PASSING.contains(name)
            && (collection
                ? !name.equals("count") && COMPARING.contains(name) && holds(value)
                : holds(value) || (!places(name, arguments) && holds(arguments)));
    return needsValues
        ? compute("|" + name, value, arguments, (v, a) -> Filters.apply(name, v, a))
        : Filters.apply(name, value, arguments);
  }

  /** Whether a method of public text only places its arguments in it. */
  private boolean places(String name, Arguments arguments) {
    return name.equals("format")
        || name.equals("join")
        || (name.equals("replace") && !holds(arguments.optional(0, "old")));
  }

  /** {@code value is name(arguments)}. */
  public Object test(String name, Object value, Arguments arguments) {
    if (name.equals("in") && arguments.has(0, "other")) {
      return compare(name, value, arguments.optional(0, "other"));
    }
    boolean ofKind =
        arguments.positional().isEmpty() && !name.equals("lower") && !name.equals("upper");
    boolean needsValues =
        ofKind
            ? value instanceof Symbol && !name.matches("(un)?defined|none")
            : holds(value) || holds(arguments);
    return needsValues
        ? compute("is " + name, value, arguments, (v, a) -> Tests.apply(name, v, a))
        : Tests.apply(name, value, arguments);
  }

  /** {@code owner.name(arguments)}. */
  public Object invoke(Object owner, String name, Arguments arguments) {
    if (owner instanceof Map<?, ?> map && name.equals("get") && !arguments.positional().isEmpty()) {
      Object key = key(map, arguments.positional().getFirst());
      return noted(
          Members.invoke(map, name, arguments.with(key, arguments.optional(1, "default"))));
    }
    boolean needsValues =
        owner instanceof Collection<?>
            ? !name.equals("sort") && COMPARING.contains(name) && (holds(arguments) || holds(owner))
            : symbols.occurIn(owner)
                || ((inspects(owner) || (owner instanceof String && !places(name, arguments)))
                    && holds(arguments));
    return needsValues
        ? compute("." + name, owner, arguments, (v, a) -> Members.invoke(v, name, a))
        : noted(Members.invoke(owner, name, arguments));
  }

  /** {@code callee(arguments)}. */
  public Object call(Object callee, Arguments arguments) {
    if (!(callee instanceof Symbol) && !(inspects(callee) && holds(arguments))) {
      return noted(Members.call(callee, arguments));
    }
    Object result = compute("call", callee, arguments, Members::call);
    // How often a loop turns shows anyway, so a count up to a private end need not be hidden.
    List<Object> given = arguments.positional();
    if (callee == Functions.RANGE && given.size() < 3 && result instanceof List<?> numbers) {
      if ((given.size() == 1 ? 0L : given.getFirst()) instanceof Long start) {
        return Members.call(callee, arguments.with(start, start + numbers.size()));
      }
    }
    return result;
  }
}

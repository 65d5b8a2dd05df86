package grainline.jinja.value;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The private values of one project, and the symbols that templates hold in their place.
 *
 * <p>A template never holds the value, so whatever prints, joins or stores it gets only the symbol.
 * An operation that needs the value takes a {@link Look}, and its result is hidden behind a new
 * symbol that is named after the operation. Thread-safe.
 */
public final class Symbols {
  private static final String PREFIX = "__private_";
  private static final String WORDS = "[A-Za-z0-9]++(?:_[A-Za-z0-9]++)*+";
  private static final Pattern NAME = Pattern.compile(PREFIX + WORDS + "__");

  /** What operations see of a secret. */
  private static final String MASK = "__secret__";

  private final Map<String, Entry> entries = new ConcurrentHashMap<>();
  private final Predicate<String> allowed;

  /**
   * What a symbol stands for.
   *
   * @param origin the label of the variable that it comes from
   * @param value null if it is withheld
   * @param secret whether the value is, or comes from, the mask of a secret
   */
  private record Entry(String origin, @Nullable Object value, boolean secret) {}

  /** {@code allowed} is asked before each look, with a hash that holds no private value. */
  public Symbols(Predicate<String> allowed) {
    this.allowed = allowed;
  }

  /** A label for a variable that can stand in an identifier, and that no other variable has. */
  public static String label(String kind, String name) {
    return kind
        + "_"
        + (name.matches(WORDS)
            ? name
            : ("x" + name).replaceAll("[^A-Za-z0-9]", "") + "_" + hash(name).substring(0, 8));
  }

  private static String hash(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8))
        .toString()
        .replace("-", "");
  }

  /**
   * The value with a symbol for each text and number. Its shape, truth and emptiness still show.
   */
  public Object hide(String label, Object value) {
    return new Look(label, label).hide(value, label);
  }

  /** The symbol of a value that not even an operation may see. */
  public String secret(String label) {
    return add(label, new Entry(label, MASK, true));
  }

  /** The symbol of a value that this reading is not given, so that no look at it succeeds. */
  public String withheld(String label) {
    return add(label, new Entry(label, null, false));
  }

  private String add(String label, Entry entry) {
    String name = PREFIX + label + "__";
    entries.putIfAbsent(name, entry);
    return name;
  }

  /** The symbols in a text, in order. */
  public List<MatchResult> in(String text) {
    return entries.isEmpty() || !text.contains(PREFIX)
        ? List.of()
        : NAME.matcher(text).results().filter(found -> entries.containsKey(found.group())).toList();
  }

  /** Whether the value is a symbol or a text with one in it. */
  public boolean occurIn(Object value) {
    return value instanceof Symbol || (value instanceof String text && !in(text).isEmpty());
  }

  /** The text with each symbol replaced. */
  public String replace(String text, UnaryOperator<String> replacement) {
    return NAME.matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    entries.containsKey(found.group())
                        ? replacement.apply(found.group())
                        : found.group()));
  }

  /**
   * The value behind a text or symbol, with no question asked, or null if any of it is secret or
   * withheld. It must not reach a template.
   */
  public @Nullable Object peek(Object value) {
    Look look = new Look("", "");
    Object revealed = look.reveal(value);
    return look.withheld || look.secret ? null : revealed;
  }

  /**
   * The values behind some operands, or null if one is withheld or the question is not allowed.
   *
   * @param operation with the operands, it must decide the result
   */
  public @Nullable Look look(String operation, List<Object> operands) {
    StringBuilder question = new StringBuilder(Printer.repr(operation));
    for (Object operand : operands) {
      question
          .append(operand instanceof Inspecting object ? "\0" + object.signature() : "")
          .append('\0')
          .append(Printer.repr(operand));
    }
    Look look = new Look("", hash(question.toString()));
    operands.forEach(operand -> look.values.add(look.reveal(operand)));
    return look.withheld || (look.telling && !allowed.test(look.question)) ? null : look;
  }

  /** One operation's sight of private values. */
  public final class Look {
    private final String question;
    private final List<Object> values = new ArrayList<>();
    private final IdentityHashMap<Object, Object> originals = new IdentityHashMap<>();
    private String origin;
    private boolean secret;
    private boolean telling;
    private boolean withheld;

    private Look(String origin, String question) {
      this.origin = origin;
      this.question = question;
    }

    /** Copies of the operands, with values in place of symbols. */
    public List<Object> values() {
      return values;
    }

    /** Whether it sees a mask, so that its result only stands in for the true one. */
    public boolean isMasked() {
      return secret;
    }

    /** Whether a value with symbols in it stands for this result. */
    public boolean isSame(Object symbolic, Object result) {
      return new Look("", "").reveal(symbolic).equals(result);
    }

    private Object reveal(Object value) {
      if (value instanceof Map<?, ?> map) {
        Map<Object, Object> copy = new LinkedHashMap<>();
        map.forEach((key, item) -> copy.put(reveal(key), reveal(item)));
        return copy;
      }
      if (value instanceof Collection<?> items) {
        return like(items, items.stream().map(this::reveal).toList());
      }
      Object revealed =
          value instanceof Symbol symbol
              ? valueOf(symbol.name())
              : occurIn(value)
                  ? replace((String) value, name -> Printer.text(valueOf(name)))
                  : value;
      if (!MASK.equals(revealed)) {
        originals.putIfAbsent(revealed, value);
      }
      return revealed;
    }

    private Object valueOf(String name) {
      Entry entry = entries.getOrDefault(name, new Entry("", null, false));
      Object value = entry.value();
      origin = origin.isEmpty() ? entry.origin() : origin;
      secret |= entry.secret();
      telling |= !entry.secret();
      withheld |= value == null;
      return value == null ? name : value;
    }

    /**
     * The result as a template may hold it. A part that was an operand is as the template had it.
     */
    public Object hide(Object result) {
      return hide(result, derived(""));
    }

    private String derived(String path) {
      return origin + "_" + hash(question + path).substring(0, 12);
    }

    private Object hide(Object value, String label) {
      Object original = originals.get(value);
      if (original != null) {
        return original;
      }
      if (value instanceof Boolean || (!secret && (value == None.NONE || value.equals("")))) {
        return value;
      }
      if (value instanceof Map<?, ?> map) {
        Map<Object, Object> copy = new LinkedHashMap<>();
        map.forEach(
            (key, item) ->
                copy.put(
                    hide(key, derived(label + " key " + copy.size())),
                    hide(item, derived(label + " " + copy.size()))));
        return copy;
      }
      if (value instanceof Collection<?> items) {
        List<Object> copy = new ArrayList<>();
        items.forEach(item -> copy.add(hide(item, derived(label + " " + copy.size()))));
        return like(items, copy);
      }
      if (secret && (value == None.NONE || value instanceof Undefined || value instanceof String)) {
        return add(label, new Entry(origin, MASK, true));
      }
      if (value instanceof Undefined) {
        return new Undefined(PREFIX + label + "__");
      }
      String name = add(label, new Entry(origin, value, secret));
      return value instanceof String ? name : new Symbol(name, Values.isTrue(value));
    }
  }

  private static Object like(Collection<?> model, List<Object> items) {
    return model instanceof Set<?>
        ? new LinkedHashSet<>(items)
        : model instanceof Tuple ? new Tuple(items) : new ArrayList<>(items);
  }
}

package grainline.sources.dbt.project;

import grainline.core.Code;
import grainline.core.Digest;
import grainline.core.Location;
import grainline.io.yaml.Yaml;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Symbol;
import grainline.jinja.value.Symbols;
import grainline.jinja.value.Unknown;
import grainline.sources.Disclosure;
import grainline.sources.Secrets;
import grainline.sql.text.Placeholder;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A project's private values as templates get them, which is as symbols: the process's variables
 * over those in its {@code .env} file, {@code --vars}, and the fields of its profile.
 */
public final class Variables {
  /** What a relation's name may hold. A URL, a path or JSON is no name, wherever it is put. */
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_$.\"`-]{0,300}");

  /** A var that is one call of ref or source is the name of a relation. */
  private static final Pattern REFERENCE =
      Pattern.compile("\\{\\{\\s*(ref|source)\\((\\s*(['\"])[\\w.-]+\\3\\s*,?)+\\)\\s*}}");

  /** The values that dbt's settings choose among. */
  private static final Set<String> CHOICES =
      Set.of(
          ("true false none table view incremental ephemeral materialized_view dynamic_table"
                  + " append merge delete+insert insert_overwrite microbatch replace_where"
                  + " ignore fail append_new_columns sync_all_columns timestamp check all"
                  + " invalidate new_record warn error private protected public"
                  + " hour day month year")
              .split(" ", -1));

  private final Inputs inputs;
  private final Disclosure disclosure;
  private final Symbols symbols;
  private final String path;
  private final Map<String, String> file = new HashMap<>();

  Variables(Inputs inputs, String folder) {
    this.inputs = inputs;
    disclosure = inputs.settings().disclosure();
    symbols = new Symbols(disclosure::ask);
    path = Paths.join(folder, ".env");
    for (String line : (inputs.snapshot().exists(path) ? inputs.text(path) : "").split("\n", -1)) {
      int equals = line.indexOf('=');
      if (equals > 0 && !line.strip().startsWith("#")) {
        String value = line.substring(equals + 1).strip();
        int close =
            value.startsWith("\"") || value.startsWith("'")
                ? value.indexOf(value.charAt(0), 1)
                : -1;
        file.put(
            line.substring(0, equals).strip().replaceFirst("^export\\s+", ""),
            close > 0 ? value.substring(1, close) : value.replaceFirst("\\s+#.*", ""));
      }
    }
  }

  public Symbols symbols() {
    return symbols;
  }

  /** The true value, for logging in. It must not reach a template or anything that is stored. */
  @Nullable String unmasked(String name) {
    String value = inputs.settings().environment().apply(name);
    return value != null ? value : file.get(name);
  }

  /** An environment variable, or null if it is not set. */
  public @Nullable String get(String written) {
    String name = resolve(written);
    String label = Symbols.label("env", written);
    if (name == null) {
      return symbols.withheld(label);
    }
    if (!name.equals(written)) {
      disclosure.hideName(name);
    }
    String outer = inputs.settings().environment().apply(name);
    String value = outer != null ? outer : file.get(name);
    if (value == null) {
      return null;
    }
    boolean secret = Secrets.isName(name) || Secrets.isValue(value);
    if (!secret
        && (disclosure.isPublic("env", name)
            || (outer == null && inputs.snapshot().isProposed(path)))) {
      return value;
    }
    return Secrets.isName(name)
        ? symbols.secret(label)
        : Printer.text(give(label, outer == null && !secret ? value : "", value, secret));
  }

  /** Whether a variable that a template names may show in what is served. */
  public boolean isPublic(String name) {
    return disclosure.isPublic("env", name);
  }

  /** The name that a template built, perhaps from a private value; or null if it is withheld. */
  @Nullable String resolve(String written) {
    if (!symbols.occurIn(written)) {
      return written;
    }
    Symbols.Look look = symbols.look("name of a variable", List.of(written));
    return look == null ? null : Printer.text(look.values().getFirst());
  }

  boolean isPublicVar(String name) {
    return disclosure.isPublic("vars", name) || inputs.settings().ownVars().contains(name);
  }

  /** A var that was given on the command line or in grainline.yml. */
  Object var(String written, String name, Object value) {
    if (isPublicVar(name)) {
      return value;
    }
    String label = Symbols.label("var", written);
    Object given = give(label, "", value, false);
    if (disclosure.wasAsked(label + " " + Digest.of(""))) {
      return value instanceof String text && REFERENCE.matcher(text).matches() ? value : given;
    }
    // A symbol would count as true and as one item.
    return value instanceof Boolean || value instanceof Collection<?> || value instanceof Map<?, ?>
        ? new Unknown(Placeholder.UNKNOWN, () -> noteWithheld(Printer.text(given)))
        : given;
  }

  /** A field of the profile's output, from its YAML and what that renders to. */
  Object field(String key, Yaml written, Object rendered, String profiles) {
    Object value = symbols.peek(rendered);
    boolean secret = value == null || Secrets.isValue(Printer.text(value));
    if (value != null && !secret && disclosure.isPublic("target", key)) {
      // An edit of the profile must not fill a public field from another variable.
      return disclosure.ask("target " + key + " " + Digest.of(written.text())) ? value : rendered;
    }
    return inputs.snapshot().isProposed(profiles)
        ? rendered
        : give(
            Symbols.label("target", key),
            secret ? "" : written.text(),
            value == null ? "" : value,
            secret);
  }

  /** {@code source} is the text in a file that sets the value, so that an edit of it shows. */
  private Object give(String label, String source, Object value, boolean secret) {
    if (!disclosure.ask(label + " " + Digest.of(source))) {
      return symbols.withheld(disclosure.wasAsked(label) ? label + "_edited" : label);
    }
    disclosure.ask(label);
    return secret ? symbols.secret(label) : symbols.hide(label, value);
  }

  /** Why an edit's template gets no answer about a symbol. */
  public static String whyWithheld(String symbol) {
    return "the edit depends on "
        + symbol
        + " in a new way, and an edit is not told private values";
  }

  /** How to make a value show. */
  public static String howToDeclare() {
    return "if the value is no secret, commit its name under `public` in grainline.yml";
  }

  void noteWithheld(String symbol) {
    inputs.note(
        Code.PRIVATE_VALUE,
        new Location(Paths.join(Paths.folder(path), DbtPackage.FILE), 1),
        whyWithheld(symbol),
        howToDeclare());
  }

  /** The file's name in a path that may be private. */
  Object fileOf(Object path, UnaryOperator<String> file) {
    Symbols.Look look = symbols.occurIn(path) ? symbols.look("file", List.of(path)) : null;
    if (look == null) {
      return file.apply(Printer.text(path));
    }
    return look.hide(file.apply(Printer.text(look.values().getFirst())));
  }

  /** A part of a relation's name, with each symbol's value in it that may stand there. */
  public String name(String part) {
    return symbols.occurIn(part) ? symbols.replace(part, this::published) : part;
  }

  private String published(String symbol) {
    return answer("name of a relation", symbol, value -> NAME.matcher(value).matches());
  }

  /** The value of a text if it is allowed and passes the test, or else the text. */
  String answer(String question, String text, Predicate<String> test) {
    Symbols.Look look = symbols.occurIn(text) ? symbols.look(question, List.of(text)) : null;
    String value = look == null || look.isMasked() ? null : Printer.text(look.values().getFirst());
    return value != null && test.test(value) ? value : text;
  }

  /**
   * The value of a text that names columns of a resource, if they are its own; or else the text. An
   * edit gets the names that the base got and no others, so that it cannot try out guesses.
   */
  String columns(String resource, String text, Predicate<String> areOwn) {
    if (!(symbols.occurIn(text) && symbols.peek(text) instanceof String names)) {
      return text;
    }
    String question = "columns " + Digest.of(resource, text, names);
    return (disclosure.wasAsked(question) || areOwn.test(names)) && disclosure.ask(question)
        ? names
        : text;
  }

  /** A setting in which each private value that only picks one of dbt's own words is that word. */
  Object setting(Object value) {
    if (value instanceof Map<?, ?> map) {
      Map<Object, Object> copy = new LinkedHashMap<>();
      map.forEach((key, item) -> copy.put(key, setting(item)));
      return copy;
    }
    if (value instanceof Symbol number && !number.isTrue()) {
      return 0L;
    }
    return value instanceof String text
        ? answer("setting", text, word -> CHOICES.contains(word.strip().toLowerCase(Locale.ROOT)))
        : value;
  }
}

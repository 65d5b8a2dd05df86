package grainline.sql.function;

import grainline.core.Resources;
import grainline.sql.function.SqlFunction.ResultRule;
import grainline.sql.function.SqlFunction.Trait;
import grainline.sql.text.Dialect;
import grainline.sql.type.DataType;
import grainline.sql.type.DataTypes;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Reads {@code functions.txt}, whose first lines give its format. */
final class FunctionTable {
  private FunctionTable() {}

  /** The facts of one name so far. */
  private static final class Entry {
    String canonical = "";
    ResultRule rule = ResultRule.UNKNOWN;
    DataType type = DataTypes.UNKNOWN;
    final Set<Trait> traits = EnumSet.noneOf(Trait.class);
  }

  static Map<String, SqlFunction> read(Dialect dialect) {
    Map<String, Entry> entries = new HashMap<>();
    List<Consumer<Entry>> facts = List.of();
    for (String line : Resources.text(FunctionTable.class, "functions.txt").lines().toList()) {
      if (line.startsWith(" ")) {
        for (String name : facts.isEmpty() ? Set.<String>of() : Functions.words(line)) {
          Entry entry = entries.computeIfAbsent(name.replace('~', ' '), key -> new Entry());
          facts.forEach(fact -> fact.accept(entry));
        }
      } else if (!line.isEmpty() && !line.startsWith("#")) {
        int colon = line.indexOf(':');
        facts =
            covers(Functions.words(line.substring(0, colon)), dialect)
                ? Functions.words(line.substring(colon + 1)).stream()
                    .map(word -> fact(word, dialect))
                    .toList()
                : List.of();
      }
    }
    Map<String, SqlFunction> functions = new HashMap<>();
    entries.forEach(
        (name, own) -> {
          Entry shared = entries.getOrDefault(own.canonical, own);
          Entry typed = own.rule == ResultRule.UNKNOWN ? shared : own;
          own.traits.addAll(shared.traits);
          functions.put(
              name,
              new SqlFunction(
                  name,
                  own.canonical.isEmpty() ? name : own.canonical,
                  typed.rule,
                  typed.type,
                  Collections.unmodifiableSet(own.traits)));
        });
    return Collections.unmodifiableMap(functions);
  }

  private static boolean covers(Set<String> listed, Dialect dialect) {
    String own = dialect.label();
    String kin =
        dialect == Dialect.DATABRICKS ? "spark" : dialect == Dialect.ATHENA ? "trino" : own;
    return (listed.contains("*") || listed.contains(own) || listed.contains(kin))
        && !listed.contains("-" + own)
        && !listed.contains("-" + kin);
  }

  private static Consumer<Entry> fact(String word, Dialect dialect) {
    String rest = word.substring(1);
    return switch (word.charAt(0)) {
      case '=' -> entry -> entry.canonical = rest;
      case '@' -> result(ResultRule.valueOf(rest.toUpperCase(Locale.ROOT)), DataTypes.UNKNOWN);
      case '>' -> result(ResultRule.FIXED, type(rest.replace('~', ' '), dialect));
      case '-' -> entry -> entry.traits.remove(Trait.valueOf(rest.toUpperCase(Locale.ROOT)));
      default -> {
        Trait trait = Trait.valueOf(word.toUpperCase(Locale.ROOT));
        yield entry -> entry.traits.add(trait);
      }
    };
  }

  private static DataType type(String name, Dialect dialect) {
    return switch (name) {
      case "text" -> DataTypes.text(dialect);
      case "int" -> DataTypes.integer(32, dialect);
      case "bigint" -> DataTypes.integer(64, dialect);
      case "double" -> DataTypes.floating(dialect);
      case "text[]" -> DataTypes.array(DataTypes.text(dialect), dialect);
      default -> DataTypes.parse(name, dialect);
    };
  }

  private static Consumer<Entry> result(ResultRule rule, DataType type) {
    return entry -> {
      entry.rule = rule;
      entry.type = type;
    };
  }
}

package grainline.workspace.lookup;

import grainline.sql.text.Dialect;
import grainline.warehouse.connect.Engine;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Writes names into SQL, quoted where they have to be. */
public final class Identifiers {
  private static final Pattern PLAIN = Pattern.compile("[a-z_][a-z0-9_]*");
  private static final Set<String> RESERVED =
      Set.of(
          ("account if no all alter and any array as asc at between both by case cast check collate column"
                  + " connection constraint create cross current default delete desc describe"
                  + " distinct do drop else end except exists false fetch for foreign from full"
                  + " grant group groups having in index inner insert intersect interval into is"
                  + " issue join key lateral left like limit natural new not null of offset on only"
                  + " or order organization outer over partition pivot primary qualify range"
                  + " references returning right row rows sample schema select set show some start"
                  + " table then to transaction trigger true union unique update user using values"
                  + " view when where window with")
              .split(" "));

  private Identifiers() {}

  public static boolean isPlain(String name) {
    return PLAIN.matcher(name).matches() && !RESERVED.contains(name);
  }

  /** A column's name as {@link Dialect#normalize} spells it. */
  public static String write(String name, Dialect dialect) {
    return PLAIN.matcher(name).matches() ? writeFolded(name, dialect) : quote(name, dialect);
  }

  /** A name that is in lower case only because its case was folded. */
  public static String writeFolded(String name, Dialect dialect) {
    if (isPlain(name)) {
      return name;
    }
    return quote(dialect == Dialect.SNOWFLAKE ? name.toUpperCase(Locale.ROOT) : name, dialect);
  }

  private static String quote(String name, Dialect dialect) {
    return Engine.named(dialect == Dialect.SPARK ? "databricks" : dialect.label())
        .orElse(Engine.POSTGRES)
        .quote(name);
  }
}

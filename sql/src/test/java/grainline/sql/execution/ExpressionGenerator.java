package grainline.sql.execution;

import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes random conditions and values. They are over few columns and literals, so that their parts
 * often bear on one another.
 */
final class ExpressionGenerator {
  private static final Pattern SLOT = Pattern.compile("#[a-z]");

  private final Random random;
  private final String[] integers;
  private final String text;
  private final String fraction;

  /** Takes the columns: some integers, a text and a decimal. */
  ExpressionGenerator(Random random, String text, String fraction, String... integers) {
    this.random = random;
    this.text = text;
    this.fraction = fraction;
    this.integers = integers;
  }

  private String any(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  /**
   * In a form, #x is one integer column throughout and #p one condition. Every other slot is drawn
   * anew.
   */
  private String fill(String form, int depth) {
    String column = any(integers);
    String shared = form.contains("#p") ? condition(depth - 1) : "";
    return SLOT.matcher(form)
        .replaceAll(
            slot ->
                Matcher.quoteReplacement(
                    switch (slot.group().charAt(1)) {
                      case 'x' -> column;
                      case 'p' -> shared;
                      case 'i' -> any(integers);
                      case 's' -> text;
                      case 'n' -> fraction;
                      case 'l' -> any("0", "1", "1", "2", "2", "3");
                      case 'w' -> any("'a'", "'b'", "'A'", "''");
                      case 'o' -> any("=", "=", "<>", "<", "<=", ">", ">=");
                      case 'c' -> condition(depth - 1);
                      default -> value(depth - 1);
                    }));
  }

  String condition(int depth) {
    if (depth <= 0 || random.nextInt(4) == 0) {
      return fill(
          any(
              "(#i #o #l)",
              "(#i #o #l)",
              "(#i #o #l)",
              "(#i #o #i)",
              "(#i is null)",
              "(#i is not null)",
              "(#i in (#l, #l))",
              "(#i not in (#l, #l))",
              "(#i in (#l, null))",
              "(#i between #l and #l)",
              "(#s #o #w)",
              "(#s in (#w, #w))",
              "(#n #o #l)",
              "(#n #o 1.5)",
              "(#i #o 1.5)",
              "(#i #o #n)",
              "(#i is distinct from #l)",
              "(#i is not distinct from #i)",
              "(coalesce(#i, #l) #o #l)",
              "(#l #o #l)"),
          0);
    }
    return fill(
        any(
            "(#c and #c)",
            "(#c and #c)",
            "(#c or #c)",
            "(#c or #c)",
            "(not #c)",
            "(#c is true)",
            "(#c is not false)",
            "(#c is null)",
            "coalesce(#c, false)",
            "coalesce(#c, true)",
            "(#c = false)",
            "(#v #o #v)",
            "(#v #o #l)",
            "(#v is null)",
            "(#v in (#l, #i))",
            "(#x #o #l and #x #o #l)",
            "(#x #o #l or #x #o #l)",
            "((#p and #c) or (#p and #c))",
            "(#p or not #p)",
            "if(#c, true, false)",
            "if(#c, #c, #c)",
            "(case when #c then false when #c then true end)",
            "(if(#c, #l, #l) #o #l)",
            "(#x = #i or (#x is null and #i is null))",
            "(#x is not null and #x #o #l)"),
        depth);
  }

  String value(int depth) {
    if (depth <= 0 || random.nextInt(4) == 0) {
      return fill(any("#i", "#i", "#l"), 0);
    }
    return fill(
        any(
            "(#v + #v)",
            "(#v * #l)",
            "(#l - #l)",
            "coalesce(#v, #v)",
            "coalesce(#x, #v, #x)",
            "nullif(#v, #l)",
            "if(#c, #v, #v)",
            "if(#c, null, #v)",
            "(case when #c then #v end)",
            "(case when #c then #v when #c then #v else #v end)",
            "if(#x is null, #v, #x)",
            "(case when #x is not null then #x when #c then #v end)",
            "if(#x = #l, null, #x)",
            "(case when #x <> #l then #x end)",
            "(case #x when #l then #l when #l then #l end)"),
        depth);
  }
}

package grainline.sql.execution;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;

/**
 * Makes random queries. Every relation has the integer columns a, b and c, a date d, and a measure
 * m whose value differs for each row of the table or grouping that defines it.
 */
final class QueryGenerator {
  static final List<String> COLUMNS = List.of("a", "b", "c", "d", "m");
  static final String DDL =
      """
      create table t0 (a int primary key, b int, c int not null, d date, m bigint);
      create table t1 (a int not null, b int not null, c int, d date, m bigint, primary key (a, b));
      create table t2 (a int unique, b int, c int, d date not null, m bigint);
      create table t3 (a int, b int, c int, d date, m bigint);
      create table t4 (a int not null, b int unique, c int, d date not null, m bigint, primary key (a, d));
      """;

  /** A part of the query that is analyzed on its own first, as an upstream model is. */
  record Model(String name, String sql) {}

  final List<Model> models = new ArrayList<>();
  private final Random random;
  private int counter;

  QueryGenerator(long seed) {
    random = new Random(seed);
  }

  private String any(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private String column(String table) {
    return table + any("a", "a", "b", "c");
  }

  private String some(String table) {
    return any("#a", "#a", "#b", "#a, #b", "#a, #d", "#c", "#b, #c", "#d").replace("#", table);
  }

  private String value(String x, String y) {
    String first = column(random.nextBoolean() ? x : y);
    String second = column(random.nextBoolean() ? x : y);
    if (random.nextInt(3) > 0) {
      return first;
    }
    return any(
            "1",
            "2",
            "cast(null as int)",
            "% + 1",
            "% + &",
            "% - &",
            "-%",
            "% // 2",
            "coalesce(%, &)",
            "coalesce(%, 1)",
            "nullif(%, 1)",
            "cast(% as bigint)",
            "case when % = 1 then & else 2 end",
            "case when % > & then 1 else 2 end",
            "abs(% - 2)")
        .replace("%", first)
        .replace("&", second);
  }

  private String date(String table) {
    return any(
            "#d",
            "#d",
            "#d",
            "cast(date_trunc('month', #d) as date)",
            "cast(date_trunc('week', #d) as date)",
            "cast(date_trunc('year', #d) as date)",
            "cast(#d + interval 1 month as date)")
        .replace("#", table);
  }

  private String condition(String x, String y, int depth) {
    if (depth > 0 && random.nextInt(3) == 0) {
      return any("(% and &)", "(% and &)", "(% or &)", "not (% or &)")
          .replace("%", condition(x, y, depth - 1))
          .replace("&", condition(x, y, depth - 1));
    }
    return any(
            "% = &",
            "% = &",
            "% = &",
            "% = &",
            "% = 1",
            "% is null",
            "% is not null",
            "% < &",
            "% is not distinct from &",
            "% in (1, 2)",
            "% <= 1",
            "not (% <> &)",
            "(% = & or (% is null and & is null))",
            date(x) + " = " + date(y))
        .replace("%", value(x, x))
        .replace("&", value(y, y));
  }

  private String items(String x, String y) {
    String side = random.nextBoolean() ? x : y;
    return value(x, y)
        + " a, "
        + value(x, y)
        + " b, "
        + value(x, y)
        + " c, "
        + date(random.nextBoolean() ? x : y)
        + " d, "
        + side
        + "m m";
  }

  private String fresh() {
    return "row_number() over (order by &) + " + 1000L * (++counter + 10);
  }

  private String relation(int depth) {
    if (depth <= 0 || random.nextInt(5) == 0) {
      return "t" + random.nextInt(5);
    }
    String query = query(depth - 1);
    if (random.nextInt(8) > 0) {
      return "(" + query + ")";
    }
    models.add(new Model("model" + models.size(), query));
    return models.getLast().name();
  }

  String query(int depth) {
    String from = " from " + relation(depth) + " x";
    String where = " where " + condition("x.", "x.", 2);
    return switch (random.nextInt(16)) {
      case 0 -> random.nextBoolean() ? "select " + items("x.", "x.") + from : sets(from);
      case 1, 2 -> "select *" + from + where;
      case 3, 4, 5, 6, 7 -> join(from, depth);
      case 8, 9 -> group(from);
      case 10 -> window(from);
      case 11 ->
          any(
              "select distinct " + items("x.", "x.") + from,
              "select distinct on (" + some("x.") + ") *" + from + " order by all",
              "select *" + from + " order by all limit " + any("1", "2"));
      case 12 ->
          "select "
              + any("1", "a")
              + " a, b, c, d, m"
              + from
              + any(" union all ", " union all ", " union ", " except ", " intersect ")
              + "select "
              + any("1", "2", "a")
              + ", b, c, d, m + "
              + (1_000_000L << ++counter)
              + " from "
              + relation(depth);
      case 13 ->
          "with s"
              + ++counter
              + " as (select *"
              + from
              + ") select * from s"
              + counter
              + " x"
              + any(" where b = 1", " where b < 2", " where b is null", where)
              + " union all select a, b, c, d, m + "
              + (1_000_000L << counter)
              + " from s"
              + counter
              + any(" where b = 2", " where b >= 2", " where b in (1, 2)");
      case 14 ->
          "select x.a, "
              + any("u.v", "u.n", "x.b")
              + " b, x.c, x.d, x.m"
              + from
              + ", unnest([x.b, x.c]) with ordinality u(v, n)";
      default ->
          "select x.a, x.b, y.c, x.d, x.m"
              + from
              + any(" left", "")
              + " join lateral (select "
              + any("z.c", "x.a c", "max(z.c) c")
              + " from t"
              + random.nextInt(5)
              + " z where "
              + condition("z.", "x.", 0)
              + ") y on true";
    };
  }

  /** Functions that return a set from a select list, known ones and a macro that is not. */
  private String sets(String from) {
    return any(
            "select x.a, x.b, # c, x.d, x.m" + from,
            "select distinct x.a, # + 1 b, x.c, x.d, x.m" + from,
            "select *" + from + " order by #")
        .replace("#", any("unnest([x.b, x.c])", "unlist([1, 1])", "pair(x.a, x.b)", "pair(1, 2)"));
  }

  private String join(String from, int depth) {
    String kind = any("", "", "left", "left", "left", "right", "full", "semi", "anti");
    String right = " " + kind + " join " + relation(depth) + " y";
    boolean filters = kind.equals("semi") || kind.equals("anti");
    if (!filters && random.nextInt(4) == 0) {
      return "select a, "
          + (random.nextBoolean()
              ? "b, "
                  + column("y.").replace("y.", any("x.", "y."))
                  + " c, x.d, "
                  + any("x.m", "y.m")
                  + from
                  + right
                  + " using (a, b)"
              : column("x.")
                  + " b, "
                  + column("y.")
                  + " c, y.d, x.m"
                  + from
                  + right
                  + " using (a)");
    }
    String on =
        kind.equals("full") ? column("x.") + " = " + column("y.") : condition("x.", "y.", 2);
    String other = filters ? "x." : "y.";
    return "select "
        + items("x.", other)
        + from
        + right
        + " on "
        + on
        + (random.nextInt(4) == 0 ? " where " + condition(other, "x.", 1) : "");
  }

  private String group(String from) {
    String keys = some("");
    StringJoiner items = new StringJoiner(", ");
    for (String name : List.of("a", "b", "c")) {
      items.add(
          keys.contains(name)
              ? name
              : any("min(#)", "max(#)", "count(*)", "count(distinct #)")
                      .replace("#", "x." + any("a", "b", "c"))
                  + " "
                  + name);
    }
    items.add(keys.contains("d") ? "d" : "min(x.d) d");
    String grouped = keys.replaceAll("\\w", "x.$0");
    String inner =
        "select "
            + items
            + from
            + any(" group by #", " group by #", " group by #", " group by rollup (#)")
                .replace("#", grouped);
    return "select *, " + fresh().replace("&", "a, b, c, d") + " m from (" + inner + ")";
  }

  private String window(String from) {
    String function =
        any(
            "row_number()",
            "row_number()",
            "rank()",
            "dense_rank()",
            "max(x.c)",
            "first_value(x.c)");
    boolean total = function.startsWith("row") || function.startsWith("first");
    String order = total ? " order by x.c, x.a, x.b, x.d, x.m" : any("", " order by " + some("x."));
    String inner =
        "select x.a, x.b, "
            + function
            + " over (partition by "
            + some("x.")
            + order
            + ") w, x.d, x.m"
            + from;
    return "select a, b, w c, d, m from ("
        + inner
        + any("", "", " qualify w = 1", " qualify w <= 2")
        + ")";
  }
}

package grainline.tools.answer;

import grainline.core.Address;
import grainline.core.Phrases;
import grainline.graph.Node;
import grainline.graph.Property;
import grainline.tools.frame.Text;
import grainline.warehouse.profile.ColumnProfile;
import grainline.warehouse.profile.TableProfile;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.warehouse.Probe;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's profile as an answer shows it.
 *
 * @param sampled only some rows were read, and {@code rows} counts those
 * @param unique the column sets on which no two rows agreed, nulls aside
 */
public record ProfileView(
    String takenAt,
    long rows,
    boolean sampled,
    List<List<String>> unique,
    List<ProfileView.Column> columns) {
  private static final int VALUES_SHOWN = 8;

  /**
   * One column.
   *
   * @param estimated whether {@code distinct} is an estimate
   * @param values all of its values, if it has few
   * @param partialMonths the first or last month, where the data covers only part of it
   */
  public record Column(
      String name,
      long nulls,
      @Nullable Long distinct,
      boolean estimated,
      @Nullable String min,
      @Nullable String max,
      @Nullable List<ColumnProfile.Value> values,
      List<String> partialMonths,
      boolean personal) {}

  /** The newest profile of a relation or of one column, or null if there is none. */
  public static @Nullable ProfileView of(Context context, Index index, Node node, int limit) {
    Address address = Address.of(node.id());
    Node table = index.names().node(address.node());
    if (table.get(Property.STORED_AS).isEmpty()) {
      return null;
    }
    try (Probe probe = Probe.open(context)) {
      return probe
          .profile(table)
          .map(
              profile ->
                  of(
                      profile,
                      address.isColumn()
                          ? profile.column(address.column()).stream().toList()
                          : Phrases.first(profile.columns(), limit)))
          .orElse(null);
    }
  }

  public static ProfileView of(TableProfile profile, List<ColumnProfile> columns) {
    List<List<String>> unique =
        profile.keys().stream()
            .map(TableProfile.KeyCheck::columns)
            .filter(profile::isUnique)
            .toList();
    return new ProfileView(
        profile.takenAt(),
        profile.rows(),
        profile.sampled(),
        unique,
        columns.stream().map(column -> column(column, profile.sampled())).toList());
  }

  private static Column column(ColumnProfile column, boolean sampled) {
    List<String> partial =
        sampled
            ? List.of()
            : column.coverage().stream()
                .flatMap(days -> days.partialMonths().stream())
                .map(Object::toString)
                .toList();
    return new Column(
        column.name(),
        column.nulls(),
        column.distinct() < 0 ? null : column.distinct(),
        column.estimated(),
        column.min(),
        column.max(),
        column.values(),
        partial,
        column.personal());
  }

  public void print(String title, Text out) {
    Print.heading(
        title
            + " ("
            + (sampled ? "a sample of " : "")
            + Phrases.count(rows, "row")
            + " at "
            + takenAt.substring(0, 16).replace('T', ' ')
            + " UTC)",
        out);
    int width =
        Math.min(36, columns.stream().mapToInt(column -> column.name().length()).max().orElse(0));
    for (Column column : columns) {
      out.add("  ")
          .add(Text.Style.NAME, column.name())
          .add(" ".repeat(Math.max(0, width - column.name().length()) + 2));
      out.line(String.join("; ", facts(column)));
    }
    unique.stream()
        .filter(key -> key.size() > 1)
        .forEach(key -> out.line("  unique together: " + String.join(", ", key)));
  }

  private List<String> facts(Column column) {
    List<String> facts = new ArrayList<>();
    List<ColumnProfile.Value> values = column.values();
    if (unique.contains(List.of(column.name()))) {
      facts.add("unique");
    } else if (values == null && column.distinct() != null && column.distinct() > 0) {
      facts.add((column.estimated() ? "about " : "") + Phrases.count(column.distinct(), "value"));
    }
    if (values != null
        && (column.min() == null || (facts.isEmpty() && values.size() <= VALUES_SHOWN))) {
      facts.add(
          Phrases.some(
              values.stream()
                  .map(
                      value ->
                          Phrases.brief(value.value(), 30)
                              + (value.rows() == 1
                                  ? ""
                                  : " (" + Phrases.number(value.rows()) + ")"))
                  .toList(),
              VALUES_SHOWN));
    } else if (column.min() != null && column.max() != null) {
      facts.add(
          plain(column.min())
              + (column.min().equals(column.max()) ? "" : " to " + plain(column.max())));
    }
    if (!column.partialMonths().isEmpty()) {
      facts.add("covers only part of " + Phrases.and(column.partialMonths()));
    }
    if (column.nulls() > 0) {
      facts.add(column.nulls() == rows ? "always null" : Phrases.count(column.nulls(), "null"));
    }
    if (column.personal()) {
      facts.add("personal, so no values are kept");
    }
    return facts.isEmpty() ? List.of(rows == 0 ? "empty" : "no nulls") : facts;
  }

  private static String plain(String value) {
    return value.replaceFirst(" 00:00:00(\\.0+)?$|(?<=:\\d\\d)\\.0+$", "");
  }
}

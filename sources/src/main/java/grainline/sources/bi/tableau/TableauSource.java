package grainline.sources.bi.tableau;

import grainline.core.Location;
import grainline.graph.EdgeKind;
import grainline.io.snapshot.Snapshot;
import grainline.io.text.TextDecoder;
import grainline.sources.BadFileException;
import grainline.sources.LinkContext;
import grainline.sources.Source;
import grainline.sources.bi.Archives;
import grainline.sources.bi.Workbook;
import grainline.sources.bi.Workbook.Ref;
import grainline.sources.bi.WorkbookLinker;
import grainline.sources.dbt.project.Paths;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Every {@code .twb}, {@code .tds}, {@code .twbx} and {@code .tdsx} file of a workspace. */
public final class TableauSource implements Source {
  private static final Set<String> EXTENSIONS = Set.of("twb", "tds", "twbx", "tdsx");
  private static final Pattern QUALIFIED =
      Pattern.compile(DataSource.NAME + "\\." + DataSource.NAME);

  @Override
  public boolean watches(String path) {
    return EXTENSIONS.contains(path.substring(path.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT));
  }

  @Override
  public void link(Snapshot snapshot, LinkContext linking) {
    WorkbookLinker.link(
        linking,
        "Tableau",
        snapshot.files().stream()
            .filter(this::watches)
            .flatMap(
                path -> linking.read(path, Workbook.class, file -> parse(snapshot, file)).stream())
            .toList());
  }

  private static Workbook parse(Snapshot snapshot, String file) throws IOException {
    String lower = file.toLowerCase(Locale.ROOT);
    boolean packaged = lower.endsWith("x");
    String extension = packaged ? lower.substring(lower.length() - 5, lower.length() - 1) : "";
    Element root =
        Element.parse(
            packaged
                ? TextDecoder.decode(
                    Archives.read(
                            snapshot,
                            file,
                            name -> name.toLowerCase(Locale.ROOT).endsWith(extension),
                            1)
                        .values()
                        .stream()
                        .findFirst()
                        .orElseThrow(
                            () -> new BadFileException("it holds no " + extension + " file", 1)))
                : snapshot.text(file));
    Function<Element, Location> place =
        element -> new Location(file, packaged ? 1 : element.line());
    String stem = Paths.stem(file);
    String book = file + " ";
    if (root.name().equals("datasource")) {
      return new DataSource(root, book, DataSource.published(stem), place)
          .read("tableau." + stem, root.get("caption").isEmpty() ? stem : root.get("caption"));
    }
    if (!root.name().equals("workbook")) {
      throw new BadFileException("it is no Tableau workbook", 1);
    }
    List<Workbook> parts = new ArrayList<>();
    for (Element source :
        root.all("datasources").stream()
            .flatMap(list -> list.all("datasource").stream())
            .toList()) {
      String name = source.get("caption").isEmpty() ? source.get("name") : source.get("caption");
      if (!source.get("name").equals("Parameters")) {
        parts.add(
            new DataSource(source, book, book + source.get("name"), place)
                .read("tableau." + stem + "." + name, name));
      }
    }
    List<Workbook.Chart> sheets =
        root.below("worksheet").stream()
            .map(sheet -> sheet(sheet, book, "tableau." + stem, place.apply(sheet)))
            .toList();
    List<Workbook.Dashboard> dashboards = new ArrayList<>();
    for (Element dashboard :
        root.all("dashboards").stream().flatMap(list -> list.all("dashboard").stream()).toList()) {
      List<String> shown =
          dashboard.below("zone").stream()
              .map(zone -> book + zone.get("name"))
              .filter(key -> sheets.stream().anyMatch(sheet -> sheet.key().equals(key)))
              .distinct()
              .toList();
      dashboards.add(
          new Workbook.Dashboard(
              "tableau." + stem + "." + dashboard.get("name"),
              dashboard.get("name"),
              "",
              shown,
              List.of(),
              place.apply(dashboard)));
    }
    parts.add(new Workbook(List.of(), List.of(), sheets, dashboards));
    return Workbook.of(parts);
  }

  private static Workbook.Chart sheet(Element sheet, String book, String path, Location at) {
    Set<Workbook.Use> uses = new LinkedHashSet<>();
    for (Element needs : sheet.below("datasource-dependencies")) {
      String source = needs.get("datasource");
      if (!source.equals("Parameters")) {
        uses.add(new Workbook.Use(new Ref(book + source, ""), "", EdgeKind.OVER));
        // It lists a sheet's own calculations too, which its data source lacks.
        needs
            .all("column")
            .forEach(
                column ->
                    uses.add(
                        new Workbook.Use(
                            new Ref(book + source, DataSource.field(column.get("name"))),
                            "",
                            EdgeKind.MENTIONS)));
      }
    }
    List<String> filters = new ArrayList<>();
    for (Element filter : sheet.below("filter")) {
      Matcher field = QUALIFIED.matcher(filter.get("column"));
      if (field.matches()) {
        filters.add(
            "filters "
                + DataSource.field(field.group(2))
                + " "
                + filter.children().stream()
                    .flatMap(Element::values)
                    .map(String::strip)
                    .filter(value -> !value.isEmpty() && !value.startsWith("["))
                    .collect(Collectors.joining(" ")));
      }
    }
    return new Workbook.Chart(
        book + sheet.get("name"),
        path + "." + sheet.get("name"),
        sheet.get("name"),
        "",
        List.copyOf(uses),
        filters.stream().sorted().collect(Collectors.joining("; ")),
        at);
  }
}

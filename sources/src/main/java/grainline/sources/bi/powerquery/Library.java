package grainline.sources.bi.powerquery;

import grainline.sources.bi.powerquery.Value.Items;
import grainline.sources.bi.powerquery.Value.Scalar;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** M's own functions and connectors. One that is not listed here may read any table. */
final class Library {
  /** Their functions only compute. */
  private static final Set<String> PURE =
      Set.of(
          "Binary",
          "BinaryFormat",
          "Byte",
          "Character",
          "Combiner",
          "Comparer",
          "Currency",
          "Date",
          "DateTime",
          "DateTimeZone",
          "Decimal",
          "Double",
          "Duration",
          "Error",
          "Function",
          "Guid",
          "Int8",
          "Int16",
          "Int32",
          "Int64",
          "Lines",
          "List",
          "Logical",
          "Number",
          "Percentage",
          "Record",
          "Replacer",
          "Single",
          "Splitter",
          "Text",
          "Time",
          "Type",
          "Uri",
          "Value",
          "#binary",
          "#date",
          "#datetime",
          "#datetimezone",
          "#duration",
          "#table",
          "#time");

  /** They read files and the web, and no database. */
  private static final Set<String> FILES =
      Set.of(
          "AzureStorage",
          "Csv",
          "Excel",
          "File",
          "Folder",
          "GoogleSheets",
          "Html",
          "Json",
          "OData",
          "Parquet",
          "Pdf",
          "SharePoint",
          "Web",
          "Xml");

  private static final int LONGEST_TEXT = 1_000_000;

  private Library() {}

  static Value call(Reads reads, String function, List<Value> arguments) {
    Value first = arguments.isEmpty() ? Scalar.UNKNOWN : arguments.getFirst();
    Value second = arguments.size() < 2 ? Scalar.UNKNOWN : arguments.get(1);
    Optional<Folder> connector = Folder.connect(function, first);
    if (connector.isPresent()) {
      String platform = connector.get().platform();
      if (function.endsWith(".Query")) {
        return reads.query(platform, second);
      }
      for (Value argument : arguments) {
        if (argument instanceof Value.Fields options && options.fields().containsKey("Query")) {
          return reads.query(platform, options.fields().get("Query"));
        }
      }
      return connector.get();
    }
    String module = function.replaceFirst("\\..*", "");
    if (function.equals("Value.NativeQuery")) {
      arguments.stream()
          .skip(2)
          .forEach(each -> reads.choosing.addAll(reads.sources(each, function)));
      return reads.query(first instanceof Folder folder ? folder.platform() : "", second);
    }
    if (module.equals("Table")) {
      return Step.apply(reads, function, arguments);
    }
    if (function.matches("Text\\.From|Number\\.ToText")
        && arguments.size() == 1
        && first.literal().isPresent()) {
      return first;
    }
    if (function.equals("Text.Combine") && first instanceof Items parts) {
      return join(reads, parts.items(), arguments.size() < 2 ? Scalar.of("") : second);
    }
    if (!PURE.contains(module) && !FILES.contains(module)) {
      reads.lost("it reads from " + function + ", which is not followed");
    }
    return Scalar.computed(reads.sources(new Items(arguments), function), function);
  }

  /** Texts one after another, as far as they are known. */
  static Scalar join(Reads reads, List<Value> parts, Value separator) {
    Value all = new Items(List.of(new Items(parts), separator));
    long length =
        parts.stream().mapToLong(part -> text(part).length() + text(separator).length()).sum();
    return new Scalar(
        length > LONGEST_TEXT
            ? Scalar.UNKNOWN.text()
            : parts.stream().map(Library::text).collect(Collectors.joining(text(separator))),
        reads.sources(all, "&"),
        "&");
  }

  private static String text(Value value) {
    return (value instanceof Scalar scalar ? scalar : Scalar.UNKNOWN).text();
  }
}

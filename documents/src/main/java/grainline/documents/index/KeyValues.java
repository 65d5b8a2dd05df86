package grainline.documents.index;

import grainline.core.Location;
import grainline.core.Strength;
import grainline.documents.store.Library;
import grainline.documents.store.LibraryWriter;
import grainline.documents.store.Mention;
import grainline.documents.store.Place;
import grainline.documents.store.Prose;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Links documents to the values of key columns, such as part numbers and fault codes. */
public final class KeyValues {
  private KeyValues() {}

  /** The places, of those whose key is at least this one, that name a value of a column. */
  public static Map<Mention, Long> find(
      Library library, Map<String, Set<String>> columns, long firstKey) {
    Map<String, List<String>> columnsByValue = new HashMap<>();
    columns.forEach(
        (column, values) ->
            values.forEach(
                value ->
                    columnsByValue.computeIfAbsent(value, v -> new ArrayList<>(1)).add(column)));
    ValueMatcher matcher = new ValueMatcher(columnsByValue.keySet());
    Map<Mention, Long> mentions = new LinkedHashMap<>();
    if (!columnsByValue.isEmpty()) {
      library.read(
          firstKey,
          (place, body) -> {
            String text = text(place, body);
            for (ValueMatcher.Found found : matcher.find(text)) {
              Location at = place.locate(text, found.offset());
              for (String column : columnsByValue.getOrDefault(found.value(), List.of())) {
                mentions.put(
                    new Mention(place.uri(), at, column, found.value(), Strength.OBSERVED),
                    place.key());
              }
            }
          });
    }
    return mentions;
  }

  /** The words of a place, with its heading on their first line. */
  public static String text(Place place, String body) {
    return place.name() + " ; " + Prose.of(body);
  }

  /** Stores the values of these columns that documents name. No other value is kept. */
  public static void store(LibraryWriter writer, Set<String> columns, Map<Mention, Long> mentions) {
    for (String column : columns) {
      writer.keyValues(
          column,
          mentions.keySet().stream()
              .filter(m -> m.node().equals(column))
              .map(Mention::text)
              .collect(Collectors.toSet()));
    }
    mentions.forEach((mention, place) -> writer.mentionValue(place, mention));
  }
}

package grainline.io.yaml;

import grainline.core.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;

/**
 * A YAML value with its place in the text, for edits that leave the rest of a file alone. An alias
 * has a place of its own and the content of its anchor. Values are equal only if they are one.
 */
public final class YamlSyntax {
  public static final YamlSyntax ABSENT = new YamlSyntax();

  private static final Pattern PROPERTIES = Pattern.compile("([&!]\\S*\\s*)*");

  /** An entry of a mapping. */
  public record Pair(YamlSyntax key, YamlSyntax value) {}

  private final List<YamlSyntax> items = new ArrayList<>();
  private final List<Pair> pairs = new ArrayList<>();
  private Span span = Span.NONE;
  private String text = "";
  private boolean flow;
  private @Nullable YamlSyntax anchor;

  private YamlSyntax() {}

  /** The file's one document. Throws {@link YamlException} where {@link Yaml#parse} does. */
  public static YamlSyntax parse(String text) {
    return Yaml.parse(text).isNull() ? ABSENT : new Reader(text).document();
  }

  /** From its first character to its last. A scalar's quotes are in it, and its anchor is not. */
  public Span span() {
    return span;
  }

  /** The value itself, or that of the anchor if it is an alias. */
  public YamlSyntax target() {
    return anchor == null ? this : anchor;
  }

  public boolean isAlias() {
    return anchor != null;
  }

  public boolean isAbsent() {
    return equals(ABSENT);
  }

  /** Whether it is a collection in brackets or braces. */
  public boolean isFlow() {
    return target().flow;
  }

  /** A scalar's value, or "". */
  public String text() {
    return target().text;
  }

  public List<YamlSyntax> items() {
    return target().items;
  }

  /** The entries that are written in it, {@code <<} among them. */
  public List<Pair> written() {
    return target().pairs;
  }

  /** Its entries by their keys, with those that it merges in. */
  public Map<String, Pair> entries() {
    Map<String, Pair> entries = new LinkedHashMap<>();
    for (Pair pair : written()) {
      if (pair.key.text().equals("<<")) {
        (pair.value.items().isEmpty() ? List.of(pair.value) : pair.value.items())
            .forEach(base -> base.entries().forEach(entries::putIfAbsent));
      } else {
        entries.put(pair.key.text(), pair);
      }
    }
    return entries;
  }

  public YamlSyntax get(String key) {
    Pair pair = entries().get(key);
    return pair == null ? ABSENT : pair.value;
  }

  /** The entry that is written in it under a key, and not merged in. */
  public Optional<Pair> own(String key) {
    return written().stream().filter(pair -> pair.key.text().equals(key)).findFirst();
  }

  /** It and all values below it, each as often as it is reached, and aliases as their anchors. */
  public Stream<YamlSyntax> flatten() {
    Stream<YamlSyntax> below =
        Stream.concat(
            items().stream(),
            entries().values().stream().flatMap(pair -> Stream.of(pair.key, pair.value)));
    return Stream.concat(Stream.of(target()), below.flatMap(YamlSyntax::flatten));
  }

  private static final class Reader {
    private final String source;
    private final Iterator<Event> events;
    private final Map<String, YamlSyntax> anchors = new HashMap<>();

    Reader(String source) {
      this.source = source;
      events =
          new Parse(LoadSettings.builder().setCodePointLimit(Integer.MAX_VALUE).build())
              .parseString(source)
              .iterator();
    }

    YamlSyntax document() {
      while (true) {
        if (events.next() instanceof NodeEvent first
            && !(first instanceof ScalarEvent scalar && scalar.getValue().isEmpty())) {
          return value(first);
        }
      }
    }

    /** The parser counts code points. */
    private int offset(Optional<Mark> mark) {
      return source.offsetByCodePoints(0, mark.orElseThrow().getIndex());
    }

    private YamlSyntax value(NodeEvent event) {
      YamlSyntax value = new YamlSyntax();
      int start = offset(event.getStartMark());
      int end = offset(event.getEndMark());
      if (event instanceof AliasEvent alias) {
        value.anchor = anchors.get(alias.getAlias().getValue());
        value.span = new Span(start, end);
        return value;
      }
      Matcher properties = PROPERTIES.matcher(source).region(start, end);
      start = properties.lookingAt() ? properties.end() : start;
      if (event instanceof ScalarEvent scalar) {
        value.text = scalar.getValue();
        value.span = new Span(start, start + source.substring(start, end).stripTrailing().length());
      } else {
        collection(value, (CollectionStartEvent) event, start);
      }
      event.getAnchor().ifPresent(name -> anchors.put(name.getValue(), value));
      return value;
    }

    private void collection(YamlSyntax value, CollectionStartEvent start, int offset) {
      List<YamlSyntax> children = new ArrayList<>();
      Event next = events.next();
      for (; next instanceof NodeEvent child; next = events.next()) {
        children.add(value(child));
      }
      value.flow = start.isFlow();
      value.span =
          value.flow
              ? new Span(offset, offset(next.getEndMark()))
              : new Span(offset, children.getLast().span.end());
      if (start.getEventId() == Event.ID.SequenceStart) {
        value.items.addAll(children);
        return;
      }
      for (int i = 0; i < children.size(); i += 2) {
        value.pairs.add(new Pair(children.get(i), children.get(i + 1)));
      }
    }
  }
}

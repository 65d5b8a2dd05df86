package grainline.io.yaml;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/** Builds a tree from the parser's events. Tags construct nothing. */
final class YamlReader {
  private static final int MAX_DEPTH = 200;

  /**
   * Counts each use of an anchor in full, so that a few lines cannot stand for billions of values.
   */
  private static final long MAX_VALUES = 2_000_000;

  private static final LoadSettings SETTINGS =
      LoadSettings.builder().setCodePointLimit(Integer.MAX_VALUE).setBufferSize(8192).build();

  private record Anchored(Yaml value, long size) {}

  /** In a line's indent, or after its dash or its key. */
  private static final Pattern NO_BREAK = Pattern.compile("[ -]*+([\\w-]++:)?\u00a0");

  private final String text;
  private final StreamReader reader;
  private final ParserImpl parser;
  private final Map<String, Anchored> anchors = new HashMap<>();
  private final List<Yaml.Duplicate> duplicates = new ArrayList<>();
  private long values;

  YamlReader(String text) {
    this.text = text;
    reader = new StreamReader(SETTINGS, text);
    parser = new ParserImpl(SETTINGS, reader);
  }

  Yaml.Document read() {
    try {
      Yaml root = Yaml.ABSENT;
      parser.next();
      while (!parser.checkEvent(Event.ID.StreamEnd)) {
        parser.next();
        Yaml document = value(0, 0);
        if (!root.isNull() && !document.isNull()) {
          throw new YamlException(
              "a second document starts here, and only one is allowed", document.line());
        }
        root = root.or(document);
        parser.next();
      }
      return new Yaml.Document(root, duplicates);
    } catch (MarkedYamlEngineException e) {
      throw refusal(e.getProblem(), line(e.getProblemMark()));
    } catch (ReaderException e) {
      int at = Math.max(0, text.indexOf(e.getCodePoint()));
      throw new YamlException(
          String.format("the control character U+%04X is not allowed", e.getCodePoint()),
          1 + (int) text.chars().limit(at).filter(c -> c == '\n').count());
    } catch (YamlEngineException | NumberFormatException e) {
      throw new YamlException(String.valueOf(e.getMessage()), reader.getLine() + 1);
    }
  }

  /** A no-break space looks like a space, and the parser trips over it only on a later line. */
  private YamlException refusal(String problem, int line) {
    List<String> lines = text.lines().limit(line).toList();
    for (int i = 0; i < lines.size(); i++) {
      if (NO_BREAK.matcher(lines.get(i)).lookingAt()) {
        return new YamlException(
            problem + ". Line " + (i + 1) + " has a no-break space where YAML needs a plain one",
            line);
      }
    }
    return new YamlException(problem, line);
  }

  private static int line(Optional<Mark> mark) {
    return mark.isPresent() ? mark.get().getLine() + 1 : 1;
  }

  private Yaml value(int keyLine, int depth) {
    Event event = parser.next();
    int line = keyLine > 0 ? keyLine : line(event.getStartMark());
    if (depth > MAX_DEPTH) {
      throw new YamlException("values are nested more than " + MAX_DEPTH + " deep", line);
    }
    if (event instanceof AliasEvent alias) {
      return alias(alias.getAlias().getValue(), line);
    }
    long before = values++;
    Yaml value;
    if (event instanceof ScalarEvent scalar) {
      boolean typed = scalar.isPlain() && !scalar.getTag().orElse("").endsWith(":str");
      Yaml.Kind kind = typed ? Scalars.kind(scalar.getValue()) : Yaml.Kind.STRING;
      value = Yaml.scalar(kind, kind == Yaml.Kind.NULL ? "" : scalar.getValue(), line);
    } else if (event.getEventId() == Event.ID.SequenceStart) {
      List<Yaml> items = new ArrayList<>();
      while (!parser.checkEvent(Event.ID.SequenceEnd)) {
        items.add(value(0, depth + 1));
      }
      parser.next();
      value = new Yaml(Yaml.Kind.LIST, "", line, items, Map.of());
    } else {
      value = mapping(line, depth);
    }
    if (event instanceof NodeEvent node && node.getAnchor().isPresent()) {
      anchors.put(node.getAnchor().get().getValue(), new Anchored(value, values - before));
    }
    return value;
  }

  private Yaml alias(String name, int line) {
    Anchored anchored = anchors.get(name);
    if (anchored == null) {
      throw new YamlException("an alias names no earlier anchor", line);
    }
    values += anchored.size();
    if (values > MAX_VALUES) {
      throw new YamlException("aliases expand to more than " + MAX_VALUES + " values", line);
    }
    Yaml value = anchored.value();
    return new Yaml(value.kind(), value.text(), line, value.items(), value.entries());
  }

  private Yaml mapping(int line, int depth) {
    Map<String, Yaml> own = new LinkedHashMap<>();
    List<Yaml> merged = new ArrayList<>();
    while (!parser.checkEvent(Event.ID.MappingEnd)) {
      Yaml key = value(0, depth + 1);
      if (key.isMap() || key.isList()) {
        throw new YamlException(
            "a key must be plain text; put quotes around a value that starts with {{", key.line());
      }
      Yaml value = value(key.line(), depth + 1);
      if (key.text().equals("<<")) {
        merged.addAll(value.isList() ? value.items().reversed() : List.of(value));
      } else if (own.put(key.text(), value) != null) {
        duplicates.add(new Yaml.Duplicate(key.text(), key.line()));
      }
    }
    parser.next();
    if (merged.isEmpty()) {
      return new Yaml(Yaml.Kind.MAP, "", line, List.of(), own);
    }
    Map<String, Yaml> entries = new LinkedHashMap<>();
    for (Yaml base : merged) {
      if (!base.isMap()) {
        throw new YamlException("only mappings can be merged with <<", base.line());
      }
      entries.putAll(base.entries());
    }
    entries.putAll(own);
    return new Yaml(Yaml.Kind.MAP, "", line, List.of(), entries);
  }
}

package grainline.tools.describe;

import grainline.tools.frame.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;

/** Shares a number of characters among the sections of a text, the most important first. */
final class Layout {
  /** Writes a section, in a form of at most {@code room} characters if it has one. */
  interface Writer {
    void write(int room, Text out);
  }

  private record Section(String name, int priority, int most, Writer writer) {}

  /** A heading with less room than this below it says nothing. */
  private static final int LEAST = 90;

  private final List<Section> sections = new ArrayList<>();

  /** Adds a section below the others. It is given {@code most} characters at most. */
  void add(String name, int priority, int most, Writer writer) {
    sections.add(new Section(name, priority, most, writer));
  }

  /** Adds a section that has one form, and loses its last lines where that is too long. */
  void add(String name, int priority, int most, Consumer<Text> writer) {
    add(name, priority, most, (room, out) -> writer.accept(out));
  }

  void printWhole(Text out) {
    sections.forEach(section -> section.writer().write(Integer.MAX_VALUE, out));
  }

  /** Writes {@code budget} characters at most, and names the sections that are not whole. */
  List<String> print(int budget, Text out) {
    IdentityHashMap<Section, Integer> rooms = new IdentityHashMap<>();
    int left = budget;
    for (Section section :
        sections.stream().sorted(Comparator.comparingInt(Section::priority)).toList()) {
      int room = left < LEAST ? 0 : Math.min(left, section.most());
      rooms.put(section, room);
      left -= Text.length(text -> print(section, room, text));
    }
    List<String> cut = new ArrayList<>();
    for (Section section : sections) {
      int length = Text.length(text -> print(section, rooms.getOrDefault(section, 0), text));
      print(section, rooms.getOrDefault(section, 0), out);
      if (length < Text.length(text -> section.writer().write(Integer.MAX_VALUE, text))) {
        cut.add(section.name());
      }
    }
    return cut.stream().distinct().toList();
  }

  private static void print(Section section, int room, Text out) {
    Consumer<Text> writer = text -> section.writer().write(room, text);
    Text trial = new Text(false);
    if (trial.addLines(writer, room)
        || trial.toString().strip().contains("\n")
        || !trial.toString().startsWith("\n")) {
      out.addLines(writer, room);
    }
  }

  /** Writes the first of some forms that fits, or else the last. */
  static void firstThatFits(int room, List<Consumer<Text>> forms, Text out) {
    forms.stream()
        .filter(form -> Text.length(form) <= room)
        .findFirst()
        .orElse(forms.getLast())
        .accept(out);
  }
}

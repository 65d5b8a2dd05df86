package grainline.io.text;

import grainline.core.Replacement;
import grainline.core.Span;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** A file's bytes, to be edited with its encoding, byte order mark and line ends as they are. */
public final class SavedText {
  private final byte[] bytes;
  private final Charset charset;
  private final String raw;
  private final String text;

  public SavedText(byte[] bytes) throws IOException {
    this.bytes = bytes.clone();
    charset = TextDecoder.charset(() -> new ByteArrayInputStream(bytes));
    raw = new String(bytes, charset);
    text = TextDecoder.normalize(raw);
  }

  public byte[] bytes() {
    return bytes.clone();
  }

  /** The text as {@link TextDecoder#decode} gives it. Edits count their offsets in this. */
  public String text() {
    return text;
  }

  /** Whether saving it with these edits would alter no other byte, and lose no character. */
  public boolean canHold(Collection<Replacement> edits) {
    return Arrays.equals(raw.getBytes(charset), bytes)
        && edits.stream().allMatch(edit -> charset.newEncoder().canEncode(edit.text()));
  }

  /** The bytes after some edits. */
  public byte[] edited(Collection<Replacement> edits) {
    return asSaved(edits).getBytes(charset);
  }

  /** The characters of those bytes. A new line ends as the line that it is put in does. */
  public String asSaved(Collection<Replacement> edits) {
    int[] offsets = new int[text.length() + 1];
    int at = raw.startsWith("\uFEFF") ? 1 : 0;
    for (int i = 0; i < offsets.length; i++) {
      offsets[i] = at;
      at += raw.startsWith("\r\n", at) ? 2 : 1;
    }
    List<Replacement> moved = new ArrayList<>();
    for (Replacement edit : edits) {
      int next = text.indexOf('\n', edit.span().start());
      int near = next >= 0 ? next : text.lastIndexOf('\n');
      String lineEnd = near < 0 ? "\n" : raw.substring(offsets[near], offsets[near + 1]);
      moved.add(
          new Replacement(
              new Span(offsets[edit.span().start()], offsets[edit.span().end()]),
              edit.text().replace("\n", lineEnd)));
    }
    return Replacement.apply(raw, moved);
  }
}

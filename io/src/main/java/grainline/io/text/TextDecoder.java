package grainline.io.text;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * Reads text the way that editors and spreadsheets save it: UTF-8, UTF-16 or Windows-1252.
 *
 * <p>No library is used, since each that was tried misreads some of these; docs/decisions.md has
 * the counts.
 */
public final class TextDecoder {
  private TextDecoder() {}

  /** The text with {@code \n} line ends, from UTF-8, UTF-16 or Windows-1252. */
  public static String decode(byte[] bytes) {
    try {
      return normalize(new String(bytes, charset(() -> new ByteArrayInputStream(bytes))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A file's text, as {@link #decode} gives it. */
  public static String read(Path file) throws IOException {
    return decode(Files.readAllBytes(file));
  }

  /** The text with {@code \n} line ends and no byte order mark. */
  public static String normalize(String text) {
    String bare = text.startsWith("\uFEFF") ? text.substring(1) : text;
    return bare.indexOf('\r') < 0 ? bare : bare.replace("\r\n", "\n").replace('\r', '\n');
  }

  /** The encoding of a file of any size. */
  public static Charset charset(Bytes bytes) throws IOException {
    String start;
    try (InputStream in = bytes.open()) {
      start = HexFormat.of().formatHex(in.readNBytes(3));
    }
    // Without a mark, UTF-16 shows as a zero byte beside the first ASCII character.
    if (start.startsWith("fffe") || (start.startsWith("00", 2) && !start.startsWith("00"))) {
      return StandardCharsets.UTF_16LE;
    }
    if (start.startsWith("feff") || (start.startsWith("00") && !start.startsWith("00", 2))) {
      return StandardCharsets.UTF_16BE;
    }
    try (Reader in = reader(bytes, StandardCharsets.UTF_8)) {
      in.transferTo(Writer.nullWriter());
      return StandardCharsets.UTF_8;
    } catch (CharacterCodingException e) {
      return start.equals("efbbbf") ? StandardCharsets.UTF_8 : Charset.forName("windows-1252");
    }
  }

  /** The text after any byte order mark. Bytes that the charset lacks are an error. */
  public static Reader reader(Bytes bytes, Charset charset) throws IOException {
    PushbackReader in =
        new PushbackReader(new InputStreamReader(bytes.open(), charset.newDecoder()));
    try {
      int first = in.read();
      if (first >= 0 && first != '\uFEFF') {
        in.unread(first);
      }
      return in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }
}

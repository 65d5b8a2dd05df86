package grainline.io.text;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads text the way that editors and spreadsheets save it. */
public final class TextDecoder {
  private TextDecoder() {}

  /** The text with {@code \n} line ends, from UTF-8, UTF-16 or Windows-1252. */
  public static String decode(byte[] bytes) {
    return normalize(characters(bytes));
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

  private static String characters(byte[] bytes) {
    if (bytes.length >= 2) {
      int first = bytes[0] & 0xFF;
      int second = bytes[1] & 0xFF;
      // Without a mark, UTF-16 shows as a zero byte beside the first ASCII character.
      if ((first == 0xFF && second == 0xFE) || (first != 0 && second == 0)) {
        return new String(bytes, StandardCharsets.UTF_16LE);
      }
      if ((first == 0xFE && second == 0xFF) || (first == 0 && second != 0)) {
        return new String(bytes, StandardCharsets.UTF_16BE);
      }
    }
    String text = new String(bytes, StandardCharsets.UTF_8);
    if (text.indexOf('\uFFFD') < 0 || text.startsWith("\uFEFF") || isUtf8(bytes)) {
      return text;
    }
    return new String(bytes, Charset.forName("windows-1252"));
  }

  private static boolean isUtf8(byte[] bytes) {
    try {
      StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes));
      return true;
    } catch (CharacterCodingException e) {
      return false;
    }
  }
}

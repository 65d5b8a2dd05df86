package grainline.io.text;

import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.zip.GZIPInputStream;

/** A file that can be read more than once. */
@FunctionalInterface
public interface Bytes {
  InputStream open() throws IOException;

  /** The content of a file of this name, which is compressed if the name says so. */
  default Bytes unpacked(String name) {
    return name.toLowerCase(Locale.ROOT).endsWith(".gz") ? () -> new GZIPInputStream(open()) : this;
  }
}

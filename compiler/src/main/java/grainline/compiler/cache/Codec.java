package grainline.compiler.cache;

import grainline.core.Digest;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns records into bytes and back. Equal values give equal bytes in any process, so the bytes can
 * be hashed. They are only good within one build, since nothing records a type's shape.
 */
public final class Codec {
  static final byte NULL = 0;
  static final byte TRUE = 1;
  static final byte FALSE = 2;
  static final byte INT = 3;
  static final byte LONG = 4;
  static final byte DOUBLE = 5;
  static final byte STRING = 6;
  static final byte BYTES = 7;
  static final byte LIST = 8;
  static final byte SET = 9;
  static final byte MAP = 10;
  static final byte ENUM = 11;
  static final byte RECORD = 12;
  static final byte OPTIONAL = 13;
  static final byte BIG_INTEGER = 14;
  static final byte BIG_DECIMAL = 15;
  static final byte INSTANT = 16;
  static final byte SPAN = 17;
  static final byte WHOLE_COPIED = 18;
  static final byte WHOLE_MIXED = 19;

  private Codec() {}

  public static byte[] encode(Object value) {
    return new Encoder().encode(value);
  }

  /** Throws {@link IllegalArgumentException} if the bytes are not a value of this type. */
  public static <T> T decode(byte[] bytes, Class<T> type) {
    try {
      return Objects.requireNonNull(type.cast(new Decoder(bytes).value()));
    } catch (ReflectiveOperationException | RuntimeException e) {
      throw new IllegalArgumentException("Not an encoded " + type.getSimpleName(), e);
    }
  }

  /** The hash of some values. */
  public static String hash(@Nullable Object... values) {
    return new Digest().add(encode(Arrays.asList(values))).finish();
  }
}

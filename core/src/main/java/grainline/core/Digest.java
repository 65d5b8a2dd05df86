package grainline.core;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Hashes content into a short name. */
public final class Digest {
  private static final int BYTES = 16;

  private static final MessageDigest BLANK = blank();

  private final MessageDigest digest;

  public Digest() {
    try {
      // Asking the providers for each one would cost more than most hashes do.
      digest = (MessageDigest) BLANK.clone();
    } catch (CloneNotSupportedException e) {
      throw new IllegalStateException("The JDK's SHA-256 can be copied", e);
    }
  }

  private static MessageDigest blank() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-256", e);
    }
  }

  /** The hash of some pieces of text, in hexadecimal. */
  public static String of(String... pieces) {
    Digest result = new Digest();
    for (String piece : pieces) {
      result.add(piece);
    }
    return result.finish();
  }

  /** Adds a piece. Its length goes in too, so that "ab", "c" differs from "a", "bc". */
  public Digest add(byte[] piece) {
    digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(piece.length).array());
    digest.update(piece);
    return this;
  }

  public Digest add(String piece) {
    return add(piece.getBytes(StandardCharsets.UTF_8));
  }

  public String finish() {
    return HexFormat.of().formatHex(digest.digest(), 0, BYTES);
  }
}

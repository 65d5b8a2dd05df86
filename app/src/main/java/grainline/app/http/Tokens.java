package grainline.app.http;

import grainline.core.UsageException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tokens that a server accepts. Only their hashes are kept, and no message repeats one. */
public final class Tokens {
  /** The variable that lists them. */
  public static final String VARIABLE = "GRAINLINE_TOKENS";

  private static final int SHORTEST = 16;

  private final List<Entry> entries = new ArrayList<>();

  /** Who holds a token. {@code name} tells holders apart, and says nothing of the token. */
  record Holder(String name, Set<Scope> scopes) {}

  private record Entry(ByteBuffer hash, Holder holder) {}

  /** Reads entries such as {@code read+query:TOKEN}, with commas or white space between them. */
  public Tokens(@Nullable String list) {
    for (String entry : Objects.requireNonNullElse(list, "").split("[,\\s]+", -1)) {
      if (!entry.isEmpty()) {
        add(entry.split(":", 2));
      }
    }
  }

  private void add(String[] parts) {
    String name = "Entry " + (entries.size() + 1) + " of " + VARIABLE;
    if (parts.length < 2 || !parts[0].matches("(?i)(read|query|write)(\\+(read|query|write))*")) {
      throw new UsageException(
          name
              + " is not SCOPES:TOKEN. The scopes are read, query and write, as in read+query:TOKEN.");
    }
    if (parts[1].length() < SHORTEST || !parts[1].matches("\\p{Graph}+")) {
      throw new UsageException(
          name
              + " needs a token of 16 or more ASCII characters. `openssl rand -hex 24` makes one.");
    }
    Set<Scope> scopes = EnumSet.of(Scope.READ);
    for (String scope : parts[0].split("\\+", -1)) {
      scopes.add(Scope.valueOf(scope.toUpperCase(Locale.ROOT)));
    }
    entries.add(new Entry(ByteBuffer.wrap(hash(parts[1])), new Holder(name, scopes)));
  }

  public boolean isEmpty() {
    return entries.isEmpty();
  }

  /** Compares with every token, in a time that does not depend on how much of one is right. */
  Optional<Holder> holder(String token) {
    byte[] given = hash(token);
    Holder found = null;
    for (Entry entry : entries) {
      found = MessageDigest.isEqual(given, entry.hash().array()) ? entry.holder() : found;
    }
    return Optional.ofNullable(found);
  }

  private static byte[] hash(String token) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(token.getBytes(StandardCharsets.UTF_8));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}

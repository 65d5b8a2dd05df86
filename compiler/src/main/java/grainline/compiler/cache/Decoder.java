package grainline.compiler.cache;

import grainline.core.FieldFlow;
import grainline.core.Span;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Reads what {@link Encoder} wrote. It makes only Grainline's own records and enums. */
final class Decoder {
  private static final Map<String, Shape> SHAPES = new ConcurrentHashMap<>();

  private static final Object NO_ENTRIES =
      Collections.unmodifiableSequencedMap(new LinkedHashMap<>());

  private final byte[] bytes;
  private final List<String> strings = new ArrayList<>();
  private int at;

  Decoder(byte[] bytes) {
    this.bytes = bytes;
  }

  @Nullable Object value() throws ReflectiveOperationException {
    byte tag = bytes[at++];
    return switch (tag) {
      case Codec.NULL -> null;
      case Codec.TRUE -> true;
      case Codec.FALSE -> false;
      case Codec.INT -> Integer.valueOf((int) number());
      case Codec.LONG -> Long.valueOf(number());
      case Codec.DOUBLE -> Double.valueOf(Double.longBitsToDouble(number()));
      case Codec.STRING -> string();
      case Codec.BYTES -> raw();
      case Codec.LIST -> list();
      case Codec.SET -> Collections.unmodifiableSequencedSet(new LinkedHashSet<>(items()));
      case Codec.MAP -> map();
      case Codec.ENUM -> constant();
      case Codec.RECORD -> record();
      case Codec.WHOLE_COPIED -> FieldFlow.COPIED.getFirst();
      case Codec.WHOLE_MIXED -> FieldFlow.MIXED.getFirst();
      case Codec.SPAN -> new Span((int) number(), (int) number());
      case Codec.OPTIONAL -> Optional.ofNullable(value());
      case Codec.BIG_INTEGER -> new BigInteger(string());
      case Codec.BIG_DECIMAL -> new BigDecimal(string());
      case Codec.INSTANT -> Instant.parse(string());
      default -> throw new IllegalArgumentException("Unknown tag " + tag);
    };
  }

  /** Most lists and maps in a YAML tree are empty, and a server holds on to a million of them. */
  private Object list() throws ReflectiveOperationException {
    List<@Nullable Object> items = items();
    return items.isEmpty() ? Collections.emptyList() : Collections.unmodifiableList(items);
  }

  private List<@Nullable Object> items() throws ReflectiveOperationException {
    int count = length();
    List<@Nullable Object> items = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      items.add(value());
    }
    return items;
  }

  private Object map() throws ReflectiveOperationException {
    int count = length();
    if (count == 0) {
      return NO_ENTRIES;
    }
    LinkedHashMap<@Nullable Object, @Nullable Object> map = LinkedHashMap.newLinkedHashMap(count);
    for (int left = count; left > 0; left--) {
      map.put(value(), value());
    }
    return Collections.unmodifiableSequencedMap(map);
  }

  private Object constant() throws ReflectiveOperationException {
    return Objects.requireNonNull(shape().constants.get(string()));
  }

  private Object record() throws ReflectiveOperationException {
    Shape shape = shape();
    @Nullable Object[] components = new Object[shape.fields.length];
    for (int i = 0; i < components.length; i++) {
      components[i] = value();
    }
    return shape.make(components);
  }

  private Shape shape() throws ClassNotFoundException {
    String name = string();
    Shape shape = SHAPES.get(name);
    if (shape == null) {
      if (!name.startsWith("grainline.")) {
        throw new ClassNotFoundException(name);
      }
      shape = Shape.of(Class.forName(name, false, Decoder.class.getClassLoader()));
      SHAPES.put(name, shape);
    }
    return shape;
  }

  private String string() {
    int known = (int) number();
    if (known > 0) {
      return strings.get(known - 1);
    }
    int length = length();
    String text = new String(bytes, at, length, StandardCharsets.UTF_8);
    at += length;
    strings.add(text);
    return text;
  }

  private byte[] raw() {
    int length = length();
    at += length;
    return Arrays.copyOfRange(bytes, at - length, at);
  }

  private int length() {
    long length = number();
    if (length < 0 || length > bytes.length - at) {
      throw new IllegalArgumentException("A length runs past the end");
    }
    return (int) length;
  }

  private long number() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[at++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }
}

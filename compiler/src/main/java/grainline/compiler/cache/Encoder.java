package grainline.compiler.cache;

import grainline.core.FieldFlow;
import grainline.core.Span;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedCollection;
import java.util.SequencedMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes one value for {@link Codec}. A string is written once and then referred to by number. */
final class Encoder {
  private final Map<String, Integer> strings = new HashMap<>();
  private byte[] bytes = new byte[1024];
  private int size;

  byte[] encode(Object value) {
    value(value);
    return Arrays.copyOf(bytes, size);
  }

  private void value(@Nullable Object value) {
    if (value == null) {
      number(Codec.NULL);
    } else if (value instanceof String text) {
      text(Codec.STRING, text);
    } else if (value instanceof Integer whole) {
      number(Codec.INT);
      number(Integer.toUnsignedLong(whole));
    } else if (value instanceof Span span) {
      // The two commonest records are spared reflection.
      number(Codec.SPAN);
      number(Integer.toUnsignedLong(span.start()));
      number(Integer.toUnsignedLong(span.end()));
    } else if (value instanceof FieldFlow flow && flow.from().isEmpty() && flow.into().isEmpty()) {
      number(flow.intact() ? Codec.WHOLE_COPIED : Codec.WHOLE_MIXED);
    } else if (value instanceof Record record) {
      record(record);
    } else if (value instanceof Boolean flag) {
      number(flag ? Codec.TRUE : Codec.FALSE);
    } else if (value instanceof Enum<?> constant) {
      text(Codec.ENUM, constant.getDeclaringClass().getName());
      string(constant.name());
    } else if (value instanceof List<?> list) {
      items(Codec.LIST, list);
    } else {
      rarer(value);
    }
  }

  private void rarer(Object value) {
    if (value instanceof Map<?, ?> map) {
      number(Codec.MAP);
      number(map.size());
      for (Object key : map instanceof SequencedMap ? map.keySet() : sorted(map.keySet())) {
        value(key);
        value(map.get(key));
      }
    } else if (value instanceof Set<?> set) {
      items(Codec.SET, set instanceof SequencedCollection ? set : sorted(set));
    } else if (value instanceof byte[] raw) {
      number(Codec.BYTES);
      raw(raw);
    } else if (value instanceof Long whole) {
      number(Codec.LONG);
      number(whole);
    } else if (value instanceof Double real) {
      number(Codec.DOUBLE);
      number(Double.doubleToLongBits(real));
    } else if (value instanceof Optional<?> maybe) {
      number(Codec.OPTIONAL);
      value(maybe.orElse(null));
    } else if (value instanceof BigInteger) {
      text(Codec.BIG_INTEGER, value.toString());
    } else if (value instanceof BigDecimal) {
      text(Codec.BIG_DECIMAL, value.toString());
    } else if (value instanceof Instant) {
      text(Codec.INSTANT, value.toString());
    } else {
      throw new IllegalArgumentException("A " + value.getClass().getName() + " cannot be encoded");
    }
  }

  /** The order of a hashed collection differs from one process to the next. */
  private static List<?> sorted(Collection<?> items) {
    List<?> list = new ArrayList<>(items);
    list.sort(Comparator.comparing(String::valueOf));
    return list;
  }

  private void record(Record record) {
    text(Codec.RECORD, record.getClass().getName());
    try {
      for (Field field : Shape.of(record.getClass()).fields) {
        value(field.get(record));
      }
    } catch (IllegalAccessException e) {
      throw new IllegalArgumentException(record.getClass() + " cannot be encoded", e);
    }
  }

  private void items(byte tag, Collection<?> items) {
    number(tag);
    int count = items.size();
    number(count);
    if (count > 0) {
      for (Object item : items) {
        value(item);
      }
    }
  }

  private void text(byte tag, String text) {
    number(tag);
    string(text);
  }

  private void string(String text) {
    Integer known = strings.get(text);
    number(known == null ? 0 : known);
    if (known == null) {
      strings.put(text, strings.size() + 1);
      raw(text.getBytes(StandardCharsets.UTF_8));
    }
  }

  private void raw(byte[] piece) {
    number(piece.length);
    reserve(piece.length);
    System.arraycopy(piece, 0, bytes, size, piece.length);
    size += piece.length;
  }

  /** Seven bits to a byte, lowest first; the top bit says that more follow. */
  private void number(long value) {
    if (value >>> 7 == 0 && size < bytes.length) {
      bytes[size++] = (byte) value;
      return;
    }
    reserve(10);
    long rest = value;
    while ((rest & ~0x7FL) != 0) {
      bytes[size++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    bytes[size++] = (byte) rest;
  }

  private void reserve(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + more));
    }
  }
}

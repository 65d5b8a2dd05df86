package grainline.compiler.cache;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How to take one record or enum type apart and put it together again. */
final class Shape {
  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          try {
            return new Shape(type);
          } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(type + " cannot be encoded", e);
          }
        }
      };

  /** After so many uses of a constructor, generating code that calls it has paid. */
  private static final int BUSY = 10_000;

  final Field[] fields;

  /** An enum's constants by name. */
  final Map<String, Object> constants = new HashMap<>();

  private final @Nullable Constructor<?> constructor;
  private volatile @Nullable MethodHandle handle;
  private int uses;

  private Shape(Class<?> type) throws ReflectiveOperationException {
    if (type.isEnum()) {
      for (Object constant : type.getEnumConstants()) {
        constants.put(((Enum<?>) constant).name(), constant);
      }
      fields = new Field[0];
      constructor = null;
      return;
    }
    RecordComponent[] components = type.getRecordComponents();
    fields = new Field[components.length];
    Class<?>[] types = new Class<?>[components.length];
    for (int i = 0; i < components.length; i++) {
      fields[i] = type.getDeclaredField(components[i].getName());
      fields[i].setAccessible(true);
      types[i] = components[i].getType();
    }
    constructor = type.getDeclaredConstructor(types);
    constructor.setAccessible(true);
  }

  static Shape of(Class<?> type) {
    return SHAPES.get(type);
  }

  Object make(@Nullable Object[] components) throws ReflectiveOperationException {
    MethodHandle quick = handle;
    if (quick != null) {
      try {
        return (Object) quick.invokeExact(components);
      } catch (Error e) {
        throw e;
      } catch (Throwable e) {
        throw new InvocationTargetException(e);
      }
    }
    Constructor<?> plain = Objects.requireNonNull(constructor);
    // A count that threads lose only delays the switch.
    if (++uses == BUSY) {
      handle =
          MethodHandles.lookup()
              .unreflectConstructor(plain)
              .asType(MethodType.genericMethodType(fields.length))
              .asSpreader(Object[].class, fields.length);
    }
    return plain.newInstance(components);
  }
}

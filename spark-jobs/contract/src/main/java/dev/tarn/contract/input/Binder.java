package dev.tarn.contract.input;

import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Binds what {@link LenientJson} read to a record whose components are all nullable. Unlike a JSON
 * mapper it goes on after a fault, leaving that component null, so that all faults are found.
 */
public final class Binder {
  private Binder() {}

  public static <T extends Record> T bind(Map<?, ?> json, Class<T> type, Faults faults) {
    return type.cast(record(json, type, faults));
  }

  private static Object record(Map<?, ?> json, Class<?> type, Faults faults) {
    Map<String, String> known = new LinkedHashMap<>();
    fieldNames(type).forEach(name -> known.put(Names.fold(name), name));
    Map<String, Object> values = new HashMap<>();
    Map<String, Object> others = new LinkedHashMap<>();
    boolean open = Arrays.stream(type.getRecordComponents()).anyMatch(Binder::takesOthers);
    JsonIgnoreProperties ignored = type.getAnnotation(JsonIgnoreProperties.class);
    json.forEach(
        (key, value) -> {
          String written = key.toString();
          String name = known.get(Names.fold(written));
          if (ignored != null && List.of(ignored.value()).contains(written)) {
            return;
          }
          if (name == null && open) {
            others.put(written, value);
          } else if (name == null) {
            faults.add(written, Names.unknown("field", written, known.values()));
          } else if (values.put(name, value) != null) {
            faults.add(name, "is given twice");
          }
        });
    values.put("", others);
    return construct(values, type, faults);
  }

  private static Stream<String> fieldNames(Class<?> type) {
    return Arrays.stream(type.getRecordComponents())
        .filter(part -> !takesOthers(part))
        .flatMap(
            part -> isUnwrapped(part) ? fieldNames(part.getType()) : Stream.of(fieldName(part)));
  }

  /** The name that a component has in JSON. */
  public static String fieldName(RecordComponent part) {
    JsonProperty renamed = part.getAccessor().getAnnotation(JsonProperty.class);
    return renamed == null || renamed.value().isEmpty() ? part.getName() : renamed.value();
  }

  private static boolean takesOthers(RecordComponent part) {
    return part.getAccessor().isAnnotationPresent(JsonAnySetter.class);
  }

  private static boolean isUnwrapped(RecordComponent part) {
    return part.getAccessor().isAnnotationPresent(JsonUnwrapped.class);
  }

  private static Object construct(Map<String, Object> values, Class<?> type, Faults faults) {
    RecordComponent[] parts = type.getRecordComponents();
    @Nullable Object[] arguments = new Object[parts.length];
    for (int i = 0; i < parts.length; i++) {
      Object value = values.get(fieldName(parts[i]));
      if (takesOthers(parts[i])) {
        arguments[i] = values.get("");
      } else if (isUnwrapped(parts[i])) {
        arguments[i] = construct(values, parts[i].getType(), faults);
      } else if (value != null) {
        arguments[i] = convert(value, parts[i].getGenericType(), faults.under(fieldName(parts[i])));
      }
    }
    try {
      Constructor<?> constructor =
          type.getDeclaredConstructor(
              Arrays.stream(parts).map(RecordComponent::getType).toArray(Class<?>[]::new));
      constructor.setAccessible(true);
      return constructor.newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot bind " + type.getName(), e);
    }
  }

  private static @Nullable Object convert(Object value, Type type, Faults faults) {
    return faults.parse(
        "",
        value,
        given -> {
          if (type instanceof ParameterizedType generic) {
            Type[] of = generic.getActualTypeArguments();
            return of.length == 1 ? list(given, of[0], faults) : map(given, of[1], faults);
          }
          Class<?> target = (Class<?>) type;
          if (target.isRecord()) {
            return record(object(given), target, faults);
          }
          return target == Object.class ? given : scalar(given, target);
        });
  }

  private static List<Object> list(Object value, Type itemType, Faults faults) {
    if (!(value instanceof List<?> items)) {
      throw new IllegalArgumentException("must be a list");
    }
    List<Object> bound = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      Object item = convert(items.get(i), itemType, faults.item(i));
      if (item != null) {
        bound.add(item);
      } else if (itemType instanceof Class<?> type && type.isRecord()) {
        // An empty stand-in keeps the indexes of later items right in their faults.
        bound.add(record(Map.of(), type, faults));
      }
    }
    return bound;
  }

  private static Map<String, Object> map(Object value, Type valueType, Faults faults) {
    Map<String, Object> bound = new LinkedHashMap<>();
    object(value)
        .forEach(
            (key, given) -> {
              String name = Names.trim(key.toString());
              Object item = convert(given, valueType, faults.under(name));
              if (item != null && bound.put(name, item) != null) {
                faults.add(name, "is given twice");
              }
            });
    return bound;
  }

  private static Map<?, ?> object(Object value) {
    if (value instanceof Map<?, ?> fields) {
      return fields;
    }
    throw new IllegalArgumentException("must be an object");
  }

  private static Object scalar(Object value, Class<?> type) {
    if (value instanceof Map || value instanceof List) {
      throw new IllegalArgumentException("must be a single value, not a list or an object");
    }
    String text = Names.trim(value.toString());
    if (type == Integer.class) {
      try {
        return new BigDecimal(text).intValueExact();
      } catch (NumberFormatException | ArithmeticException e) {
        throw new IllegalArgumentException("must be a whole number, but is '" + text + "'", e);
      }
    }
    if (type == Double.class) {
      try {
        return new BigDecimal(text).doubleValue();
      } catch (NumberFormatException e) {
        throw new IllegalArgumentException("must be a number, but is '" + text + "'", e);
      }
    }
    if (type == Boolean.class) {
      return Names.oneOf(new Boolean[] {true, false}, text);
    }
    return type.isEnum() ? Names.oneOf(type.getEnumConstants(), text) : text;
  }
}

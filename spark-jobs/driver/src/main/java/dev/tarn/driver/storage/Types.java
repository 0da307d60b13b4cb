package dev.tarn.driver.storage;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Tests an exception's type by name, for libraries that may be absent or relocated. */
public final class Types {
  private Types() {}

  /** Whether its class, or a superclass, has one of these simple names. */
  public static boolean isAny(Throwable thrown, String... names) {
    return Stream.<Class<?>>iterate(thrown.getClass(), Objects::nonNull, Class::getSuperclass)
        .map(Class::getSimpleName)
        .anyMatch(List.of(names)::contains);
  }
}

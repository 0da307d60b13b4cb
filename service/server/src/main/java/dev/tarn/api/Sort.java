package dev.tarn.api;

import dev.tarn.contract.input.InvalidInputException;
import dev.tarn.contract.input.Names;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads the order that a request asks of a list: "field", or "-field" for the reverse. A missing
 * value counts as the lowest.
 */
public final class Sort {
  /** Ends the description of each list's parameter. */
  public static final String HOW = " A leading - reverses the order.";

  private Sort() {}

  /** For a list that is sorted in memory. */
  public static <T> Comparator<T> comparator(String sort, Map<String, Comparator<T>> fields) {
    Comparator<T> order = field(sort, fields);
    return sort.startsWith("-") ? order.reversed() : order;
  }

  /** A term of an ORDER BY, from the SQL of each field. */
  public static String sql(String sort, Map<String, String> fields) {
    return field(sort, fields) + (sort.startsWith("-") ? " DESC NULLS LAST" : " NULLS FIRST");
  }

  private static <K> K field(String sort, Map<String, K> fields) {
    String name = sort.replaceFirst("^-", "");
    K found = fields.get(name);
    if (found == null) {
      throw new InvalidInputException(
          "sort", "'" + name + "' " + Names.unknown("field", name, new TreeSet<>(fields.keySet())));
    }
    return found;
  }

  public static <T, V extends Comparable<? super V>> Comparator<T> by(
      Function<T, @Nullable V> value) {
    Comparator<@Nullable V> order = Comparator.nullsFirst(Comparator.<V>naturalOrder());
    return (first, second) -> order.compare(value.apply(first), value.apply(second));
  }

  public static <T> Comparator<T> byName(Function<T, String> name) {
    return Comparator.comparing(name, String.CASE_INSENSITIVE_ORDER);
  }
}

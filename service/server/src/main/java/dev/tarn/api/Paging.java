package dev.tarn.api;

import dev.tarn.contract.input.Faults;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Which part of a list a request asks for.
 *
 * @param after the position of the last item that the caller has
 */
public record Paging(int limit, @Nullable Long after) {
  private static final int DEFAULT_LIMIT = 100;
  private static final int MAX_LIMIT = 1000;

  public static Paging of(@Nullable Integer limit, @Nullable String cursor) {
    Faults faults = new Faults();
    Paging paging = of(limit, cursor, faults);
    faults.throwIfAny();
    return paging;
  }

  public static Paging of(@Nullable Integer limit, @Nullable String cursor, Faults faults) {
    return new Paging(
        faults.inRange("limit", limit, 1, MAX_LIMIT, DEFAULT_LIMIT),
        faults.parse("cursor", cursor, Paging::position));
  }

  private static long position(String cursor) {
    if (!cursor.matches("\\d{1,18}")) {
      throw new IllegalArgumentException("must be the value of next from an earlier answer");
    }
    return Long.parseLong(cursor);
  }

  /** How many rows to fetch: one more than the limit shows whether the list goes on. */
  public int fetch() {
    return limit + 1;
  }

  public <T> Page<T> page(List<T> fetched, ToLongFunction<T> position) {
    if (fetched.size() <= limit) {
      return Page.whole(fetched);
    }
    return new Page<>(
        fetched.subList(0, limit), Long.toString(position.applyAsLong(fetched.get(limit - 1))));
  }
}

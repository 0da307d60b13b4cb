package dev.tarn.iceberg.tasks;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.tarn.iceberg.errors.TableFailure;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.apache.iceberg.Table;

/**
 * What the tasks of one sync have read on this executor. One delete file may apply to every data
 * file.
 */
public final class TaskCache {
  private static final long MAX_KEYS = 4_000_000;
  private static final LoadingCache<Table, TaskCache> BY_TABLE =
      CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(TaskCache::new));

  private record Entry(Object value, int weight) {}

  private final Cache<Object, Entry> entries =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(MAX_KEYS)
          .weigher((Object key, Entry entry) -> entry.weight())
          .softValues()
          .build();

  private TaskCache() {}

  static TaskCache of(Table table) {
    return BY_TABLE.getUnchecked(table);
  }

  static void forget(Table table) {
    BY_TABLE.invalidate(table);
  }

  /**
   * A key must always come with the same type of value, which nobody may change.
   *
   * @param weight how many boxed keys take as much memory as the value
   */
  @SuppressWarnings("unchecked")
  public <V> V get(Object key, Supplier<V> load, ToIntFunction<V> weight) {
    try {
      return (V)
          entries
              .get(
                  key,
                  () -> {
                    V value = load.get();
                    // A value that outweighed the cache would be loaded again for every data file.
                    return new Entry(value, (int) Math.min(weight.applyAsInt(value), MAX_KEYS / 3));
                  })
              .value();
    } catch (ExecutionException e) {
      throw TableFailure.of(e);
    }
  }
}

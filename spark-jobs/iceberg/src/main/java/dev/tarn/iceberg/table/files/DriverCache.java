package dev.tarn.iceberg.table.files;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.tarn.contract.conversion.TableName;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a driver keeps of each table's immutable files from one job to the next. A table has one
 * value of each class, so what a commit supersedes is freed at once. A value must name the files
 * that it came from, and its reader must compare them with those that the table has now.
 */
public final class DriverCache {
  private static final int KIB = 1024;
  private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 4;

  private record Key(TableName table, Class<?> kind) {}

  private record Entry(Object value, int weight) {}

  private static final Cache<Key, Entry> ENTRIES =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(MAX_BYTES / KIB)
          .weigher((Key key, Entry entry) -> entry.weight())
          .expireAfterAccess(1, TimeUnit.HOURS)
          .softValues()
          .build();

  private DriverCache() {}

  public static <V> @Nullable V get(TableName table, Class<V> kind) {
    Entry entry = ENTRIES.getIfPresent(new Key(table, kind));
    return entry == null ? null : kind.cast(entry.value());
  }

  /** The value must not be modified afterwards. {@code bytes} estimates the heap that it takes. */
  public static void put(TableName table, Object value, long bytes) {
    Key key = new Key(table, value.getClass());
    // Guava would first evict other tables for a value that it cannot keep.
    if (bytes > MAX_BYTES) {
      ENTRIES.invalidate(key);
    } else {
      ENTRIES.put(key, new Entry(value, (int) (bytes / KIB + 1)));
    }
  }

  /** Makes the next job read the table's files again. */
  public static void forget(TableName table) {
    ENTRIES.asMap().keySet().removeIf(key -> key.table().equals(table));
  }
}

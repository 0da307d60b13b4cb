package dev.tarn.iceberg.lake;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.MoreExecutors;
import java.util.Collection;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.data.DeleteLoader;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.ThreadPools;

/**
 * The deletes that an executor has read for one sync. One delete file may apply to every data file.
 */
final class DeleteCache {
  private static final long MAX_CACHED_FILE = 64 << 20;
  private static final long MAX_KEYS = 4_000_000;
  private static final int KEYS_PER_BITMAP = 1000;
  private static final LoadingCache<Table, DeleteCache> BY_TABLE =
      CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(DeleteCache::new));

  private final Cache<Object, Object> values =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(MAX_KEYS)
          .weigher(
              (Object key, Object value) ->
                  value instanceof Collection<?> keys ? keys.size() : KEYS_PER_BITMAP)
          .softValues()
          .build();

  private DeleteCache() {}

  /** The cache of this instance of a table, and so of one schema. */
  static DeleteCache of(Table table) {
    return BY_TABLE.getUnchecked(table);
  }

  static void forget(Table table) {
    BY_TABLE.invalidate(table);
  }

  /** A key must always come with the same type of value. */
  @SuppressWarnings("unchecked")
  <V> V get(Object key, Supplier<V> load) {
    V value = (V) values.getIfPresent(key);
    if (value == null) {
      value = load.get();
      values.put(key, value);
    }
    return value;
  }

  DeleteLoader loader(FileIO io, int files) {
    // Iceberg waits for its pool in steps of 10 ms.
    ExecutorService threads =
        files > 1 ? ThreadPools.getDeleteWorkerPool() : MoreExecutors.newDirectExecutorService();
    return new BaseDeleteLoader(io::newInputFile, threads) {
      @Override
      protected boolean canCache(long size) {
        return size < MAX_CACHED_FILE;
      }

      @Override
      protected <V> V getOrLoad(String location, Supplier<V> load, long size) {
        return get(location, load);
      }
    };
  }
}

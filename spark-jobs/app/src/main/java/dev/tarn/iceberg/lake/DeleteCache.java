package dev.tarn.iceberg.lake;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.data.DeleteLoader;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.StructLikeSet;

/**
 * The deletes that an executor has read for one sync. One delete file may apply to every data file.
 */
final class DeleteCache {
  private static final long MAX_CACHED_FILE = 64 << 20;
  private static final LoadingCache<Table, DeleteCache> BY_TABLE =
      CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(DeleteCache::new));

  private final Cache<Object, Object> values = CacheBuilder.newBuilder().softValues().build();

  private DeleteCache() {}

  /** The cache of this instance of a table, and so of one schema. */
  static DeleteCache of(Table table) {
    return BY_TABLE.getUnchecked(table);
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

  DeleteLoader loader(FileIO io) {
    return new BaseDeleteLoader(io::newInputFile) {
      @Override
      protected boolean canCache(long size) {
        return size < MAX_CACHED_FILE;
      }

      @Override
      protected <V> V getOrLoad(String location, Supplier<V> load, long size) {
        return get(location, load);
      }

      @Override
      public StructLikeSet loadEqualityDeletes(Iterable<DeleteFile> files, Schema keys) {
        Set<String> locations = new HashSet<>();
        files.forEach(file -> locations.add(file.location()));
        return get(locations, () -> super.loadEqualityDeletes(files, keys));
      }
    };
  }
}

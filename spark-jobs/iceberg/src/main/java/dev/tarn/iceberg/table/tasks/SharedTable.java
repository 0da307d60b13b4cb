package dev.tarn.iceberg.table.tasks;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.tarn.iceberg.table.errors.TableFailure;
import java.io.Serializable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SerializableSupplier;

/** A table for tasks to read. The id is its key in the cache of the JVM that runs them. */
public record SharedTable(SerializableSupplier<Table> table, long id) implements Serializable {
  private static final int KIB = 1024;
  private static final long MAX_WEIGHT = Runtime.getRuntime().maxMemory() / 8 / KIB;

  private record Key(long table, Object name) {}

  private record Entry(Object value, int weight) {}

  private static final Cache<Key, Entry> ENTRIES =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(MAX_WEIGHT)
          .weigher((Key key, Entry entry) -> entry.weight())
          .softValues()
          .build();

  SharedTable(SerializableSupplier<Table> table) {
    this(table, ThreadLocalRandom.current().nextLong());
  }

  public Table get() {
    return table.get();
  }

  /** Frees what this JVM has cached for the table. */
  void forget() {
    ENTRIES.asMap().keySet().removeIf(key -> key.table() == id);
  }

  /**
   * Caches what tasks read, in an eighth of the executor's heap, since one delete file may apply to
   * every data file. A name must always have the same type of value, which must not be modified.
   */
  @SuppressWarnings("unchecked")
  public <V> V cached(Object name, Supplier<V> load, ToLongFunction<V> bytes) {
    try {
      return (V)
          ENTRIES
              .get(
                  new Key(id, name),
                  () -> {
                    V value = load.get();
                    // A value that outweighed the cache would be loaded again for every data file.
                    long weight = Math.min(bytes.applyAsLong(value) / KIB + 1, MAX_WEIGHT / 2);
                    return new Entry(value, (int) weight);
                  })
              .value();
    } catch (ExecutionException e) {
      throw TableFailure.of(e);
    }
  }
}

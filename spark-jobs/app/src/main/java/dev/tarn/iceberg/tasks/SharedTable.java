package dev.tarn.iceberg.tasks;

import java.io.Serializable;
import org.apache.iceberg.Table;
import org.apache.spark.broadcast.Broadcast;

/** A table as tasks see it. It was sent to each executor once. */
public record SharedTable(Broadcast<Table> sent) implements Serializable {
  public Table get() {
    return sent.value();
  }

  public TaskCache cache() {
    return TaskCache.of(get());
  }
}

package dev.tarn.iceberg.table.tasks;

import com.google.common.collect.AbstractIterator;
import dev.tarn.iceberg.table.errors.TableFailure;
import java.util.Iterator;
import java.util.function.Supplier;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * Iterates over a file, and names it in failures. It closes the file at its end, and in a task also
 * when the task ends.
 */
public final class FileIterator<T> extends AbstractIterator<T> {
  private final String location;
  private final Supplier<CloseableIterable<T>> open;
  private @Nullable CloseableIterable<T> file;
  private @Nullable Iterator<T> items;

  public FileIterator(String location, Supplier<CloseableIterable<T>> open) {
    this.location = location;
    this.open = open;
  }

  @Override
  protected @Nullable T computeNext() {
    try {
      if (items == null) {
        TaskContext task = TaskContext.get();
        if (task != null) {
          task.addTaskCompletionListener((TaskCompletionListener) ended -> close());
        }
        file = open.get();
        items = file.iterator();
      }
      if (items.hasNext()) {
        return items.next();
      }
    } catch (RuntimeException e) {
      close();
      throw TableFailure.inFile(location, e);
    }
    close();
    return endOfData();
  }

  /** Drops the references too: the task keeps its listeners, which must not keep row groups. */
  private void close() {
    org.apache.commons.io.IOUtils.closeQuietly(file);
    file = null;
    items = null;
  }
}

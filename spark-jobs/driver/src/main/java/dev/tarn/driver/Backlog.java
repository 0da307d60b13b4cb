package dev.tarn.driver;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** What waits to be reported, in order and in bounded memory. Any thread may add to it. */
final class Backlog<T> {
  static final int MAX_CHARACTERS = 16 * 1024 * 1024;
  private static final int OVERHEAD = 100;
  private static final int ITEMS_PER_TAKE = 500;
  private static final int CHARACTERS_PER_TAKE = 1024 * 1024;

  private final Queue<T> items = new ConcurrentLinkedQueue<>();
  private final Semaphore room = new Semaphore(MAX_CHARACTERS, true);
  private final ToIntFunction<T> length;

  Backlog(ToIntFunction<T> length) {
    this.length = length;
  }

  /** Waits for room. */
  void add(T item) {
    room.acquireUninterruptibly(weight(item));
    items.add(item);
  }

  /** Makes room by dropping the oldest items, and returns how many. */
  int push(T item) {
    int dropped = 0;
    while (!room.tryAcquire(weight(item))) {
      dropped += poll() == null ? 0 : 1;
    }
    items.add(item);
    return dropped;
  }

  /** The oldest items: as many as the service stores in one go. */
  List<T> take() {
    List<T> taken = new ArrayList<>();
    int characters = 0;
    T item;
    while (taken.size() < ITEMS_PER_TAKE
        && characters < CHARACTERS_PER_TAKE
        && (item = poll()) != null) {
      taken.add(item);
      characters += weight(item);
    }
    return taken;
  }

  boolean isEmpty() {
    return items.isEmpty();
  }

  private @Nullable T poll() {
    T item = items.poll();
    if (item != null) {
      room.release(weight(item));
    }
    return item;
  }

  private int weight(T item) {
    return Math.min(OVERHEAD + length.applyAsInt(item), MAX_CHARACTERS);
  }
}

package dev.tarn.oms.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterators;
import dev.tarn.testing.SharedSpark;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.junit.jupiter.api.Test;

class TasksTest {
  private static final CountDownLatch CLOSED = new CountDownLatch(1);
  private static volatile Thread caller;

  private final JavaSparkContext spark =
      JavaSparkContext.fromSparkContext(SharedSpark.get().sparkContext());
  private final JavaRDD<Packed> oneRow =
      spark.parallelize(List.of("abcdef"), 1).map(key -> new Packed(key, new byte[1]));

  @Test
  void aFinishedSortIsFreed() {
    JavaRDD<Packed> sorted;
    try (Tasks tasks = new Tasks(SharedSpark.get())) {
      sorted = tasks.sort(oneRow, 1);
      assertThat(count(tasks, sorted)).containsExactly(1);
      assertThat(hasShuffle(sorted)).isTrue();
    }
    assertThat(hasShuffle(sorted)).isFalse();
  }

  @Test
  void anInterruptedSortKeepsItsShuffleForTheTasksThatStillRun() {
    caller = Thread.currentThread();
    JavaRDD<Packed> slow =
        oneRow.map(
            row -> {
              caller.interrupt();
              CLOSED.await();
              return row;
            });
    JavaRDD<Packed> sorted;
    try (Tasks tasks = new Tasks(SharedSpark.get())) {
      sorted = tasks.sort(slow, 1);
      assertThatThrownBy(() -> count(tasks, sorted)).isInstanceOf(InterruptedException.class);
    } finally {
      CLOSED.countDown();
    }

    assertThat(hasShuffle(sorted)).isTrue();
    await().until(() -> spark.statusTracker().getActiveJobIds().length == 0);
    assertThat(oneRow.count()).isEqualTo(1);
  }

  private static List<Integer> count(Tasks tasks, JavaRDD<Packed> rows) {
    return tasks.collect(rows, part -> List.of(Iterators.size(part)));
  }

  private boolean hasShuffle(JavaRDD<Packed> sorted) {
    RDD<?> shuffled = sorted.rdd().dependencies().head().rdd();
    return ((MapOutputTrackerMaster) spark.env().mapOutputTracker())
        .containsShuffle(((ShuffleDependency<?, ?, ?>) shuffled.dependencies().head()).shuffleId());
  }
}

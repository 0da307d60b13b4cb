package dev.tarn.iceberg.deletes.keys;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DeletedKeysTest {

  @Test
  void findsEveryKeyAfterItHasGrownManyTimes() {
    DeletedKeys deleted = new DeletedKeys();
    for (int id = 0; id < 400_000; id += 2) {
      deleted.add(key(id), 0, key(id).length, 5);
    }

    assertThat(
            IntStream.range(0, 400_000)
                .filter(id -> deleted.removes(key(id), 0, key(id).length, 4) != (id % 2 == 0)))
        .isEmpty();
  }

  /** From 3 to 17 bytes long. */
  private static byte[] key(int id) {
    return ("k".repeat(id % 10 + 1) + "-" + id).getBytes(StandardCharsets.UTF_8);
  }
}

package dev.tarn.oms.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.junit.jupiter.api.Test;

class MetastoreClientTest {
  @Test
  void aMissingTableIsLeftOutThoughGluesClientFailsOnIt() {
    assertThat(MetastoreClient.existing(List.of("a", "gone", "b"), this::asGlue))
        .containsExactly("a", "b");
    assertThatThrownBy(() -> MetastoreClient.existing(List.of("gone", "denied"), this::asGlue))
        .isInstanceOf(MetaException.class);
  }

  private List<Object> asGlue(List<String> names) {
    if (names.contains("gone")) {
      return ExceptionUtils.rethrow(new NoSuchObjectException());
    }
    return names.contains("denied")
        ? ExceptionUtils.rethrow(new MetaException())
        : List.copyOf(names);
  }
}

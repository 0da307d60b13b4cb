package dev.tarn.iceberg;

import static dev.tarn.contract.conversion.Method.REGISTER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.Method;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The catalog applies a commit and then reports a conflict or an internal error. */
class MisreportedCommitTest {
  @ParameterizedTest
  @CsvSource({
    "REGISTER, false, true", "REGISTER, true, true", "CDC, false, true",
    "REGISTER, false, false", "REGISTER, true, false", "CDC, false, false"
  })
  void noFileOfEitherTableIsLost(Method method, boolean compactSource, boolean asConflict) {
    String[] flags = {"--retain", "0s", "--compact_source=" + compactSource};
    // REGISTER commits to pin, house and publish. The first round registers the table.
    for (int commit = 1; commit <= (method == REGISTER ? 3 : 1); commit++) {
      Source source = new Lake(TestCatalog.REST).create("t").append(0, 5);
      for (int round = 0; round < 2; round++) {
        List<String> rows = Contents.rows(source.deleteByPosition(round).table());
        RestCatalogServer.misreport(commit, asConflict);

        ConversionResult result = source.trySync(method, flags);

        assertThat(RestCatalogServer.hasMisreported()).isTrue();
        assertThat(result.errorCode()).as("%s", result).isIn(null, "UNAVAILABLE");
        source.sync(method, flags);
        source.expire();
        assertThat(Contents.rows(source.table())).isEqualTo(rows);
        assertThat(Contents.rows(source.cow())).isEqualTo(rows);
      }
    }
  }
}

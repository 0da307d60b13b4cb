package dev.tarn.iceberg;

import static dev.tarn.contract.conversion.Method.CDC;
import static dev.tarn.contract.conversion.Method.REGISTER;
import static dev.tarn.contract.conversion.SyncStatus.FAILED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.ConversionResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/** Tables that Tarn must not or cannot convert. */
class RefusalTest {
  private final Lake lake = new Lake();
  private final Source source = lake.create("t").append(0, 5).deleteByPosition(1);

  @Test
  void theCowTableOfAnotherSourceOrMethodIsNeverTouched() {
    source.sync();
    String metadata = Contents.metadataFile(source.cow());

    assertThat(source.trySync(CDC).message()).contains("is the REGISTER table of");
    assertThat(lake.create("T").trySync(REGISTER, "--cow_table", "t_cow").errorCode())
        .isEqualTo("TARGET_TAKEN");
    assertThat(Contents.metadataFile(source.cow())).isEqualTo(metadata);
  }

  @Test
  void aViewOrACopyOfACowTableIsNotTarns() {
    source.sync();
    lake.catalog
        .buildTable(lake.identifier("copy"), Lake.COLUMNS)
        .withProperties(source.cow().properties())
        .create();
    lake.sql("CREATE VIEW $.recent AS SELECT 1 AS one");

    assertThat(source.trySync(REGISTER, "--cow_table", "copy").errorCode())
        .isEqualTo("TARGET_TAKEN");
    assertThat(source.trySync(REGISTER, "--cow_table", "recent").errorCode())
        .isEqualTo("TARGET_TAKEN");
  }

  @Test
  void aCowTableOfANewerTarnIsLeftAlone() {
    source.sync();
    source.cow().updateProperties().set("tarn.format-version", "2").commit();

    assertThat(source.trySync(REGISTER).message()).contains("tarn.format-version 2");
    assertThat(lake.drop("t_cow", "t").of("t").errorCode()).isEqualTo("UNSUPPORTED_TABLE");
  }

  @Test
  void aCowTableIsNoSource() {
    source.sync();

    assertThat(new Source(lake, "t_cow").trySync(REGISTER).errorCode())
        .isEqualTo("UNSUPPORTED_TABLE");
  }

  @Test
  void aFormatThatTarnDoesNotKnowIsRefused() {
    assertThat(lake.create("v4", "format-version", "4").trySync(REGISTER).message())
        .contains("format version 4");
  }

  @Test
  void aTypeThatSparkCannotHoldIsRefusedAndNotRounded() {
    for (Type type : List.of(Types.TimeType.get(), Types.TimestampNanoType.withZone())) {
      Source typed = lake.create("t_" + type, "format-version", "3").append(0, 3).deleteByKey(1);
      typed.table().updateSchema().addColumn("at", type).commit();

      assertThat(typed.trySync(REGISTER).errorCode()).isEqualTo("UNSUPPORTED_TABLE");
    }
  }

  @Test
  void aSourceThatListsAFileTwiceFailsAndKeepsNoPin() {
    source
        .table()
        .newFastAppend()
        .appendFile(Contents.files(source.table()).get(0).file())
        .commit();

    assertThat(source.trySync(REGISTER).message()).contains("twice");
    assertThat(source.pins()).isEmpty();
  }

  @Test
  void aDamagedDataFileFailsTheSyncAndLeavesBothTablesAsTheyWere() throws IOException {
    source.sync();
    List<String> rows = Contents.rows(source.cow());
    List<String> pins = source.pins();
    source.append(5, 9).deleteByPosition(6);
    String damaged = Contents.mayHold(source.table(), 6).get(0).file().location();
    Files.writeString(Path.of(damaged.substring("file:".length())), "not parquet");

    ConversionResult result = source.trySync(REGISTER);

    assertThat(result.status()).isEqualTo(FAILED);
    assertThat(result.message()).startsWith("Cannot sync " + lake.name("t")).doesNotContain("\n");
    assertThat(Contents.rows(source.cow())).isEqualTo(rows);
    assertThat(source.pins()).isEqualTo(pins);
  }

  @Test
  void withCredentialsPerTableRegisterPointsToCdcWhichWorks() {
    Source vended = new Lake(TestCatalog.VENDING).create("t").append(0, 5).deleteByPosition(1);

    for (int attempt = 0; attempt < 2; attempt++) {
      ConversionResult result = vended.trySync(REGISTER);
      assertThat(result.errorCode()).as("%s", result).isEqualTo("FILES_UNREADABLE");
      assertThat(result.message()).contains("use the CDC method");
    }

    assertThat(vended.lake().drop("t_cow", null).failure()).isNull();
    vended.sync(CDC);
    vended.deleteByKey(2).sync(CDC, "--retain", "0s", "--verify");
  }
}

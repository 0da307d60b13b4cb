package dev.tarn.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.client.ApiException;
import dev.tarn.client.model.Job;
import dev.tarn.client.model.UpkeepRequest;
import dev.tarn.client.model.UpkeepResult;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * The table "t" of a new schema, which starts with the snapshots and files of another table. What
 * is then written to it lies in a folder of its own.
 */
record Twin(Rig rig, String schema, Path folder) {
  static Twin of(Rig rig, Table original, int format) {
    String schema = rig.name();
    Path folder = rig.data("lake").resolve(schema).resolve("t");
    TableMetadata metadata =
        TableMetadata.buildFrom(((HasTableOperations) original).operations().current())
            .assignUUID(UUID.randomUUID().toString())
            .setLocation("file:" + folder)
            .upgradeFormatVersion(format)
            .build();
    // Outside the folder, so that it does not count as written.
    String first = "file:" + folder.resolveSibling("first.metadata.json");
    TableMetadataParser.write(metadata, original.io().newOutputFile(first));
    rig.catalog.registerTable(TableIdentifier.of(schema, "t"), first);
    return new Twin(rig, schema, folder);
  }

  Table load() {
    rig.catalog.invalidateTable(TableIdentifier.of(schema, "t"));
    return rig.load(schema, "t");
  }

  /** From the request to its result. */
  UpkeepResult upkeep(UpkeepRequest options) throws ApiException {
    Job job = rig.tarn.upkeep(schema, "t", options);
    rig.finish(job);
    return (UpkeepResult) rig.tarn.api.results(job).get(0);
  }

  /** The size of all new files, metadata included. */
  long bytesWritten() {
    return FileUtils.sizeOfDirectory(folder.toFile());
  }

  /** The size of the new data and delete files. */
  long contentBytesWritten() {
    return FileUtils.sizeOfDirectory(folder.resolve("data").toFile());
  }

  void assertNoDeleteApplies() {
    assertThat(LargeTable.files(load())).allMatch(task -> task.deletes().isEmpty());
  }
}

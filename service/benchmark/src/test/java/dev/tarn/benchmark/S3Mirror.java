package dev.tarn.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.Method;
import dev.tarn.client.model.SyncInput;
import dev.tarn.e2e.CatalogOptions;
import dev.tarn.e2e.Neighbours;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * The bytes that pass between Spark and S3 in a first MIRROR. In the baseline the CoW table's
 * catalog has another endpoint, so the files are streamed.
 */
record S3Mirror(Rig rig, Catalog catalog, String schema, List<SlowProxy> proxies) {
  private static final double AT_MOST_PERCENT = 2;

  static void run(Rig rig) throws Exception {
    if (System.getenv(Neighbours.TOOLS) == null) {
      Report.row("The first MIRROR on S3", "not run: set " + Neighbours.TOOLS, "", "", "");
      return;
    }
    try (Neighbours neighbours = new Neighbours(rig.data(rig.name()))) {
      String s3 = neighbours.s3();
      String glue = neighbours.glue();
      try (SlowProxy near = new SlowProxy(s3);
          SlowProxy far = new SlowProxy(s3)) {
        rig.tarn.sparkDefaults(
            CatalogOptions.glue(near.endpoint(), glue).sparkConf("near")
                + CatalogOptions.glue(far.endpoint(), glue).sparkConf("far"));
        new S3Mirror(rig, CatalogOptions.glue(s3, glue).open(), rig.name(), List.of(near, far))
            .compare();
      }
    }
  }

  private void compare() throws Exception {
    Table source = upload(rig.load(rig.large().copy(2), "t"));
    long copied = bytesOfMirror(source, "near");
    long streamed = bytesOfMirror(source, "far");
    double percent = 100.0 * copied / rig.large().bytes();
    Report.row(
        "The first MIRROR of %s on S3: bytes through Spark, in both directions"
            .formatted(Report.megabytes(rig.large().bytes())),
        "%s, %s%% of the table".formatted(Report.megabytes(copied), Report.number(percent)),
        Report.megabytes(streamed),
        Report.times((double) streamed / copied) + " fewer",
        Report.target("under 2%", percent < AT_MOST_PERCENT));
  }

  private long bytesOfMirror(Table source, String cowCatalog) throws Exception {
    SyncInput entry = new SyncInput().catalog("near").schema(schema).morTable("t");
    long before = bytes();
    rig.convert(
        new ConversionRequest()
            .method(Method.MIRROR)
            .addSyncsItem(entry.cowCatalog(cowCatalog).cowTable(cowCatalog)));
    long passed = bytes() - before;
    assertThat(digests(catalog.loadTable(TableIdentifier.of(schema, cowCatalog))))
        .isEqualTo(digests(source));
    return passed;
  }

  private long bytes() {
    return proxies.stream().mapToLong(SlowProxy::bytes).sum();
  }

  private Table upload(Table local) throws IOException {
    ((SupportsNamespaces) catalog).createNamespace(Namespace.of(schema));
    Table table = catalog.createTable(TableIdentifier.of(schema, "t"), local.schema());
    AppendFiles append = table.newAppend();
    for (FileScanTask task : LargeTable.files(local)) {
      DataFile file = task.file();
      String location = table.locationProvider().newDataLocation(rig.name() + ".parquet");
      try (InputStream in = local.io().newInputFile(file.location()).newStream();
          OutputStream out = table.io().newOutputFile(location).create()) {
        in.transferTo(out);
      }
      append.appendFile(DataFiles.builder(table.spec()).copy(file).withPath(location).build());
    }
    append.commit();
    return table;
  }

  private static List<String> digests(Table table) throws IOException {
    List<String> digests = new ArrayList<>();
    for (FileScanTask task : LargeTable.files(table)) {
      try (InputStream in = table.io().newInputFile(task.file().location()).newStream()) {
        digests.add(DigestUtils.sha256Hex(in));
      }
    }
    return digests.stream().sorted().toList();
  }
}

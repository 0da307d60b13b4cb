package dev.tarn.iceberg.testing;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.avro.PlannedDataReader;
import org.apache.iceberg.data.orc.GenericOrcReader;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.orc.ORC;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.ByteBuffers;

/** Reads tables with Iceberg's generic reader, which shares no code with Tarn or Spark. */
public final class Contents {
  private Contents() {}

  /** The rows as sorted text. */
  public static List<String> rows(Table table) {
    return text(IcebergGenerics.read(table).build());
  }

  public static List<String> rowsAt(Table table, long snapshotId) {
    return text(IcebergGenerics.read(table).useSnapshot(snapshotId).build());
  }

  public static Map<Long, String> idsAndNames(Table table) {
    return list(IcebergGenerics.read(table).build()).stream()
        .collect(toMap(row -> (Long) row.getField("id"), row -> (String) row.getField("name")));
  }

  public static List<Long> ids(Table table) {
    return list(IcebergGenerics.read(table).select("id").build()).stream()
        .map(row -> (Long) row.getField("id"))
        .sorted()
        .toList();
  }

  /** Every manifest list, manifest, data file and delete file that a snapshot needs. */
  public static Set<String> reachable(Table table) {
    return reachable(table, table.snapshots());
  }

  public static Set<String> reachable(Table table, Iterable<Snapshot> snapshots) {
    Set<String> files = new HashSet<>();
    for (Snapshot snapshot : snapshots) {
      files.add(snapshot.manifestListLocation());
      for (ManifestFile manifest : snapshot.allManifests(table.io())) {
        if (files.add(manifest.path())) {
          List<? extends ContentFile<?>> listed =
              manifest.content() == ManifestContent.DATA
                  ? list(ManifestFiles.read(manifest, table.io(), table.specs()))
                  : list(ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs()));
          listed.forEach(file -> files.add(file.location()));
        }
      }
    }
    return files;
  }

  public static List<FileScanTask> files(Table table) {
    return list(table.newScan().planFiles());
  }

  public static List<String> locations(Table table) {
    return files(table).stream().map(task -> task.file().location()).sorted().toList();
  }

  public static List<FileScanTask> mayHold(Table table, long id) {
    return list(table.newScan().filter(Expressions.equal("id", id)).ignoreResiduals().planFiles());
  }

  /** The id of every row of a file, deleted or not, in the file's order. */
  public static List<Record> ofFile(Table table, DataFile file) {
    return read(
        table.io().newInputFile(file.location()),
        file.format(),
        table.schema().select("id"),
        Map.of());
  }

  public static List<Record> read(
      InputFile file, FileFormat format, Schema columns, Map<Integer, ?> constants) {
    return list(
        switch (format) {
          case PARQUET ->
              Parquet.read(file)
                  .project(columns)
                  .createReaderFunc(
                      stored -> GenericParquetReaders.buildReader(columns, stored, constants))
                  .<Record>build();
          case AVRO ->
              Avro.read(file)
                  .project(columns)
                  .createResolvingReader(wanted -> PlannedDataReader.create(wanted, constants))
                  .<Record>build();
          case ORC ->
              ORC.read(file)
                  .project(
                      TypeUtil.selectNot(
                          columns,
                          Sets.union(constants.keySet(), MetadataColumns.metadataFieldIds())))
                  .createReaderFunc(
                      stored -> GenericOrcReader.buildReader(columns, stored, constants))
                  .<Record>build();
          case PUFFIN, METADATA -> throw new IllegalArgumentException(file + " holds no rows");
        });
  }

  /** Every file in the table's folder, listed or not. */
  public static List<Path> onDisk(Table table) {
    return onDisk(table.location());
  }

  /**
   * What orphan removal would take, less Tarn's ledgers and notes and the catalog's metadata files.
   */
  public static List<Path> unlisted(Table table) {
    Set<String> needed = reachable(table);
    table.snapshots().forEach(snapshot -> needed.addAll(ledgerOf(snapshot)));
    return onDisk(table).stream()
        .filter(
            file ->
                !needed.contains("file:" + file)
                    && !file.toString().endsWith(".metadata.json")
                    && !file.endsWith("version-hint.text")
                    && !file.getParent().endsWith("tarn-notes"))
        .toList();
  }

  /** The files of a snapshot's ledger, from the oldest. */
  public static List<String> ledgerOf(Snapshot snapshot) {
    String newest = snapshot.summary().get("tarn.ledger");
    if (newest == null) {
      return List.of();
    }
    Stream<String> earlier =
        Stream.ofNullable(snapshot.summary().get("tarn.ledger-base"))
            .flatMap(names -> Stream.of(names.split(",", -1)))
            .map(name -> newest.substring(0, newest.lastIndexOf('/') + 1) + name);
    return Stream.concat(earlier, Stream.of(newest)).toList();
  }

  /** None with REWRITE, and otherwise at most one of the chosen kind for each data file. */
  public static void assertOnlyChosenDeletes(Table cow) {
    String choice = cow.properties().get("tarn.deletes");
    List<DeleteFile> deletes = SpecReader.deleteFiles(cow);
    assertThat(deletes)
        .allMatch(
            file ->
                choice != null
                    && file.content() == FileContent.POSITION_DELETES
                    && (file.format() == FileFormat.PUFFIN) == choice.equals("VECTORS"));
    assertThat(deletes)
        .extracting(DeleteFile::referencedDataFile)
        .doesNotHaveDuplicates()
        .isSubsetOf(SpecReader.dataFiles(cow).stream().map(DataFile::location).toList());
  }

  /** Every snapshot has all of its files. */
  public static void assertWhole(Table table) {
    assertWhole(table, table.snapshots());
  }

  public static void assertWhole(Table table, Iterable<Snapshot> snapshots) {
    assertThat(reachable(table, snapshots))
        .allMatch(file -> Files.exists(Path.of(file.replaceFirst("^file:", ""))));
  }

  public static List<Path> onDisk(String location) {
    Path folder = Path.of(location.replaceFirst("^file:", ""));
    if (!Files.exists(folder)) {
      return List.of();
    }
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths
          .filter(Files::isRegularFile)
          .filter(path -> !path.toString().endsWith(".crc"))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Every name in any Parquet file in the table's folder. */
  public static List<Object> namesOnDisk(Table table) {
    return onDisk(table).stream()
        .filter(path -> path.toString().endsWith(".parquet"))
        .flatMap(
            path ->
                read(
                    table.io().newInputFile("file:" + path),
                    FileFormat.PARQUET,
                    table.schema().select("name"),
                    Map.of())
                    .stream())
        .map(row -> row.getField("name"))
        .toList();
  }

  public static String metadataFile(Table table) {
    return ((HasTableOperations) table).operations().current().metadataFileLocation();
  }

  // With deletes, the reader appends the columns that it needs for them.
  private static List<String> text(CloseableIterable<Record> rows) {
    return list(rows).stream().map(Contents::text).sorted().toList();
  }

  public static String text(Record row) {
    return text(row, row.size());
  }

  public static String show(Object value) {
    Object plain = value instanceof ByteBuffer buffer ? ByteBuffers.toByteArray(buffer) : value;
    return plain instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : String.valueOf(plain);
  }

  public static String text(Record row, int fields) {
    List<String> values = new ArrayList<>();
    for (int i = 0; i < fields; i++) {
      if (!row.struct().fields().get(i).name().equals("_pos")) {
        values.add(show(row.get(i)));
      }
    }
    return String.join("|", values);
  }

  public static <T> List<T> list(CloseableIterable<T> items) {
    List<T> list = new ArrayList<>();
    try (items) {
      items.forEach(list::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return list;
  }
}

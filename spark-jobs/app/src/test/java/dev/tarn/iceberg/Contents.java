package dev.tarn.iceberg;

import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.io.CloseableIterable;

/** Reads tables with Iceberg's generic reader, which shares no code with Tarn or Spark. */
final class Contents {
  private Contents() {}

  /** The rows as sorted text. */
  static List<String> rows(Table table) {
    return text(IcebergGenerics.read(table).build());
  }

  static List<String> rowsAt(Table table, long snapshotId) {
    return text(IcebergGenerics.read(table).useSnapshot(snapshotId).build());
  }

  static Map<Long, String> idsAndNames(Table table) {
    return list(IcebergGenerics.read(table).build()).stream()
        .collect(toMap(row -> (Long) row.getField("id"), row -> (String) row.getField("name")));
  }

  /** Each row that has a row id, with its lineage columns. */
  static List<String> lineage(Table table) {
    if (!TableUtil.supportsRowLineage(table)) {
      return List.of();
    }
    Schema columns = MetadataColumns.schemaWithRowLineage(table.schema().select("id"));
    return list(IcebergGenerics.read(table).project(columns).build()).stream()
        .filter(row -> row.get(1) != null)
        .map(Contents::text)
        .toList();
  }

  /** Every manifest list, manifest, data file and delete file that a snapshot needs. */
  static Set<String> reachable(Table table) {
    Set<String> files = new HashSet<>();
    for (Snapshot snapshot : table.snapshots()) {
      files.add(snapshot.manifestListLocation());
      for (ManifestFile manifest : snapshot.allManifests(table.io())) {
        if (files.add(manifest.path())) {
          files.addAll(list(ManifestFiles.readPaths(manifest, table.io(), table.specs())));
        }
      }
    }
    return files;
  }

  static List<FileScanTask> files(Table table) {
    return list(table.newScan().planFiles());
  }

  static List<String> locations(Table table) {
    return files(table).stream().map(task -> task.file().location()).sorted().toList();
  }

  static List<FileScanTask> mayHold(Table table, long id) {
    return list(table.newScan().filter(Expressions.equal("id", id)).ignoreResiduals().planFiles());
  }

  /** The id of every row of a file, deleted or not, in the file's order. */
  static List<Record> ofFile(Table table, FileScanTask task) {
    return list(
        FormatModelRegistry.<Record, Object>readBuilder(
                task.file().format(), Record.class, table.io().newInputFile(task.file()))
            .project(table.schema().select("id"))
            .build());
  }

  /** Every file in the table's folder, listed or not. */
  static List<Path> onDisk(Table table) {
    Path folder = Path.of(table.location().replaceFirst("^file:", ""));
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
  static List<Object> namesOnDisk(Table table) {
    return onDisk(table).stream()
        .filter(path -> path.toString().endsWith(".parquet"))
        .flatMap(
            path ->
                list(
                    FormatModelRegistry.<Record, Object>readBuilder(
                            FileFormat.PARQUET,
                            Record.class,
                            table.io().newInputFile("file:" + path))
                        .project(table.schema().select("name"))
                        .build())
                    .stream())
        .map(row -> row.getField("name"))
        .toList();
  }

  static String metadataFile(Table table) {
    return ((HasTableOperations) table).operations().current().metadataFileLocation();
  }

  // With deletes, the reader appends the columns that it needs for them.
  private static List<String> text(CloseableIterable<Record> rows) {
    return list(rows).stream().map(Contents::text).sorted().toList();
  }

  private static String text(Record row) {
    List<String> values = new ArrayList<>();
    for (int i = 0; i < row.size(); i++) {
      if (!row.struct().fields().get(i).name().equals("_pos")) {
        values.add(String.valueOf(row.get(i)));
      }
    }
    return String.join("|", values);
  }

  private static <T> List<T> list(CloseableIterable<T> items) {
    List<T> list = new ArrayList<>();
    try (items) {
      items.forEach(list::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return list;
  }
}

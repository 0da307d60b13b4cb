package dev.tarn.iceberg.table.files;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.tarn.contract.conversion.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Table metadata, committed or not, with the means to read and write its files. */
public record TableView(TableName name, TableMetadata metadata, FileIO io) {

  /** Returns every live data file of the snapshot, even one whose entry claims no rows. */
  public List<ListedFile> dataFiles(@Nullable Snapshot snapshot) {
    Map<Integer, PartitionSpec> specs = specs();
    return TableFiles.flatMapInParallel(
        ManifestEntries.manifestsOf(snapshot, ManifestContent.DATA, io),
        manifest -> dataFiles(manifest, specs));
  }

  /** Every live delete file of the snapshot. */
  public List<ListedDelete> deleteFiles(@Nullable Snapshot snapshot) {
    Map<Integer, PartitionSpec> specs = specs();
    return TableFiles.flatMapInParallel(
        ManifestEntries.manifestsOf(snapshot, ManifestContent.DELETES, io),
        manifest -> deleteFiles(manifest, specs));
  }

  /** Pass the result of {@link #specs}. */
  public List<ListedFile> dataFiles(ManifestFile manifest, Map<Integer, PartitionSpec> specs) {
    return ManifestEntries.dataFiles(manifest, io, specs).stream()
        .map(
            file ->
                new ListedFile(
                    file,
                    requireNonNull(specs.get(file.specId())),
                    file.dataSequenceNumber(),
                    Objects.equals(file.sortOrderId(), metadata.defaultSortOrderId())))
        .toList();
  }

  public List<ListedDelete> deleteFiles(ManifestFile manifest, Map<Integer, PartitionSpec> specs) {
    return ManifestEntries.deleteFiles(manifest, io, specs).stream()
        .map(
            file ->
                new ListedDelete(
                    file, requireNonNull(specs.get(file.specId())), file.dataSequenceNumber()))
        .toList();
  }

  /** Pass the result of {@link #specs}. */
  public List<? extends Listed> files(ManifestFile manifest, Map<Integer, PartitionSpec> specs) {
    return manifest.content() == ManifestContent.DATA
        ? dataFiles(manifest, specs)
        : deleteFiles(manifest, specs);
  }

  /** The current schema, and then the others from the newest to the oldest. */
  public List<Schema> schemas() {
    return Stream.concat(Stream.of(metadata.schema()), Lists.reverse(metadata.schemas()).stream())
        .distinct()
        .toList();
  }

  /**
   * Returns the partition specs, with dropped columns restored. Iceberg's own specs read the
   * partition values of a dropped column as null, which would apply one partition's deletes to all.
   */
  public Map<Integer, PartitionSpec> specs() {
    Map<Integer, PartitionSpec> specs = new HashMap<>(metadata.specsById());
    specs.replaceAll(
        (id, spec) -> hasColumns(metadata.schema(), spec) ? spec : withDroppedColumns(spec));
    return specs;
  }

  private PartitionSpec withDroppedColumns(PartitionSpec spec) {
    Map<Integer, Types.NestedField> columns = new HashMap<>();
    for (Schema schema : schemas()) {
      for (PartitionField field : spec.fields()) {
        int id = field.sourceId();
        if (schema.findType(id) != null) {
          columns.putIfAbsent(
              id, Types.NestedField.optional(id, "_column_" + id, schema.findType(id)));
        }
      }
    }
    Schema schema = new Schema(List.copyOf(columns.values()));
    return hasColumns(schema, spec) ? spec.toUnbound().bind(schema) : spec;
  }

  public static boolean hasColumns(Schema schema, PartitionSpec spec) {
    return spec.fields().stream()
        .allMatch(
            field -> field.transform().isVoid() || schema.findField(field.sourceId()) != null);
  }

  public long targetFileSize() {
    long bytes =
        NumberUtils.toLong(metadata.property(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, ""));
    return bytes > 0 ? bytes : TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT;
  }

  /** Its properties, with only such write settings as work. */
  public Map<String, String> properties() {
    return WriteProperties.usable(metadata.properties(), metadata.location());
  }

  public LocationProvider locations() {
    return LocationProviders.locationsFor(metadata.location(), properties());
  }

  /** The table has the {@link #properties} that work. */
  public Table asTable() {
    Map<String, String> usable = properties();
    return new BaseTable(new StaticTableOperations(metadata, io, locations()), name.toString()) {
      @Override
      public Map<String, String> properties() {
        return usable;
      }
    };
  }
}

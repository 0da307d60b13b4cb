package dev.tarn.iceberg.lake;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.DeleteFilter;
import org.apache.iceberg.data.DeleteLoader;
import org.apache.iceberg.data.IdentityPartitionConverters;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.DeleteCounter;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PartitionUtil;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Finds the positions that a data file's deletes hit. It reads the deletes and the columns that
 * they match on, and nothing else.
 *
 * @param droppedFields by id; an equality delete may be older than the drop of its column
 */
public record DeletedRows(Map<Integer, Types.NestedField> droppedFields) implements Serializable {
  public static DeletedRows of(TableMetadata table) {
    Map<Integer, Types.NestedField> dropped = new HashMap<>(Schema.indexFields(table.schemas()));
    dropped.keySet().removeIf(id -> table.schema().findField(id) != null);
    return new DeletedRows(dropped);
  }

  /**
   * Complete within the task's range of the file. Others share the result, so it must not be
   * changed.
   */
  public Roaring64NavigableMap in(Table table, FileScanTask file) {
    DeleteCache cache = DeleteCache.of(table);
    return cache.get(
        List.of(file.file().location(), file.start(), file.length(), Fingerprint.ofDeletes(file)),
        () -> find(table, file, new Filter(table, file, this, cache)));
  }

  private static Roaring64NavigableMap find(Table table, FileScanTask file, Filter filter) {
    Roaring64NavigableMap deleted = new Roaring64NavigableMap();
    if (filter.hasPosDeletes()) {
      long rows = file.file().recordCount();
      filter
          .deletedRowPositions()
          .forEach(
              position -> {
                if (position < rows) {
                  deleted.addLong(position);
                }
              });
    }
    if (filter.hasEqDeletes()) {
      Predicate<Record> isLive = filter.eqDeletedRowFilter();
      try (CloseableIterable<Record> rows = read(table, file, filter.requiredSchema())) {
        for (Record row : rows) {
          if (!isLive.test(row)) {
            deleted.addLong(row.get(0, Long.class));
          }
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return deleted;
  }

  private static CloseableIterable<Record> read(Table table, FileScanTask file, Schema columns) {
    ReadBuilder<Record, Object> reader =
        FormatModelRegistry.readBuilder(
            file.file().format(), Record.class, table.io().newInputFile(file.file()));
    String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    if (mapping != null) {
      reader.withNameMapping(NameMappingParser.fromJson(mapping));
    }
    return reader
        .project(columns)
        .idToConstant(
            PartitionUtil.constantsMap(file, IdentityPartitionConverters::convertConstant))
        .split(file.start(), file.length())
        .reuseContainers()
        .build();
  }

  /** Its rows start with their position. */
  private static final class Filter extends DeleteFilter<Record> {
    private final FileIO io;
    private final DeleteCache cache;
    private final InternalRecordWrapper wrapper;

    Filter(Table table, FileScanTask file, DeletedRows rows, DeleteCache cache) {
      super(
          file.file().location(),
          file.deletes(),
          rows.droppedFields::get,
          columns(table.schema(), file),
          new DeleteCounter(),
          true);
      this.io = table.io();
      this.cache = cache;
      this.wrapper = new InternalRecordWrapper(requiredSchema().asStruct());
    }

    private static Schema columns(Schema schema, FileScanTask file) {
      Set<Integer> keys =
          file.deletes().stream()
              .filter(delete -> delete.content() == FileContent.EQUALITY_DELETES)
              .flatMap(delete -> delete.equalityFieldIds().stream())
              .collect(Collectors.toSet());
      return TypeUtil.join(new Schema(MetadataColumns.ROW_POSITION), TypeUtil.select(schema, keys));
    }

    @Override
    protected StructLike asStructLike(Record row) {
      return wrapper.wrap(row);
    }

    @Override
    protected InputFile getInputFile(String location) {
      return io.newInputFile(location);
    }

    @Override
    protected DeleteLoader newDeleteLoader() {
      return cache.loader(io);
    }
  }
}

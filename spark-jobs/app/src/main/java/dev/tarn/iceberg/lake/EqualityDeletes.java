package dev.tarn.iceberg.lake;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.PartitionUtil;
import org.jspecify.annotations.Nullable;

/**
 * Equality deletes that match on the same columns. Iceberg's own sets share one mutable wrapper
 * among all keys inside a struct, so they lose keys, and threads cannot share them.
 */
record EqualityDeletes(Table table, Schema columns, List<DeleteFile> files) {
  /** Gives the position of each row of the file that has a deleted key. */
  void forEachHit(FileScanTask file, LongConsumer hit) {
    Set<List<@Nullable Object>> deleted = keys();
    ReadBuilder<Record, Object> reader =
        reader(file.file(), TypeUtil.join(columns, new Schema(MetadataColumns.ROW_POSITION)))
            .idToConstant(PartitionUtil.constantsMap(file, GenericDataUtil::internalToGeneric))
            .split(file.start(), file.length());
    int width = columns.columns().size();
    read(
        reader,
        row -> {
          if (deleted.contains(key(row, width))) {
            hit.accept(row.get(width, Long.class));
          }
        });
  }

  private Set<List<@Nullable Object>> keys() {
    DeleteCache cache = DeleteCache.of(table);
    return cache.get(
        files.stream().map(DeleteFile::location).collect(Collectors.toSet()),
        () -> {
          Set<List<@Nullable Object>> keys = new HashSet<>();
          files.forEach(file -> keys.addAll(cache.get(file.location(), () -> keysOf(file))));
          return keys;
        });
  }

  private List<List<@Nullable Object>> keysOf(DeleteFile file) {
    List<List<@Nullable Object>> keys = new ArrayList<>();
    read(reader(file, columns), row -> keys.add(key(row, row.size())));
    return keys;
  }

  private ReadBuilder<Record, Object> reader(ContentFile<?> file, Schema projection) {
    ReadBuilder<Record, Object> reader =
        FormatModelRegistry.readBuilder(
            file.format(),
            Record.class,
            table.io().newInputFile(file.location(), file.fileSizeInBytes()));
    String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    return (mapping == null ? reader : reader.withNameMapping(NameMappingParser.fromJson(mapping)))
        .project(projection);
  }

  private static void read(ReadBuilder<Record, Object> reader, Consumer<Record> action) {
    try (CloseableIterable<Record> rows = reader.build()) {
      rows.forEach(action);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<@Nullable Object> key(Record row, int width) {
    @Nullable Object[] values = new Object[width];
    for (int i = 0; i < width; i++) {
      values[i] = comparable(row.get(i));
    }
    return Arrays.asList(values);
  }

  private static @Nullable Object comparable(@Nullable Object value) {
    if (value instanceof Record struct) {
      return key(struct, struct.size());
    }
    // The reader gives a timestamp with or without a zone as the file has it, whatever the table
    // says.
    if (value instanceof OffsetDateTime time) {
      return time.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime();
    }
    if (value instanceof byte[] bytes) {
      return ByteBuffer.wrap(bytes);
    }
    return value instanceof CharSequence text ? text.toString() : value;
  }
}

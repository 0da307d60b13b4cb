package dev.tarn.iceberg.lake;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.io.Serializable;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.TypeUtil;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Finds the positions that a data file's deletes hit. It reads the deletes and the columns that
 * they match on, and nothing else.
 *
 * @param keys for the field ids of each kind of equality delete, those columns
 */
public record DeletedRows(Map<Set<Integer>, Schema> keys) implements Serializable {
  /** For these files of the table. */
  public static DeletedRows of(TableMetadata table, Collection<? extends FileScanTask> files) {
    Map<Set<Integer>, Schema> keys = new HashMap<>();
    for (FileScanTask file : files) {
      equalityDeletes(file)
          .keySet()
          .forEach(ids -> keys.computeIfAbsent(ids, absent -> columns(table, ids)));
    }
    return new DeletedRows(keys);
  }

  // A delete may be older than the drop of its column.
  private static Schema columns(TableMetadata table, Set<Integer> ids) {
    return Stream.concat(Stream.of(table.schema()), Lists.reverse(table.schemas()).stream())
        .filter(schema -> ids.stream().allMatch(id -> schema.findField(id) != null))
        .findFirst()
        .map(schema -> TypeUtil.select(schema, ids))
        .orElseThrow(
            () ->
                ErrorCode.UNSUPPORTED_TABLE.because(
                    "an equality delete matches on the fields "
                        + ids
                        + ", and none of its schemas has them."));
  }

  private static Map<Set<Integer>, List<DeleteFile>> equalityDeletes(FileScanTask file) {
    return file.deletes().stream()
        .filter(delete -> delete.content() == FileContent.EQUALITY_DELETES)
        .collect(Collectors.groupingBy(delete -> Set.copyOf(delete.equalityFieldIds())));
  }

  /**
   * Complete within the task's range of the file. Others share the result, so it must not be
   * changed.
   */
  public Roaring64NavigableMap in(Table table, FileScanTask file) {
    return DeleteCache.of(table)
        .get(
            List.of(
                file.file().location(), file.start(), file.length(), Fingerprint.ofDeletes(file)),
            () -> {
              Roaring64NavigableMap deleted = byPosition(table, file);
              equalityDeletes(file)
                  .forEach(
                      (ids, deletes) ->
                          new EqualityDeletes(table, requireNonNull(keys.get(ids)), deletes)
                              .forEachHit(file, deleted::addLong));
              return deleted;
            });
  }

  private static Roaring64NavigableMap byPosition(Table table, FileScanTask file) {
    Roaring64NavigableMap deleted = new Roaring64NavigableMap();
    List<DeleteFile> deletes =
        file.deletes().stream()
            .filter(delete -> delete.content() == FileContent.POSITION_DELETES)
            .toList();
    if (!deletes.isEmpty()) {
      DeleteCache.of(table)
          .loader(table.io(), deletes.size())
          .loadPositionDeletes(deletes, file.file().location())
          .forEach(
              position -> {
                if (position < file.file().recordCount()) {
                  deleted.addLong(position);
                }
              });
    }
    return deleted;
  }
}

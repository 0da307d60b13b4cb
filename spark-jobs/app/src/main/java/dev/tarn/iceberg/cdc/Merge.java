package dev.tarn.iceberg.cdc;

import static org.apache.spark.sql.functions.any_value;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.count_if;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.sha2;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.when;

import dev.tarn.iceberg.lake.ErrorCode;
import dev.tarn.iceberg.lake.RowText;
import dev.tarn.iceberg.lake.StagedFiles;
import dev.tarn.iceberg.lake.TableView;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Works out the mirror's new rows. It writes nothing, so a bad key leaves the mirror as it was. */
final class Merge {
  private static final int ROW_LINEAGE_FORMAT = 3;
  private static final String KEY = "_tarn_key";
  private static final String OLD = "old_digest";
  private static final String NEW = "new_digest";
  private static final String COPIES = "copies";

  private final StagedFiles staged;
  private final TableView source;
  private final TableView mirror;
  private final MergeKey key;

  Merge(StagedFiles staged, TableView source, TableView mirror, MergeKey key) {
    this.staged = staged;
    this.source = source;
    this.mirror = mirror;
    this.key = key;
  }

  /** Replaces all of the mirror's rows with those of these source files. */
  MirrorChange copyAll(List<FileScanTask> files) {
    if (files.isEmpty()) {
      return new MirrorChange(List.of(), null, files, files, 0, 0);
    }
    Dataset<Row> rows = staged.read(source, files);
    Row totals =
        rows.groupBy(key.value().as(KEY))
            .agg(count("*").as(COPIES))
            .agg(nullExample(), duplicateExample(), sum(COPIES))
            .first();
    checkKeys(totals);
    long rowCount = totals.isNullAt(2) ? 0 : totals.getLong(2);
    return new MirrorChange(List.of(), asMirrorRows(rows), files, files, rowCount, 0);
  }

  /** Replaces the mirror's files that hold a key whose row changed, and no others. */
  MirrorChange apply(ChangedRows changed) {
    Collection<FileScanTask> mirrorFiles = mirror.files().values();
    if (changed.isEmpty()) {
      return new MirrorChange(filesOf(mirrorFiles), null, List.of(), List.of(), 0, 0);
    }
    Dataset<Row> changes = staged.cache(changedKeys(changed));
    Row totals =
        changes
            .agg(
                nullExample(),
                duplicateExample(),
                count_if(col(NEW).isNotNull()),
                count_if(col(NEW).isNull()))
            .first();
    checkKeys(totals);
    long upserted = totals.getLong(2);
    long deleted = totals.getLong(3);
    if (upserted + deleted == 0) {
      return new MirrorChange(filesOf(mirrorFiles), null, List.of(), changed.added().files(), 0, 0);
    }

    KeyRanges ranges =
        new KeyRanges(
            key,
            Stream.concat(changed.gone().files().stream(), changed.added().files().stream())
                .toList());
    Set<String> hit =
        filesHolding(changes, mirrorFiles.stream().filter(ranges::mayShareKeyWith).toList());
    List<FileScanTask> replaced = new ArrayList<>();
    List<FileScanTask> kept = new ArrayList<>();
    mirrorFiles.forEach(task -> (hit.contains(task.file().location()) ? replaced : kept).add(task));
    Column sameKey = key.value().equalTo(col(KEY));
    Dataset<Row> survivors =
        staged.read(mirror, replaced).join(changes.select(KEY), sameKey, "left_anti");
    Dataset<Row> upserts =
        changed.added().read(staged, source).join(changes.select(KEY), sameKey, "left_semi");
    return new MirrorChange(
        filesOf(kept),
        survivors.union(asMirrorRows(upserts)),
        replaced,
        changed.added().files(),
        upserted,
        deleted);
  }

  /** Each key whose row is not what it was, with a digest of the old row and the new, or null. */
  private Dataset<Row> changedKeys(ChangedRows changed) {
    Column digest = sha2(RowText.of(source.metadata().schema()), 256);
    Column none = lit(null).cast("string");
    Dataset<Row> before =
        changed
            .gone()
            .read(staged, source)
            .select(key.value().as(KEY), digest.as(OLD), none.as(NEW));
    Dataset<Row> after =
        changed
            .added()
            .read(staged, source)
            .select(key.value().as(KEY), none.as(OLD), digest.as(NEW));
    return before
        .union(after)
        .groupBy(KEY)
        .agg(max(OLD).as(OLD), max(NEW).as(NEW), count(NEW).as(COPIES))
        .where(col(COPIES).notEqual(1).or(col(OLD).isNull()).or(col(OLD).notEqual(col(NEW))));
  }

  private Set<String> filesHolding(Dataset<Row> changes, Collection<FileScanTask> mirrorFiles) {
    Set<String> files = new HashSet<>();
    for (Row file :
        staged
            .read(mirror, mirrorFiles)
            .select(key.value().as(KEY), col("_file"))
            .join(changes, KEY)
            .groupBy("_file")
            .agg(example(col(OLD).isNull()))
            .collectAsList()) {
      // The key is new among the rows that changed, and the mirror has it from one that did not.
      if (!file.isNullAt(1)) {
        throw duplicate(file.getStruct(1));
      }
      files.add(file.getString(0));
    }
    return files;
  }

  /** The data columns, and empty lineage columns so that the mirror assigns its own row ids. */
  private Dataset<Row> asMirrorRows(Dataset<Row> rows) {
    List<Column> columns = new ArrayList<>();
    mirror
        .metadata()
        .schema()
        .columns()
        .forEach(field -> columns.add(RowText.column(field.name())));
    if (mirror.metadata().formatVersion() >= ROW_LINEAGE_FORMAT) {
      columns.add(lit(null).cast("long").as(MetadataColumns.ROW_ID.name()));
      columns.add(lit(null).cast("long").as(MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.name()));
    }
    return rows.select(columns.toArray(Column[]::new));
  }

  private Column nullExample() {
    return example(key.hasNull(col(KEY)));
  }

  private static Column duplicateExample() {
    return example(col(COPIES).gt(1));
  }

  private static Column example(Column condition) {
    return any_value(when(condition, col(KEY)), lit(true));
  }

  private void checkKeys(Row examples) {
    if (!examples.isNullAt(0)) {
      throw ErrorCode.NULL_KEY.because(
          "a row has a null in its key: %s.".formatted(key.describe(examples.getStruct(0))));
    }
    if (!examples.isNullAt(1)) {
      throw duplicate(examples.getStruct(1));
    }
  }

  private RuntimeException duplicate(Row example) {
    return ErrorCode.DUPLICATE_KEY.because(
        "several rows have the key %s.".formatted(key.describe(example)));
  }

  private static List<DataFile> filesOf(Collection<FileScanTask> tasks) {
    return tasks.stream().map(FileScanTask::file).toList();
  }
}

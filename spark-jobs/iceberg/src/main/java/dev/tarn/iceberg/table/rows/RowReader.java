package dev.tarn.iceberg.table.rows;

import com.google.common.collect.AbstractIterator;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.IcebergVersion;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.TableFiles;
import dev.tarn.parquet.pages.Slice;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Reads some columns of a table's files, and applies no deletes. Iceberg's own readers turn stored
 * values into Java strings, maps and times, which changes some. Each failure names its file.
 */
public final class RowReader {
  /** Stands for a column that has no field id, and that the name mapping does not name. */
  public static final int UNMAPPED = -1;

  private final FileIO io;
  private final Schema columns;
  private final Schema declared;
  private final @Nullable NameMapping mapping;

  public RowReader(Table table, Schema columns) {
    this.io = table.io();
    this.columns = columns;
    this.declared = table.schema();
    this.mapping = nameMapping(table);
  }

  public static @Nullable NameMapping nameMapping(Table table) {
    String json = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    return json == null ? null : NameMappingParser.fromJson(json);
  }

  /** The rows of a data file, which can be iterated once. */
  public CloseableIterable<Row> ofData(ListedFile file, Slice slice) {
    int rowId = placeOf(MetadataColumns.ROW_ID);
    int sequence = placeOf(MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER);
    if (rowId >= 0) {
      IcebergVersion.checkReadsLineageOf(file.entry().format());
    }
    Projection projection =
        new Projection(columns, declared, Constants.ofPartition(file, columns), false);
    CloseableIterable<Row> rows = open(file.location(), file.entry().format(), slice, projection);
    return rowId < 0
        ? rows
        : CloseableIterable.transform(
            rows, row -> new Row(row.position(), () -> withLineage(row, file, rowId, sequence)));
  }

  public void forEach(ListedFile file, Consumer<Row> action) {
    TableFiles.forEach(ofData(file, Slice.WHOLE), action);
  }

  /** The rows of a delete file, which must store every one of the columns. */
  public CloseableIterable<Row> ofDeletes(String location, FileFormat format, Slice slice) {
    return open(location, format, slice, new Projection(columns, declared, Map.of(), true));
  }

  /** The ids of all fields that a file stores, at any depth, whether or not the table has them. */
  public Set<Integer> storedIds(String location, FileFormat format) {
    try (StoredRows stored = open(location, format, Slice.WHOLE)) {
      List<StoredField> fields = withAllBelow(stored.schema().withIds(mapping)).toList();
      Set<Integer> ids = new HashSet<>();
      fields.forEach(field -> Stream.ofNullable(field.id()).forEach(ids::add));
      if (fields.size() < withAllBelow(stored.schema()).count()) {
        ids.add(UNMAPPED);
      }
      return ids;
    } catch (IOException | RuntimeException e) {
      throw TableFailure.inFile(location, e);
    }
  }

  private int placeOf(Types.NestedField lineage) {
    return columns.columns().indexOf(columns.asStruct().field(lineage.fieldId()));
  }

  private static Stream<StoredField> withAllBelow(StoredField field) {
    return Stream.concat(
        Stream.of(field), field.children().stream().flatMap(RowReader::withAllBelow));
  }

  private StoredRows open(String location, FileFormat format, Slice slice) throws IOException {
    InputFile file = io.newInputFile(location);
    return switch (format) {
      case PARQUET -> new ParquetRows(file, slice);
      case ORC -> new OrcRows(file, slice);
      case AVRO -> new AvroRows(file, slice);
      case PUFFIN, METADATA -> throw new UnsupportedOperationException(location + " holds no rows");
    };
  }

  /** Fills null lineage from the file's entry. A file without a first row id has no lineage. */
  private static @Nullable Object[] withLineage(Row row, ListedFile file, int rowId, int sequence) {
    @Nullable Object[] values = row.values();
    Long firstRowId = file.entry().firstRowId();
    if (firstRowId == null) {
      values[rowId] = null;
      values[sequence] = null;
      return values;
    }
    if (values[rowId] == null) {
      values[rowId] = firstRowId + row.position();
    }
    if (values[sequence] == null) {
      values[sequence] = file.sequence();
    }
    return values;
  }

  private CloseableIterable<Row> open(
      String location, FileFormat format, Slice slice, Projection projection) {
    StoredRows stored = null;
    try {
      stored = open(location, format, slice);
      Projection.Match match = projection.of(stored.schema().withIds(mapping));
      stored.select(match.needed());
      Rows rows = new Rows(location, stored, match.conversion());
      return CloseableIterable.combine(() -> rows, stored);
    } catch (IOException | RuntimeException e) {
      IOUtils.closeQuietly(stored);
      throw TableFailure.inFile(location, e);
    }
  }

  private static final class Rows extends AbstractIterator<Row> {
    private final String location;
    private final StoredRows stored;
    private final ValueConversion conversion;

    Rows(String location, StoredRows stored, ValueConversion conversion) {
      this.location = location;
      this.stored = stored;
      this.conversion = conversion;
    }

    @Override
    protected @Nullable Row computeNext() {
      try {
        Object values = stored.next();
        return values == null
            ? endOfData()
            : new Row(Math.toIntExact(stored.position()), () -> convert(values));
      } catch (IOException | RuntimeException e) {
        throw TableFailure.inFile(location, e);
      }
    }

    private @Nullable Object[] convert(Object values) {
      try {
        return (Object[]) conversion.apply(values);
      } catch (RuntimeException e) {
        throw TableFailure.inFile(location, e);
      }
    }
  }
}

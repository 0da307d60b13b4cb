package dev.tarn.iceberg.rewrite.rows;

import dev.tarn.parquet.NewFile;
import dev.tarn.parquet.ValueWriter;
import dev.tarn.parquet.WriteSettings;
import dev.tarn.parquet.pages.PageBuilder;
import java.io.IOException;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Writes a Parquet data file from rows. Iceberg's own writer would change NaNs, and the bounds of
 * strings that are not UTF-8.
 */
public final class ParquetRowWriter implements RowWriter {
  private static final List<Types.NestedField> VARIANT_PARTS =
      List.of(
          Types.NestedField.required(1, "metadata", Types.BinaryType.get()),
          Types.NestedField.required(2, "value", Types.BinaryType.get()));

  private final ValueWriter writer;
  private final List<PageBuilder> columns;
  private final Splitter root;
  private int leaves;

  /** Gives a field's value, which starts at this repetition level, to its leaf columns. */
  private interface Splitter {
    void add(int repetition, Object value);
  }

  /** The same for a value that may be null. */
  private interface Field {
    void add(int repetition, @Nullable Object value);
  }

  public ParquetRowWriter(NewFile file, WriteSettings settings) throws IOException {
    this.writer = new ValueWriter(file, settings);
    this.columns = writer.columns();
    this.root = struct(settings.fileSchema().asStruct(), 0, 0);
  }

  @Override
  public void write(@Nullable Object[] values) throws IOException {
    root.add(0, values);
    writer.endRow();
  }

  @Override
  public DataFile finish() throws IOException {
    return writer.finish();
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }

  /**
   * Each call takes the next leaf columns.
   *
   * @param depth the repetition level of its parent
   * @param defined the definition level of its parent
   */
  private Field field(Types.NestedField field, int depth, int defined) {
    int first = leaves;
    int own = field.isOptional() ? defined + 1 : defined;
    Type type = field.type();
    Splitter present =
        switch (type.typeId()) {
          case STRUCT, VARIANT -> struct(type, depth, own);
          case LIST, MAP -> repeated(type, depth + 1, own);
          default -> columns.get(leaves++)::add;
        };
    PageBuilder[] below = columns.subList(first, leaves).toArray(PageBuilder[]::new);
    return (repetition, value) -> {
      if (value == null) {
        addNulls(below, repetition, defined);
      } else {
        present.add(repetition, value);
      }
    };
  }

  private Splitter struct(Type type, int depth, int defined) {
    List<Types.NestedField> all =
        type.isVariantType() ? VARIANT_PARTS : type.asNestedType().fields();
    int[] places = RowWriter.storedPlaces(all).stream().mapToInt(place -> place).toArray();
    Field[] fields = new Field[places.length];
    for (int i = 0; i < places.length; i++) {
      fields[i] = field(all.get(places[i]), depth, defined);
    }
    return (repetition, values) -> {
      for (int i = 0; i < places.length; i++) {
        fields[i].add(repetition, ((Object[]) values)[places[i]]);
      }
    };
  }

  private Splitter repeated(Type type, int depth, int defined) {
    int first = leaves;
    Splitter element =
        type.isMapType()
            ? struct(type, depth, defined + 1)
            : field(type.asListType().fields().get(0), depth, defined + 1)::add;
    PageBuilder[] below = columns.subList(first, leaves).toArray(PageBuilder[]::new);
    return (repetition, value) -> {
      List<?> elements = (List<?>) value;
      if (elements.isEmpty()) {
        addNulls(below, repetition, defined);
      }
      for (int i = 0; i < elements.size(); i++) {
        element.add(i == 0 ? repetition : depth, elements.get(i));
      }
    };
  }

  private static void addNulls(PageBuilder[] columns, int repetition, int definition) {
    for (PageBuilder column : columns) {
      column.addNull(repetition, definition);
    }
  }
}

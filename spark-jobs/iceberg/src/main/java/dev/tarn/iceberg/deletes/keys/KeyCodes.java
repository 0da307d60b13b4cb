package dev.tarn.iceberg.deletes.keys;

import com.google.common.collect.Iterators;
import dev.tarn.iceberg.table.files.KeyColumns;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.tasks.FileIterator;
import dev.tarn.parquet.pages.Bytes;
import dev.tarn.parquet.pages.Slice;
import java.io.Serializable;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.Set;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Type.TypeID;

/**
 * Reduces keys to numbers. A key that is one whole number is its own code, and any other has a hash
 * of 48 bits. Indexes store codes, so they must not change.
 */
public final class KeyCodes implements Serializable {
  private static final Set<TypeID> WHOLE_NUMBERS =
      EnumSet.of(
          TypeID.INTEGER,
          TypeID.LONG,
          TypeID.DATE,
          TypeID.TIME,
          TypeID.TIMESTAMP,
          TypeID.TIMESTAMP_NANO);

  /** Null shares it with zero. */
  private static final long NULL = 0;

  private final KeyColumns columns;
  private final boolean isNumber;

  /** The codes of consecutive rows. */
  public static final class Batch {
    public final int firstPosition;
    public final long[] codes;

    private Batch(int firstPosition, long[] codes) {
      this.firstPosition = firstPosition;
      this.codes = codes;
    }
  }

  public KeyCodes(KeyColumns columns) {
    this.columns = columns;
    this.isNumber =
        columns.ids().size() == 1
            && WHOLE_NUMBERS.contains(columns.schema().findType(columns.ids().get(0)).typeId());
  }

  public KeyColumns columns() {
    return columns;
  }

  /** Whether no two keys have this code. */
  public boolean isExact(long code) {
    return isNumber && code != NULL;
  }

  public Iterator<Batch> read(Table table, ListedFile file, boolean isDelete) {
    return Iterators.transform(
        new FileIterator<>(
            file.location(),
            () -> KeyReader.open(table, columns, file, Slice.WHOLE, isDelete, null)),
        this::codesOf);
  }

  private Batch codesOf(Keys keys) {
    long[] codes = new long[keys.count()];
    for (int i = 0; i < codes.length; i++) {
      if (!isNumber) {
        codes[i] =
            MurmurHash3.hash128x64(keys.array(), keys.offset(i), keys.length(i), 0)[0] >>> 16;
      } else {
        codes[i] = keys.length(i) == 1 ? NULL : Bytes.longAt(keys.array(), keys.offset(i) + 1);
      }
    }
    return new Batch(keys.position(0), codes);
  }
}

package dev.tarn.iceberg.rewrite;

import dev.tarn.iceberg.rewrite.GroupOutput.Tally;
import dev.tarn.iceberg.rewrite.rows.AvroRowWriter;
import dev.tarn.iceberg.rewrite.rows.OrcRowWriter;
import dev.tarn.iceberg.rewrite.rows.ParquetRowWriter;
import dev.tarn.iceberg.rewrite.rows.RowWriter;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.TableFailure;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.rows.Row;
import dev.tarn.iceberg.table.rows.RowReader;
import dev.tarn.iceberg.table.tasks.SharedTable;
import dev.tarn.parquet.PageCopy;
import dev.tarn.parquet.pages.Slice;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/**
 * Writes one new file, on an executor, by the cheapest of three ways: bytes, Parquet pages or rows.
 */
record CopyTask(List<RowSelection> selections, Slice slice, boolean verbatim)
    implements Serializable {
  private static final int BUFFER_BYTES = 1 << 20;

  /** The new file, which is null if no row was left, and the counts per input. */
  record Done(@Nullable DataFile file, List<Tally> tallies) implements Serializable {}

  long bytes() {
    return Math.min(
        slice.length(), selections.stream().mapToLong(selection -> selection.file().bytes()).sum());
  }

  Done run(SharedTable source, Destination to) {
    Function<RowSelection, Table> tableOf =
        selection -> selection.inTarget() ? to.table() : source.get();
    RowSelection first = selections.get(0);
    try {
      if (verbatim) {
        return copyBytes(tableOf.apply(first), first.file(), to);
      }
      try {
        return copyAs(to.format(), tableOf, to);
      } catch (OrcRowWriter.CannotHold e) {
        // A table may mix formats, and Parquet holds every value.
        return copyAs(FileFormat.PARQUET, tableOf, to);
      }
    } catch (IOException | RuntimeException e) {
      throw TableFailure.inFile(first.file().location(), e);
    }
  }

  private Done copyAs(FileFormat format, Function<RowSelection, Table> tableOf, Destination to)
      throws IOException {
    RowSelection first = selections.get(0);
    boolean parquet =
        first.file().entry().format() == FileFormat.PARQUET && format == FileFormat.PARQUET;
    Done done =
        parquet && selections.size() == 1 ? copyPages(tableOf.apply(first), first, to) : null;
    return done != null ? done : copyRows(format, tableOf, to);
  }

  private static Done copyBytes(Table table, ListedFile file, Destination to) throws IOException {
    OutputFile copy = to.newFile(file, file.entry().format());
    InputFile original = table.io().newInputFile(file.location(), file.bytes());
    if (!ServerCopy.copy(original, copy, to.prefix())) {
      // A copy on the server that timed out may have landed all the same.
      try (InputStream in = original.newStream();
          OutputStream out = copy.createOrOverwrite()) {
        org.apache.commons.io.IOUtils.copy(in, out, (int) Math.min(BUFFER_BYTES, file.bytes() + 1));
      }
    }
    return new Done(file.at(copy.location()).entry(), List.of(new Tally(file.rows(), 0)));
  }

  /**
   * Returns null, having written nothing, if the file lacks a column or stores it as another type.
   */
  private @Nullable Done copyPages(Table table, RowSelection selection, Destination to)
      throws IOException {
    ListedFile file = selection.file();
    PageCopy.Original original =
        new PageCopy.Original(
            table.io().newInputFile(file.location(), file.bytes()),
            file.entry().firstRowId(),
            file.sequence(),
            RowReader.nameMapping(table),
            slice,
            selection.removed());
    PageCopy.Result copy =
        PageCopy.run(original, to.parquetSettings(), () -> to.newParquetFile(file));
    return copy == null
        ? null
        : new Done(copy.file(), List.of(new Tally(copy.read(), copy.removed())));
  }

  private Done copyRows(FileFormat format, Function<RowSelection, Table> tableOf, Destination to)
      throws IOException {
    List<Tally> tallies = new ArrayList<>();
    Schema schema = to.schema();
    RowWriter writer = null;
    try {
      for (RowSelection selection : selections) {
        long read = 0;
        long skipped = 0;
        try (CloseableIterable<Row> rows =
            new RowReader(tableOf.apply(selection), schema).ofData(selection.file(), slice)) {
          for (Row row : rows) {
            read++;
            if (selection.removed().contains(row.position())) {
              skipped++;
            } else {
              writer = writer == null ? newWriter(format, to) : writer;
              writer.write(row.values());
            }
          }
        }
        tallies.add(new Tally(read, skipped));
      }
      return new Done(writer == null ? null : writer.finish(), tallies);
    } finally {
      if (writer != null) {
        writer.close();
      }
    }
  }

  private RowWriter newWriter(FileFormat format, Destination to) throws IOException {
    try {
      return newWriter(selections.get(0).file(), format, to);
    } catch (IllegalArgumentException | UnsupportedOperationException e) {
      throw ErrorCode.UNSUPPORTED_TABLE.because(
          "no %s file can be written with its columns and settings (%s)."
              .formatted(format, e.getMessage()),
          e);
    }
  }

  private static RowWriter newWriter(ListedFile like, FileFormat format, Destination to)
      throws IOException {
    return switch (format) {
      case PARQUET -> new ParquetRowWriter(to.newParquetFile(like), to.parquetSettings());
      case ORC ->
          new OrcRowWriter(
              to.newFile(like, format), like, to.table(), to.schema(), to.properties());
      case AVRO ->
          new AvroRowWriter(
              to.newFile(like, format), like, to.table(), to.schema(), to.properties());
      case PUFFIN, METADATA ->
          throw new UnsupportedOperationException("Data files cannot be of the format " + format);
    };
  }
}

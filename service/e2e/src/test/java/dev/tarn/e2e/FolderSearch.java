package dev.tarn.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.iceberg.Table;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;

/** Searches every file in the folder of a Parquet table, as stored and decompressed. */
final class FolderSearch {
  private FolderSearch() {}

  static List<Path> holding(String text, Table table) throws IOException {
    List<Path> found = new ArrayList<>();
    try (Stream<Path> paths = Files.walk(Path.of(table.location().replaceFirst("^file:", "")))) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        if (contentOf(file).contains(text)) {
          found.add(file);
        }
      }
    }
    return found;
  }

  private static String contentOf(Path file) throws IOException {
    byte[] stored = Files.readAllBytes(file);
    String raw = text(stored);
    if (raw.startsWith("PAR1")) {
      return raw + pages(file);
    } else if (raw.startsWith("Obj\1")) {
      return raw + blocks(stored);
    } else if (raw.startsWith("\037\213")) {
      return text(new GZIPInputStream(new ByteArrayInputStream(stored)).readAllBytes());
    }
    return raw;
  }

  private static String pages(Path file) throws IOException {
    StringBuilder all = new StringBuilder();
    try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
      for (PageReadStore group; (group = reader.readNextRowGroup()) != null; ) {
        for (ColumnDescriptor column : reader.getFileMetaData().getSchema().getColumns()) {
          PageReader pages = group.getPageReader(column);
          DictionaryPage dictionary = pages.readDictionaryPage();
          if (dictionary != null) {
            all.append(text(dictionary.getBytes().toInputStream().readAllBytes()));
          }
          for (DataPage page; (page = pages.readPage()) != null; ) {
            all.append(text(((DataPageV1) page).getBytes().toInputStream().readAllBytes()));
          }
        }
      }
    }
    return all.toString();
  }

  private static String blocks(byte[] stored) throws IOException {
    StringBuilder all = new StringBuilder();
    try (DataFileStream<Object> blocks =
        new DataFileStream<>(new ByteArrayInputStream(stored), new GenericDatumReader<>())) {
      while (blocks.hasNext()) {
        all.append(ISO_8859_1.decode(blocks.nextBlock()));
      }
    }
    return all.toString();
  }

  private static String text(byte[] bytes) {
    return new String(bytes, ISO_8859_1);
  }
}

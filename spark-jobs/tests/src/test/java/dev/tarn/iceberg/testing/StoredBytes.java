package dev.tarn.iceberg.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tarn.parquet.FileAudit;
import dev.tarn.testing.SharedSpark;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.iceberg.Table;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinReader;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;

/**
 * Searches every name and byte below a folder, whether or not a table lists the file. It goes by
 * each file's first bytes to decompress it, and also decodes whatever looks like Base64.
 */
public final class StoredBytes {
  private static final Pattern BASE64 =
      Pattern.compile("\"((?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?)\"");

  private StoredBytes() {}

  /** The files and folders in the tables' folders that hold this ASCII text. */
  public static List<Path> holding(String text, Table... tables) {
    return Stream.of(tables).flatMap(table -> holding(text, table.location()).stream()).toList();
  }

  public static List<Path> holding(String text, String location) {
    return contents(location).entrySet().stream()
        .filter(file -> file.getValue().contains(text))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Each text below the folder that matches the pattern, with one file that holds it. */
  public static Map<String, Path> matches(Pattern pattern, String location) {
    Map<String, Path> found = new TreeMap<>();
    contents(location)
        .forEach(
            (file, content) ->
                pattern
                    .matcher(content)
                    .results()
                    .forEach(match -> found.put(match.group(), file)));
    return found;
  }

  private static Map<Path, String> contents(String location) {
    Path folder = Path.of(location.replaceFirst("^file:", ""));
    Map<Path, String> contents = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.toList()) {
        contents.put(
            path, folder.relativize(path) + (Files.isRegularFile(path) ? contentOf(path) : ""));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return contents;
  }

  private static String contentOf(Path file) throws IOException {
    byte[] stored = Files.readAllBytes(file);
    String raw = text(stored);
    if (raw.startsWith("PAR1")) {
      return text(new FileAudit(stored).storedAndDecompressed());
    } else if (raw.startsWith("Obj\1")) {
      return raw + avroBlocks(stored);
    } else if (raw.startsWith("ORC")) {
      return raw + orcValues(file);
    } else if (raw.startsWith("PFA1")) {
      return raw + puffinBlobs(stored);
    } else if (raw.startsWith("\037\213")) {
      return withBase64(text(new GZIPInputStream(new ByteArrayInputStream(stored)).readAllBytes()));
    }
    return withBase64(raw);
  }

  private static String avroBlocks(byte[] stored) throws IOException {
    StringBuilder all = new StringBuilder();
    try (DataFileStream<Object> blocks =
        new DataFileStream<>(new ByteArrayInputStream(stored), new GenericDatumReader<>())) {
      while (blocks.hasNext()) {
        all.append(ISO_8859_1.decode(blocks.nextBlock()));
      }
    }
    return all.toString();
  }

  /** The values of every column, and the statistics of the file and its stripes. */
  private static String orcValues(Path file) throws IOException {
    StringBuilder all = new StringBuilder();
    try (Reader reader =
            OrcFile.createReader(
                new org.apache.hadoop.fs.Path(file.toUri()),
                OrcFile.readerOptions(SharedSpark.get().sparkContext().hadoopConfiguration()));
        RecordReader rows = reader.rows()) {
      all.append(Arrays.toString(reader.getStatistics()));
      reader
          .getStripeStatistics()
          .forEach(stripe -> all.append(Arrays.toString(stripe.getColumnStatistics())));
      for (VectorizedRowBatch batch = reader.getSchema().createRowBatch();
          rows.nextBatch(batch); ) {
        all.append(batch);
      }
    }
    return all.toString();
  }

  private static String puffinBlobs(byte[] stored) throws IOException {
    StringBuilder all = new StringBuilder();
    try (PuffinReader reader = Puffin.read(new InMemoryInputFile(stored)).build()) {
      reader
          .readAll(reader.fileMetadata().blobs())
          .forEach(blob -> all.append(ISO_8859_1.decode(blob.second())));
    }
    return all.toString();
  }

  private static String withBase64(String json) {
    StringBuilder all = new StringBuilder(json);
    for (Matcher quoted = BASE64.matcher(json); quoted.find(); ) {
      all.append(text(Base64.getDecoder().decode(quoted.group(1))));
    }
    return all.toString();
  }

  private static String text(byte[] bytes) {
    return new String(bytes, ISO_8859_1);
  }
}

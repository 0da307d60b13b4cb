package dev.tarn.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.parquet.pages.ParquetFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.shaded.org.apache.parquet.ParquetReadOptions;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnDescriptor;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnReader;
import org.apache.iceberg.shaded.org.apache.parquet.column.Dictionary;
import org.apache.iceberg.shaded.org.apache.parquet.column.Encoding;
import org.apache.iceberg.shaded.org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.DataPage;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.DataPageV1;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.DataPageV2;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.DictionaryPage;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.PageReadStore;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.PageReader;
import org.apache.iceberg.shaded.org.apache.parquet.column.statistics.Statistics;
import org.apache.iceberg.shaded.org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.iceberg.shaded.org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.iceberg.shaded.org.apache.parquet.format.DataPageHeaderV2;
import org.apache.iceberg.shaded.org.apache.parquet.format.PageHeader;
import org.apache.iceberg.shaded.org.apache.parquet.format.Util;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.iceberg.shaded.org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.iceberg.shaded.org.apache.parquet.internal.column.columnindex.ColumnIndexBuilder;
import org.apache.iceberg.shaded.org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.iceberg.shaded.org.apache.parquet.io.api.Binary;
import org.apache.iceberg.shaded.org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.iceberg.shaded.org.apache.parquet.schema.PrimitiveType;

/** All that a Parquet file holds, as Parquet's own reader finds it. */
public final class FileAudit {
  /** A value, or null. */
  record Slot(int repetition, Object value) {}

  /** A data page, without its bytes. */
  record Page(List<Slot> slots, Encoding encoding, boolean v2, boolean bitPackedLevels) {
    long rows() {
      return slots.stream().filter(slot -> slot.repetition() == 0).count();
    }
  }

  /** The indexes and the filter may be null. */
  record Chunk(
      ColumnChunkMetaData footer,
      List<Object> dictionary,
      List<Page> pages,
      ColumnIndex bounds,
      OffsetIndex offsets,
      BloomFilter bloomFilter) {
    Stream<Object> values() {
      return pages.stream().flatMap(FileAudit::valuesOf);
    }
  }

  final ParquetMetadata footer;
  final List<Chunk> chunks = new ArrayList<>();
  private final byte[] stored;

  /** The file's bytes, and then those of each page decompressed. */
  private final ByteArrayOutputStream everything = new ByteArrayOutputStream();

  public FileAudit(byte[] file) throws IOException {
    stored = file;
    everything.write(file);
    ParquetReadOptions options =
        ParquetReadOptions.builder(new PlainParquetConfiguration())
            .usePageChecksumVerification()
            .build();
    try (ParquetFileReader reader =
        ParquetFileReader.open(new ParquetFile(new InMemoryInputFile(file)), options)) {
      footer = reader.getFooter();
      for (int i = 0; i < footer.getBlocks().size(); i++) {
        // A page can be taken only once.
        PageReadStore forBytes = reader.readRowGroup(i);
        PageReadStore forValues = reader.readRowGroup(i);
        for (ColumnChunkMetaData chunk : footer.getBlocks().get(i).getColumns()) {
          ColumnDescriptor column =
              footer.getFileMetaData().getSchema().getColumnDescription(chunk.getPath().toArray());
          PageReader pages = forBytes.getPageReader(column);
          chunks.add(
              new Chunk(
                  chunk,
                  readDictionary(column, pages),
                  readPages(column, pages, forValues.getPageReader(column)),
                  reader.readColumnIndex(chunk),
                  reader.readOffsetIndex(chunk),
                  reader.readBloomFilter(chunk)));
        }
      }
    }
  }

  public byte[] storedAndDecompressed() {
    return everything.toByteArray();
  }

  /** In the first column. */
  public long rowsOfLargestPage() {
    return chunks.get(0).pages().stream().mapToLong(Page::rows).max().orElseThrow();
  }

  /** Its dictionaries, statistics and indexes are just what its values give. */
  void assertSelfConsistent() throws IOException {
    for (Chunk chunk : chunks) {
      String name = chunk.footer().getPath().toDotString();
      Set<Object> used =
          chunk.pages().stream()
              .filter(page -> page.encoding().usesDictionary())
              .flatMap(FileAudit::valuesOf)
              .collect(Collectors.toSet());
      assertThat(new HashSet<>(chunk.dictionary())).as("dictionary of %s", name).isEqualTo(used);
      if (!chunk.footer().getStatistics().isEmpty()) {
        assertStatistics(chunk);
      }
      assertOffsets(chunk);
      assertThat(chunk.pages()).noneMatch(Page::bitPackedLevels);
    }
  }

  /** Those of these runs of eight bytes that the file holds anywhere. */
  Set<Long> find(Set<Long> wanted) {
    Set<Long> found = new HashSet<>();
    forEachWindow(
        everything.toByteArray(),
        window -> {
          if (wanted.contains(window)) {
            found.add(window);
          }
        });
    return found;
  }

  /** The compressed bytes of each data page of the chunk. */
  List<ByteBuffer> bodies(Chunk chunk) throws IOException {
    List<ByteBuffer> bodies = new ArrayList<>();
    for (int i = 0; i < chunk.offsets().getPageCount(); i++) {
      int length = headerAt(chunk.offsets().getOffset(i)).getCompressed_page_size();
      int end = (int) chunk.offsets().getOffset(i) + chunk.offsets().getCompressedPageSize(i);
      bodies.add(ByteBuffer.wrap(stored, end - length, length));
    }
    return bodies;
  }

  static void forEachWindow(byte[] bytes, Consumer<Long> action) {
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    for (int i = 0; i + Long.BYTES <= bytes.length; i++) {
      action.accept(buffer.getLong(i));
    }
  }

  private static Stream<Object> valuesOf(Page page) {
    return page.slots().stream().map(Slot::value).filter(Objects::nonNull);
  }

  private static void assertStatistics(Chunk chunk) {
    PrimitiveType type = chunk.footer().getPrimitiveType();
    Statistics<?> whole = Statistics.createStats(type);
    ColumnIndexBuilder index = ColumnIndexBuilder.getBuilder(type, 64);
    for (Page page : chunk.pages()) {
      Statistics<?> own = Statistics.createStats(type);
      page.slots().forEach(slot -> update(own, slot.value()));
      whole.mergeStatistics(own);
      index.add(own);
    }
    // A reader drops bounds that are NaN, and widens zeros.
    Statistics.Builder asRead =
        Statistics.getBuilderForReading(type).withNumNulls(whole.getNumNulls());
    if (whole.hasNonNullValue()) {
      asRead.withMin(whole.getMinBytes()).withMax(whole.getMaxBytes());
    }
    assertThat(chunk.footer().getStatistics())
        .as("statistics of %s", type)
        .isEqualTo(asRead.build());
    assertThat(String.valueOf(chunk.bounds()))
        .as("column index of %s", type)
        .isEqualTo(String.valueOf(chunk.offsets() == null ? null : index.build()));
  }

  private void assertOffsets(Chunk chunk) throws IOException {
    if (chunk.pages().stream().anyMatch(page -> page.slots().get(0).repetition() > 0)) {
      assertThat(chunk.offsets()).isNull();
      assertThat(chunk.pages()).noneMatch(Page::v2);
      return;
    }
    assertThat(chunk.offsets().getPageCount()).isEqualTo(chunk.pages().size());
    long row = 0;
    for (int i = 0; i < chunk.pages().size(); i++) {
      Page page = chunk.pages().get(i);
      PageHeader header = headerAt(chunk.offsets().getOffset(i));
      assertThat(chunk.offsets().getFirstRowIndex(i)).isEqualTo(row);
      if (page.v2()) {
        DataPageHeaderV2 own = header.getData_page_header_v2();
        assertThat(own.getNum_rows()).isEqualTo(page.rows());
        assertThat(own.getNum_nulls()).isEqualTo(page.slots().size() - valuesOf(page).count());
        assertThat(own.isSetStatistics()).isFalse();
      } else {
        assertThat(header.getData_page_header().isSetStatistics()).isFalse();
      }
      row += page.rows();
    }
  }

  private PageHeader headerAt(long offset) throws IOException {
    return Util.readPageHeader(new ByteArrayInputStream(stored, (int) offset, stored.length));
  }

  private static void update(Statistics<?> statistics, Object value) {
    if (value == null) {
      statistics.incrementNumNulls();
    } else if (value instanceof Boolean flag) {
      statistics.updateStats(flag);
    } else if (value instanceof Integer number) {
      statistics.updateStats((int) number);
    } else if (value instanceof Long number) {
      statistics.updateStats((long) number);
    } else if (value instanceof Float number) {
      statistics.updateStats((float) number);
    } else if (value instanceof Double number) {
      statistics.updateStats((double) number);
    } else {
      statistics.updateStats((Binary) value);
    }
  }

  private List<Object> readDictionary(ColumnDescriptor column, PageReader pages)
      throws IOException {
    DictionaryPage page = pages.readDictionaryPage();
    if (page == null) {
      return List.of();
    }
    DictionaryPage own = page.copy();
    own.getBytes().writeAllTo(everything);
    Dictionary entries = own.getEncoding().initDictionary(column, own);
    return IntStream.rangeClosed(0, entries.getMaxId())
        .<Object>mapToObj(
            id ->
                switch (column.getPrimitiveType().getPrimitiveTypeName()) {
                  case BOOLEAN -> entries.decodeToBoolean(id);
                  case INT32 -> entries.decodeToInt(id);
                  case INT64 -> entries.decodeToLong(id);
                  case FLOAT -> entries.decodeToFloat(id);
                  case DOUBLE -> entries.decodeToDouble(id);
                  case INT96, FIXED_LEN_BYTE_ARRAY, BINARY -> entries.decodeToBinary(id);
                })
        .toList();
  }

  private List<Page> readPages(ColumnDescriptor column, PageReader forBytes, PageReader forValues)
      throws IOException {
    List<DataPage> headers = new ArrayList<>();
    for (DataPage page = forBytes.readPage(); page != null; page = forBytes.readPage()) {
      (page instanceof DataPageV2 v2 ? v2.getData() : ((DataPageV1) page).getBytes())
          .writeAllTo(everything);
      headers.add(page);
    }
    ColumnReader reader =
        new ColumnReaderImpl(column, forValues, new PrimitiveConverter() {}, null);
    List<Page> pages = new ArrayList<>();
    for (DataPage page : headers) {
      List<Slot> slots = new ArrayList<>();
      for (int i = 0; i < page.getValueCount(); i++) {
        boolean defined = reader.getCurrentDefinitionLevel() == column.getMaxDefinitionLevel();
        slots.add(new Slot(reader.getCurrentRepetitionLevel(), defined ? valueOf(reader) : null));
        reader.consume();
      }
      pages.add(
          page instanceof DataPageV1 v1
              ? new Page(
                  slots,
                  v1.getValueEncoding(),
                  false,
                  column.getMaxDefinitionLevel() > 0 && v1.getDlEncoding() != Encoding.RLE)
              : new Page(slots, ((DataPageV2) page).getDataEncoding(), true, false));
    }
    return pages;
  }

  private static Object valueOf(ColumnReader reader) {
    return switch (reader.getDescriptor().getPrimitiveType().getPrimitiveTypeName()) {
      case BOOLEAN -> reader.getBoolean();
      case INT32 -> reader.getInteger();
      case INT64 -> reader.getLong();
      case FLOAT -> reader.getFloat();
      case DOUBLE -> reader.getDouble();
      case INT96, FIXED_LEN_BYTE_ARRAY, BINARY ->
          Binary.fromConstantByteArray(reader.getBinary().getBytes());
    };
  }
}

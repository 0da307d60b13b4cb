package dev.tarn.parquet.pages;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.iceberg.shaded.org.apache.parquet.format.PageHeader;
import org.apache.iceberg.shaded.org.apache.parquet.format.PageType;
import org.apache.iceberg.shaded.org.apache.parquet.format.Util;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.iceberg.shaded.org.apache.parquet.io.ParquetDecodingException;
import org.apache.iceberg.shaded.org.apache.parquet.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The pages of one column of a row group, still compressed.
 *
 * @param writer the program that the file says wrote it
 */
public record StoredChunk(
    CompressionCodecName codec,
    @Nullable StoredPage dictionary,
    List<StoredPage> pages,
    @Nullable String writer) {

  /** Picks data pages by the range of the chunk's values and nulls that they hold. */
  public interface Filter {
    Filter ALL = (from, to) -> true;

    boolean wants(long fromSlot, long toSlot);
  }

  static StoredChunk read(
      SeekableInputStream in, ColumnChunkMetaData chunk, @Nullable String writer, Filter filter)
      throws IOException {
    StoredPage dictionary = null;
    List<StoredPage> pages = new ArrayList<>();
    in.seek(chunk.getStartingPos());
    for (long slots = 0; slots < chunk.getValueCount(); ) {
      StoredPage page = new StoredPage(Util.readPageHeader(in), ByteBuffer.allocate(0));
      PageType type = page.header().getType();
      boolean holdsData = type == PageType.DATA_PAGE || type == PageType.DATA_PAGE_V2;
      if (!holdsData || filter.wants(slots, slots + page.slots())) {
        page = readPage(in, chunk, page.header());
      } else {
        in.seek(in.getPos() + page.header().getCompressed_page_size());
      }
      if (type == PageType.DICTIONARY_PAGE) {
        if (dictionary != null) {
          throw damaged(chunk, "has two dictionaries");
        }
        dictionary = page;
      } else if (type != PageType.INDEX_PAGE) {
        pages.add(page);
        slots += page.slots();
      }
    }
    return new StoredChunk(chunk.getCodec(), dictionary, pages, writer);
  }

  private static StoredPage readPage(
      SeekableInputStream in, ColumnChunkMetaData chunk, PageHeader header) throws IOException {
    if (header.getCompressed_page_size() > chunk.getTotalSize()) {
      throw damaged(chunk, "has a page that is larger than its chunk");
    }
    byte[] body = new byte[header.getCompressed_page_size()];
    in.readFully(body);
    // The copy gets a new checksum, which would hide the damage.
    if (header.isSetCrc()) {
      CRC32 checksum = new CRC32();
      checksum.update(body);
      if ((int) checksum.getValue() != header.getCrc()) {
        throw damaged(chunk, "has a page with a wrong checksum");
      }
    }
    return new StoredPage(header, ByteBuffer.wrap(body));
  }

  private static ParquetDecodingException damaged(ColumnChunkMetaData chunk, String fault) {
    return new ParquetDecodingException("column " + chunk.getPath().toDotString() + " " + fault);
  }
}

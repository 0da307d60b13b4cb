package dev.tarn.iceberg.deletes.keys;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.tarn.parquet.pages.Codecs;
import dev.tarn.parquet.pages.PageContent;
import dev.tarn.parquet.pages.PageDecoder;
import dev.tarn.parquet.pages.PageDictionary;
import dev.tarn.parquet.pages.PlainValues;
import dev.tarn.parquet.pages.StoredChunk;
import dev.tarn.parquet.pages.StoredPage;
import java.io.IOException;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnDescriptor;
import org.apache.iceberg.shaded.org.apache.parquet.io.ParquetDecodingException;
import org.apache.iceberg.shaded.org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** A key column of one row group, which is decoded a page at a time. */
final class StoredColumn implements StoredKeys.Column {
  private final ColumnDescriptor column;
  private final PrimitiveTypeName type;
  private final PageDecoder decoder;
  private final @Nullable PageDictionary dictionary;
  private final PeekingIterator<StoredPage> pages;
  private PageContent page;
  private PlainValues values;
  private int slot;
  private int value;

  StoredColumn(ColumnDescriptor column, StoredChunk chunk, Codecs codecs) throws IOException {
    this.column = column;
    this.type = column.getPrimitiveType().getPrimitiveTypeName();
    this.decoder = new PageDecoder(column, chunk.codec(), codecs);
    this.dictionary =
        chunk.dictionary() == null ? null : decoder.decodeDictionary(chunk.dictionary());
    this.pages = Iterators.peekingIterator(chunk.pages().iterator());
    this.page = new PageContent(column);
    this.values = page.values();
  }

  @Override
  public void addTo(Keys keys) throws IOException {
    while (slot == page.slots()) {
      nextPage();
    }
    if (page.isNull(slot++)) {
      keys.addNull();
    } else if (type == PrimitiveTypeName.INT64) {
      keys.addNumber(values.longAt(value++));
    } else if (type == PrimitiveTypeName.INT32) {
      keys.addNumber(values.intAt(value++));
    } else {
      keys.addBytes(values.bytesAt(value++));
    }
  }

  @Override
  public void skip(int rows) throws IOException {
    int left = rows;
    if (left >= page.slots() - slot) {
      left -= page.slots() - slot;
      while (pages.hasNext() && pages.peek().slots() <= left) {
        left -= pages.next().slots();
      }
      nextPage();
    }
    for (; left > 0; left--) {
      value += page.isNull(slot++) ? 0 : 1;
    }
  }

  private void nextPage() throws IOException {
    if (!pages.hasNext()) {
      throw new ParquetDecodingException(
          "column " + column.getPrimitiveType().getName() + " has fewer rows than its row group");
    }
    page = decoder.decode(pages.next());
    values =
        page.holdsIds()
            ? requireNonNull(dictionary, "a page needs a dictionary, and its chunk has none")
                .valuesOf(page)
            : page.values();
    slot = 0;
    value = 0;
  }
}

package dev.tarn.parquet;

import dev.tarn.parquet.pages.Codecs;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnDescriptor;
import org.apache.iceberg.shaded.org.apache.parquet.column.ParquetProperties;
import org.apache.iceberg.shaded.org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.iceberg.shaded.org.apache.parquet.column.values.bloomfilter.AdaptiveBlockSplitBloomFilter;
import org.apache.iceberg.shaded.org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.iceberg.shaded.org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.iceberg.shaded.org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.iceberg.shaded.org.apache.parquet.schema.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * A table's settings for Parquet files. Property names that Iceberg 1.10 lacks are literals.
 *
 * @param schema the table's, without row lineage
 * @param lineage whether its files are to store row lineage
 */
public record WriteSettings(
    Schema schema, boolean lineage, Map<String, String> properties, MetricsConfig metrics) {

  public Schema fileSchema() {
    return lineage ? withLineage(schema) : schema;
  }

  /**
   * Readers find lineage by its ids, so its columns give way to a table's own of the same names.
   */
  public static Schema withLineage(Schema schema) {
    List<Types.NestedField> columns = new ArrayList<>(schema.columns());
    for (Types.NestedField lineage :
        List.of(MetadataColumns.ROW_ID, MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER)) {
      String name = lineage.name();
      while (schema.findField(name) != null) {
        name += "_";
      }
      columns.add(Types.NestedField.from(lineage).withName(name).build());
    }
    return new Schema(columns);
  }

  Codecs newCodecs() {
    String codec =
        properties.getOrDefault(
            TableProperties.PARQUET_COMPRESSION, TableProperties.PARQUET_COMPRESSION_DEFAULT);
    CompressionCodecName name = CompressionCodecName.valueOf(codec.toUpperCase(Locale.ROOT));
    String level = properties.get(TableProperties.PARQUET_COMPRESSION_LEVEL);
    return new Codecs(
        name,
        level == null && name == CompressionCodecName.ZSTD
            ? properties.get("parquet.compression.codec.zstd.level")
            : level);
  }

  boolean wantsV2Pages() {
    return WriterVersion.fromString(properties.getOrDefault("write.parquet.page-version", "v1"))
        == WriterVersion.PARQUET_2_0;
  }

  int pageRows() {
    return positive(
        TableProperties.PARQUET_PAGE_ROW_LIMIT, TableProperties.PARQUET_PAGE_ROW_LIMIT_DEFAULT);
  }

  int pageBytes() {
    return positive(
        TableProperties.PARQUET_PAGE_SIZE_BYTES, TableProperties.PARQUET_PAGE_SIZE_BYTES_DEFAULT);
  }

  int rowGroupBytes() {
    return positive(
        TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
        TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES_DEFAULT);
  }

  /** How large the column's dictionary may grow, or 0 if it is to have none. */
  int dictionaryBytes(ColumnDescriptor column) {
    String enabled = property("write.parquet.dict-encoding-enabled.column.", column);
    return Boolean.parseBoolean(
            enabled != null
                ? enabled
                : properties.getOrDefault("parquet.enable.dictionary", "true"))
        ? positive(
            TableProperties.PARQUET_DICT_SIZE_BYTES,
            TableProperties.PARQUET_DICT_SIZE_BYTES_DEFAULT)
        : 0;
  }

  boolean wantsStatistics(ColumnDescriptor column) {
    String enabled = property(TableProperties.PARQUET_COLUMN_STATS_ENABLED_PREFIX, column);
    return enabled == null || Boolean.parseBoolean(enabled);
  }

  /** Returns an empty filter, sized as Parquet's writer would, or null if none is wanted. */
  @Nullable BloomFilter newBloomFilter(ColumnDescriptor column) {
    if (!Boolean.parseBoolean(
            property(TableProperties.PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX, column))
        || column.getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.BOOLEAN) {
      return null;
    }
    int maxBytes =
        PropertyUtil.propertyAsInt(
            properties,
            TableProperties.PARQUET_BLOOM_FILTER_MAX_BYTES,
            TableProperties.PARQUET_BLOOM_FILTER_MAX_BYTES_DEFAULT);
    String fpp = property(TableProperties.PARQUET_BLOOM_FILTER_COLUMN_FPP_PREFIX, column);
    double falsePositives =
        fpp == null
            ? TableProperties.PARQUET_BLOOM_FILTER_COLUMN_FPP_DEFAULT
            : Double.parseDouble(fpp);
    String distinct = property("write.parquet.bloom-filter-ndv.column.", column);
    if (distinct != null) {
      int bits = BlockSplitBloomFilter.optimalNumOfBits(Long.parseLong(distinct), falsePositives);
      return new BlockSplitBloomFilter(bits / Byte.SIZE, maxBytes);
    }
    return PropertyUtil.propertyAsBoolean(
            properties, "write.parquet.bloom-filter-adaptive-enabled", false)
        ? new AdaptiveBlockSplitBloomFilter(
            maxBytes,
            ParquetProperties.DEFAULT_BLOOM_FILTER_CANDIDATES_NUMBER,
            falsePositives,
            column)
        : new BlockSplitBloomFilter(maxBytes, maxBytes);
  }

  private int positive(String name, int otherwise) {
    return Math.max(1, PropertyUtil.propertyAsInt(properties, name, otherwise));
  }

  private @Nullable String property(String prefix, ColumnDescriptor column) {
    Type.ID id = column.getPrimitiveType().getId();
    return id == null ? null : properties.get(prefix + schema.findColumnName(id.intValue()));
  }
}

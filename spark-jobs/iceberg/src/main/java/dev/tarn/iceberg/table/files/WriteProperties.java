package dev.tarn.iceberg.table.files;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.EnumUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.hadoop.io.compress.zlib.ZlibCompressor;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * Replaces the write settings that only another writer understands. Nothing checks a property when
 * it is set, and a reader never meets these.
 */
public final class WriteProperties {
  private static final String LEGACY_FOLDER = "write.folder-storage.path";
  private static final String LEGACY_OBJECTS = "write.object-storage.path";

  /** The properties that can put a table's data files outside its folder. */
  public static final List<String> DATA_LOCATIONS =
      List.of(
          TableProperties.WRITE_DATA_LOCATION,
          TableProperties.WRITE_LOCATION_PROVIDER_IMPL,
          LEGACY_FOLDER,
          LEGACY_OBJECTS);

  private static final int MAX_SHOWN = 80;

  /** A file format's names for codecs, and the codec that stands in for one that it lacks. */
  private record Codecs(Pattern keys, Predicate<String> known, String plain, String deflate) {
    String choose(String given) {
      return switch (given.strip().toLowerCase(Locale.ROOT)) {
        case "none", "uncompressed" -> known.test(given) ? given : plain;
        case "gzip", "zlib", "deflate" -> known.test(given) ? given : deflate;
        default -> known.test(given) ? given : "zstd";
      };
    }
  }

  private static final List<Codecs> CODECS =
      List.of(
          new Codecs(
              Pattern.compile("write\\.(delete\\.)?parquet\\.compression-codec"),
              WriteProperties::isParquetCodec,
              "uncompressed",
              "gzip"),
          new Codecs(
              Pattern.compile("write\\.orc\\.compression-codec|orc\\.compress"),
              oneOf("none", "zlib", "snappy", "lzo", "lz4", "zstd"),
              "none",
              "zlib"),
          new Codecs(
              Pattern.compile("write\\.avro\\.compression-codec"),
              oneOf("uncompressed", "gzip", "snappy", "zstd"),
              "uncompressed",
              "gzip"));

  private record Rule(Pattern keys, Predicate<String> accepts) {
    Rule(String keys, Predicate<String> accepts) {
      this(Pattern.compile(keys), accepts);
    }
  }

  private static final List<Rule> RULES =
      List.of(
          new Rule("write.format.default", oneOf("parquet", "orc", "avro")),
          new Rule("write.distribution-mode", oneOf("none", "hash", "range")),
          new Rule("write.parquet.page-version", Set.of("v1", "v2")::contains),
          new Rule("write.orc.compression-strategy", oneOf("speed", "compression")),
          new Rule(
              "write.parquet.[a-z-]+-(bytes|limit|count)|write.orc.vectorized.batch-size",
              value -> NumberUtils.toInt(value) > 0),
          new Rule(
              "write.(target-file|orc.stripe|orc.block)-size-bytes|write.parquet.bloom-filter-ndv.+",
              value -> NumberUtils.toLong(value) > 0),
          new Rule(
              "write.metadata.metrics.max-inferred-column-defaults|parquet.compression.codec.zstd.level",
              WriteProperties::isInteger),
          new Rule(
              "write.parquet.bloom-filter-fpp.+|write.orc.bloom.filter.fpp",
              value -> NumberUtils.toDouble(value) > 0 && NumberUtils.toDouble(value) < 1));

  private WriteProperties() {}

  /** Returns the properties with which Iceberg's Java library can write files in that folder. */
  public static Map<String, String> usable(Map<String, String> given, String folder) {
    Map<String, String> usable = new HashMap<>(given);
    for (Codecs codecs : CODECS) {
      usable.replaceAll(
          (key, value) -> codecs.keys().matcher(key).matches() ? codecs.choose(value) : value);
    }
    for (Rule rule : RULES) {
      usable
          .entrySet()
          .removeIf(
              set ->
                  rule.keys().matcher(set.getKey()).matches()
                      && !rule.accepts().test(set.getValue()));
    }
    // Hadoop's gzip takes its levels by name, and Avro's by number.
    keepLevel(
        usable,
        "write.parquet.",
        level -> EnumUtils.isValidEnum(ZlibCompressor.CompressionLevel.class, level));
    keepLevel(usable, "write.avro.", level -> level.matches("-1|\\d"));
    keepLocation(usable, folder);
    return usable;
  }

  /** Returns a sentence for each of the table's settings that {@link #usable} changes. */
  public static List<String> describe(Map<String, String> given, String folder) {
    Map<String, String> usable = usable(given, folder);
    return new TreeMap<>(given)
        .entrySet().stream()
            .filter(set -> !set.getValue().equals(usable.get(set.getKey())))
            .map(
                set ->
                    "Tarn cannot write with %s=%s, and uses %s."
                        .formatted(
                            set.getKey(),
                            StringUtils.abbreviate(set.getValue(), MAX_SHOWN),
                            usable.getOrDefault(set.getKey(), "the default")))
            .toList();
  }

  public static boolean isInteger(String value) {
    return NumberUtils.toInt(value, 0) == NumberUtils.toInt(value, 1);
  }

  /** Both formats use gzip unless they are told otherwise. */
  private static void keepLevel(
      Map<String, String> properties, String format, Predicate<String> ofGzip) {
    boolean isGzip =
        properties.getOrDefault(format + "compression-codec", "gzip").equalsIgnoreCase("gzip");
    properties.computeIfPresent(
        format + "compression-level",
        (key, level) -> (isGzip ? ofGzip.test(level) : isInteger(level)) ? level : null);
  }

  /** Iceberg refuses its own earlier names for the data folder, so this does what those did. */
  private static void keepLocation(Map<String, String> properties, String folder) {
    boolean spreads = Boolean.parseBoolean(properties.get(TableProperties.OBJECT_STORE_ENABLED));
    Stream.of(spreads ? properties.get(LEGACY_OBJECTS) : null, properties.get(LEGACY_FOLDER))
        .filter(Objects::nonNull)
        .forEach(legacy -> properties.putIfAbsent(TableProperties.WRITE_DATA_LOCATION, legacy));
    properties.computeIfPresent(
        TableProperties.WRITE_DATA_LOCATION, (key, path) -> path.isEmpty() ? null : path);
    if (properties.containsKey(TableProperties.WRITE_LOCATION_PROVIDER_IMPL)) {
      try {
        LocationProviders.locationsFor(folder, properties);
      } catch (RuntimeException | LinkageError e) {
        properties.remove(TableProperties.WRITE_LOCATION_PROVIDER_IMPL);
      }
    }
  }

  /** Brotli and LZO need a library that few engines have. */
  private static boolean isParquetCodec(String name) {
    CompressionCodecName codec = EnumUtils.getEnumIgnoreCase(CompressionCodecName.class, name);
    String library = codec == null ? null : codec.getHadoopCompressionCodecClassName();
    return codec != null
        && (library == null
            || codec.getDeclaringClass().getResource("/" + library.replace('.', '/') + ".class")
                != null);
  }

  private static Predicate<String> oneOf(String... names) {
    return value -> Stream.of(names).anyMatch(value::equalsIgnoreCase);
  }
}

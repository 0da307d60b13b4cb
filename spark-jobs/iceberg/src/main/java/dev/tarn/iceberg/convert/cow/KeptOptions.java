package dev.tarn.iceberg.convert.cow;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.PairOption;
import dev.tarn.contract.conversion.PairOptions;
import dev.tarn.contract.input.Durations;
import dev.tarn.contract.input.Names;
import dev.tarn.iceberg.table.errors.ErrorCode;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The options that stay in a CoW table's properties until a request names others, and that can
 * change without a new snapshot. {@link Ownership} and {@link DeleteOptions} keep the rest.
 *
 * @param retain null if it was never named. The same holds for {@code retainCount}
 * @param primaryKey empty to use the source's identifier fields
 */
public record KeptOptions(
    @Nullable Duration retain,
    @Nullable Integer retainCount,
    boolean mergeSmallFiles,
    List<String> primaryKey,
    SourceRefs refs) {
  private static final String RETAIN = "tarn.retain";
  private static final String RETAIN_COUNT = "tarn.retain-count";
  private static final String MERGE_SMALL_FILES = "tarn.merge-small-files";
  private static final String PRIMARY_KEY = "tarn.primary-key";

  /** Tables of Tarn's formats 1 and 2 store no options. They kept this much history by default. */
  private static final Duration RETAIN_OF_OLDER_FORMATS = Duration.ofHours(24);

  private static final ObjectMapper JSON = new ObjectMapper();

  /** Takes what the request names, and otherwise what the metadata has. */
  static KeptOptions of(CowTable cow, TableMetadata now) {
    PairOptions named = cow.named();
    boolean cdc = cow.method() == Method.CDC;
    Duration retain =
        named.names(PairOption.RETAIN) && !named.dropsHistory()
            ? named.retain()
            : storedRetain(now);
    Integer count =
        named.names(PairOption.RETAIN_COUNT)
            ? named.retainCount()
            : read(now, RETAIN_COUNT, "retainCount", KeptOptions::count);
    Boolean merge =
        named.names(PairOption.MERGE_SMALL_FILES)
            ? named.mergeSmallFiles()
            : read(now, MERGE_SMALL_FILES, "mergeSmallFiles", KeptOptions::flag);
    List<String> key =
        !cdc
            ? List.of()
            : named.names(PairOption.PRIMARY_KEY) ? named.primaryKey() : storedKey(cow, now);
    return new KeptOptions(
        retain, count, !cdc && Boolean.TRUE.equals(merge), key, SourceRefs.of(named, now));
  }

  public Duration retainOrDefault() {
    return Objects.requireNonNullElse(retain, PairOptions.DEFAULT_RETAIN);
  }

  /** Stores only what differs from the default. */
  TableMetadata applyTo(TableMetadata cow) {
    Map<String, String> wanted = new HashMap<>();
    if (retain != null) {
      wanted.put(RETAIN, Durations.formatInDays(retain));
    }
    if (retainCount != null) {
      wanted.put(RETAIN_COUNT, retainCount.toString());
    }
    if (mergeSmallFiles) {
      wanted.put(MERGE_SMALL_FILES, "true");
    }
    if (!primaryKey.isEmpty()) {
      wanted.put(PRIMARY_KEY, toJson(primaryKey));
    }
    wanted.putAll(Ownership.CURRENT_FORMAT);
    return CowProperties.with(
        refs.applyTo(cow),
        wanted,
        Set.of(RETAIN, RETAIN_COUNT, MERGE_SMALL_FILES, PRIMARY_KEY)::contains);
  }

  private static @Nullable Duration storedRetain(TableMetadata now) {
    Duration stored = read(now, RETAIN, "retain", Durations::parsePositive);
    return stored == null && !Ownership.keepsOptions(now) ? RETAIN_OF_OLDER_FORMATS : stored;
  }

  /** Returns the stored key, with the new name of any column that the source has renamed. */
  private static List<String> storedKey(CowTable cow, TableMetadata now) {
    List<String> names =
        Ownership.keepsOptions(now)
            ? read(now, PRIMARY_KEY, "primaryKey", KeptOptions::names)
            : keyOfLastSync(cow, now.schema());
    if (names == null) {
      return List.of();
    }
    Schema source = cow.source().metadata().schema();
    return names.stream()
        .map(
            name -> {
              Types.NestedField exact = now.schema().findField(name);
              Types.NestedField then =
                  exact != null ? exact : now.schema().caseInsensitiveFindField(name);
              return then == null || cow.isSourceRecreated()
                  ? name
                  : Objects.requireNonNullElse(source.findColumnName(then.fieldId()), name);
            })
        .toList();
  }

  private static List<String> keyOfLastSync(CowTable cow, Schema schema) {
    SyncMarker last = cow.lastMarker();
    Set<Integer> ids =
        last == null || last.key().isEmpty()
            ? Set.of()
            : Stream.of(last.key().split(",", -1))
                .map(Integer::valueOf)
                .collect(Collectors.toSet());
    return ids.equals(schema.identifierFieldIds())
        ? List.of()
        : ids.stream()
            .sorted()
            .map(id -> Objects.toString(schema.findColumnName(id), "#" + id))
            .toList();
  }

  /** Parses a property, or returns null if the table lacks it. */
  static <T> @Nullable T read(
      TableMetadata cow, String property, String option, Function<String, T> parser) {
    String stored = cow.properties().get(property);
    try {
      return stored == null ? null : parser.apply(stored);
    } catch (IllegalArgumentException e) {
      throw ErrorCode.UNSUPPORTED_TABLE.because(
          "the property %s of its CoW table was changed to '%s'. Give %s."
              .formatted(property, stored, option),
          e);
    }
  }

  private static Integer count(String stored) {
    int count = Integer.parseInt(stored);
    if (count < 0) {
      throw new IllegalArgumentException("must be 0 or more");
    }
    return count;
  }

  private static Boolean flag(String stored) {
    return Names.oneOf(new Boolean[] {true, false}, stored);
  }

  static String toJson(List<String> names) {
    return JSON.valueToTree(names).toString();
  }

  static List<String> names(String stored) {
    try {
      return List.of(JSON.readValue(stored, String[].class));
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e);
    }
  }
}

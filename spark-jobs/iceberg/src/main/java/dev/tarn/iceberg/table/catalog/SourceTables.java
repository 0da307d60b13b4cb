package dev.tarn.iceberg.table.catalog;

import dev.tarn.iceberg.table.errors.ErrorCode;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** Tells which tables Tarn can take as a source. */
public final class SourceTables {
  /** The property in which a table that Tarn made records its own uuid. */
  public static final String TABLE_UUID = "tarn.table-uuid";

  /** Stands in for the uuid, which the catalog chooses, until the table's first commit. */
  public static final String NO_UUID_YET = "pending";

  /** The summary key that marks each snapshot that Tarn commits to a source. It changes no row. */
  public static final String UPKEEP_MARK = "tarn.upkeep";

  /** The summary key in which a CoW snapshot records the uuid of its source. */
  public static final String SOURCE_UUID = "tarn.source-uuid";

  /** The form of the tags that Tarn sets on a source. */
  public static final Pattern PIN_NAME =
      Pattern.compile(
          "tarn-(\\p{XDigit}{12})-(-?\\d{1,19})-(?:(\\p{XDigit}{12})-)?\\p{XDigit}{8}-\\w+");

  private static final int NEWEST_FORMAT = 3;

  private SourceTables() {}

  /** False for a copy of such a table, which has the same properties but another uuid. */
  public static boolean isMadeByTarn(LoadedTable table) {
    String uuid = table.metadata().properties().get(TABLE_UUID);
    return table.uuid().equals(uuid) || (NO_UUID_YET.equals(uuid) && table.head() == null);
  }

  /** The uuid of the source of a CoW table's last sync. Null for any other table. */
  public static @Nullable String lastSourceOf(LoadedTable cow) {
    Long head = cow.headId();
    if (head != null && isMadeByTarn(cow)) {
      for (Snapshot snapshot : SnapshotUtil.ancestorsOf(head, cow.metadata()::snapshot)) {
        if (snapshot.summary() != null && snapshot.summary().containsKey(SOURCE_UUID)) {
          return snapshot.summary().get(SOURCE_UUID);
        }
      }
    }
    return null;
  }

  public static void requireConvertible(LoadedTable source) {
    String obstacle = obstacle(source);
    if (obstacle != null) {
      throw ErrorCode.UNSUPPORTED_TABLE.because(obstacle);
    }
  }

  /** Why Tarn cannot take the table as a source, or null if it can. */
  public static @Nullable String obstacle(LoadedTable source) {
    if (isMadeByTarn(source)) {
      return "it is itself a CoW table that Tarn made.";
    }
    if (source.metadata().formatVersion() > NEWEST_FORMAT) {
      return "it has format version %d, and Tarn knows 1 to %d."
          .formatted(source.metadata().formatVersion(), NEWEST_FORMAT);
    }
    if (source.uuid().isEmpty()) {
      return "it has no uuid. Any commit to it adds one.";
    }
    if (!hasValidNameMapping(source.metadata())) {
      return "its property %s is not a name mapping, so no engine can read it."
          .formatted(TableProperties.DEFAULT_NAME_MAPPING);
    }
    return source.metadata().properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)
        ? "it is encrypted, and Tarn writes no encrypted files."
        : null;
  }

  private static boolean hasValidNameMapping(TableMetadata table) {
    try {
      NameMappingParser.fromJson(table.property(TableProperties.DEFAULT_NAME_MAPPING, "[]"));
      return true;
    } catch (IllegalArgumentException | UncheckedIOException e) {
      return false;
    }
  }
}

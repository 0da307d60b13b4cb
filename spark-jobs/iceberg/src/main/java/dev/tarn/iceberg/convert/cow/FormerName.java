package dev.tarn.iceberg.convert.cow;

import dev.tarn.contract.conversion.TableName;
import java.util.Map;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * The name that a CoW table's source had before a rename. It marks a table that was carried on, so
 * that a whole-schema entry makes no second one for the new name.
 */
public final class FormerName {
  private static final String PROPERTY = "tarn.source-renamed-from";

  private FormerName() {}

  /** The full name, or null if the source was never renamed. */
  public static @Nullable String of(TableMetadata cow) {
    return cow.properties().get(PROPERTY);
  }

  /** With null, an earlier name stays. */
  static TableMetadata recorded(TableMetadata cow, @Nullable TableName former) {
    return former == null
        ? cow
        : CowProperties.with(cow, Map.of(PROPERTY, former.toString()), PROPERTY::equals);
  }
}

package dev.tarn.iceberg.convert.cow;

import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.rewrite.DeletePolicy;
import dev.tarn.iceberg.table.catalog.SourceVersion;
import dev.tarn.iceberg.table.files.WriteProperties;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.RowLevelOperationMode;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** The properties of a CoW table, which every sync sets again. */
public final class CowProperties {

  /** These would put files outside the table's folder, by which Tarn recognises its own files. */
  private static final List<String> FORBIDDEN =
      Stream.concat(
              WriteProperties.DATA_LOCATIONS.stream(),
              Stream.of(TableProperties.WRITE_METADATA_LOCATION))
          .toList();

  private static final List<String> CHOSEN =
      List.of(DeleteOptions.KIND, DeleteOptions.REWRITE_ABOVE);

  private CowProperties() {}

  static TableMetadata apply(
      TableName name,
      TableMetadata cow,
      TableMetadata source,
      Ownership ownership,
      DeletePolicy deletes) {
    Map<String, String> wanted =
        WriteProperties.usable(SourceVersion.properties(source), cow.location());
    wanted.keySet().removeIf(key -> isOfUnknownColumn(key, cow));
    wanted.putAll(ownership.toProperties(name, cow.uuid()));
    wanted.putAll(DeleteOptions.toProperties(deletes));
    String copyOnWrite = RowLevelOperationMode.COPY_ON_WRITE.modeName();
    wanted.put(TableProperties.DELETE_MODE, copyOnWrite);
    wanted.put(TableProperties.UPDATE_MODE, copyOnWrite);
    wanted.put(TableProperties.MERGE_MODE, copyOnWrite);
    if (ownership.mayDeleteFiles(cow)) {
      wanted.put(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true");
    }
    if (ownership.sharesFiles()) {
      // Otherwise expiry or a purge of the CoW table would delete the source's data files.
      wanted.put(TableProperties.GC_ENABLED, "false");
    }
    return with(
        cow,
        wanted,
        key -> SourceVersion.isFollowed(key) || isIn(FORBIDDEN, key) || isIn(CHOSEN, key));
  }

  /** Sets the wanted properties, and removes any other that {@code controlled} matches. */
  public static TableMetadata with(
      TableMetadata cow, Map<String, String> wanted, Predicate<String> controlled) {
    Set<String> unwanted =
        cow.properties().keySet().stream()
            .filter(key -> controlled.test(key) && !wanted.containsKey(key))
            .collect(Collectors.toSet());
    Map<String, String> changed = new HashMap<>(wanted);
    changed.entrySet().removeAll(cow.properties().entrySet());
    // A builder copies the table's whole history.
    return changed.isEmpty() && unwanted.isEmpty()
        ? cow
        : TableMetadata.buildFrom(cow).setProperties(changed).removeProperties(unwanted).build();
  }

  /** Iceberg refuses any change of properties while a metrics setting names an unknown column. */
  private static boolean isOfUnknownColumn(String key, TableMetadata cow) {
    String column = StringUtils.substringAfter(key, ".column.");
    return !column.isEmpty() && cow.schema().findField(column) == null;
  }

  private static boolean isIn(List<String> prefixes, String key) {
    return prefixes.stream().anyMatch(key::startsWith);
  }
}

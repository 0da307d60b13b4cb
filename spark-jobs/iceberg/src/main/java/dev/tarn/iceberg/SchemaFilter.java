package dev.tarn.iceberg;

import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.iceberg.catalog.LakeCatalog;
import dev.tarn.iceberg.catalog.LakeCatalogs;
import dev.tarn.iceberg.catalog.LoadedTable;
import dev.tarn.iceberg.cow.Ownership;
import java.util.stream.Stream;
import org.apache.iceberg.RowLevelOperationMode;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/** Decides which tables a whole-schema entry converts. */
final class SchemaFilter {
  private SchemaFilter() {}

  /** Why the table is passed over, or null if it is converted. */
  static @Nullable String reasonToSkip(LakeCatalogs catalogs, SyncEntry entry, String name) {
    String glob = entry.excluding(name);
    if (glob != null) {
      return "It is excluded by '" + glob + "'.";
    }
    LoadedTable table = catalogs.get(entry.catalog()).find(entry.source(name));
    if (table == null) {
      return "It is not an Iceberg table.";
    }
    catalogs.recent().add(table);
    if (Ownership.isTarns(table)) {
      return "It is a CoW table that Tarn made.";
    }
    if (declaresMergeOnRead(table.metadata())
        || holdsDeleteFiles(table)
        || wasConverted(catalogs.get(entry.cowCatalog()), entry, name)) {
      return null;
    }
    return "It is not merge-on-read: it declares no such mode and has no delete files.";
  }

  private static boolean declaresMergeOnRead(TableMetadata table) {
    return table.propertyAsBoolean(TableProperties.UPSERT_ENABLED, false)
        || Stream.of(
                TableProperties.DELETE_MODE,
                TableProperties.UPDATE_MODE,
                TableProperties.MERGE_MODE)
            .map(mode -> table.property(mode, ""))
            .anyMatch(RowLevelOperationMode.MERGE_ON_READ.modeName()::equalsIgnoreCase);
  }

  private static boolean holdsDeleteFiles(LoadedTable table) {
    Snapshot head = table.head();
    return head != null
        && head.deleteManifests(table.io()).stream()
            .anyMatch(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles());
  }

  private static boolean wasConverted(LakeCatalog catalog, SyncEntry entry, String name) {
    LoadedTable target = catalog.find(entry.target(name));
    Ownership ownership = target == null ? null : Ownership.of(target);
    return ownership != null && ownership.source().key().equals(entry.source(name).key());
  }
}

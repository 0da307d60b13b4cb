package dev.tarn.iceberg.convert.mirror;

import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.RunFiles;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.files.TableFiles;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.TypeUtil;

/**
 * Removes the docs and default values of left-out columns from a mirror's metadata, once no
 * snapshot has those columns. Iceberg keeps every schema, and each earlier metadata file repeats
 * them.
 */
public final class OldSchemas {
  /** Set from the removal of the schemas until the earlier metadata files are gone too. */
  private static final String UNFINISHED = "tarn.removing-old-metadata";

  private OldSchemas() {}

  /** Whether {@link #remove} has anything to do. */
  public static boolean areDue(CowTable base) {
    return areDue(base, base.metadata());
  }

  /** Call this after a trim. Returns the table as it is afterwards. */
  public static LoadedTable remove(LakeCatalog catalog, LoadedTable cow, CowTable base) {
    if (!areDue(base, cow.metadata())) {
      return cow;
    }
    LoadedTable cleared = catalog.commits().changeProperties(cow, OldSchemas::withoutUnwanted);
    List<String> earlier =
        cleared.metadata().previousFiles().stream()
            .map(TableMetadata.MetadataLogEntry::file)
            .filter(base::owns)
            .toList();
    if (catalog.isHadoop()) {
      // Its writers find the next version by which files exist, so these are only emptied.
      earlier.forEach(file -> RunFiles.write(file, cleared.io()));
    } else {
      TableFiles.delete(earlier, cleared.io());
    }
    return catalog.commits().changeProperties(cleared, OldSchemas::finished);
  }

  private static boolean areDue(CowTable base, TableMetadata cow) {
    return base.ownership().mayDeleteFiles(cow)
        && (cow.properties().containsKey(UNFINISHED)
            || (base.columns().leftOut().isAny() && !unwanted(cow).isEmpty()));
  }

  private static TableMetadata withoutUnwanted(TableMetadata cow) {
    Set<Integer> ids = unwanted(cow);
    if (ids.isEmpty()) {
      return cow;
    }
    TableMetadata.Builder builder = TableMetadata.buildFrom(cow);
    new MetadataUpdate.RemoveSchemas(ids).applyTo(builder);
    return builder.setProperties(Map.of(UNFINISHED, "true")).build();
  }

  private static TableMetadata finished(TableMetadata cow) {
    return cow.properties().containsKey(UNFINISHED)
        ? TableMetadata.buildFrom(cow).removeProperties(Set.of(UNFINISHED)).build()
        : cow;
  }

  /** It goes by values, since the catalog gave the first schema's fields ids of its own. */
  private static Set<Integer> unwanted(TableMetadata cow) {
    Set<Object> wanted = valuesIn(cow.schema());
    Set<Integer> ids =
        cow.schemas().stream()
            .filter(schema -> !wanted.containsAll(valuesIn(schema)))
            .map(Schema::schemaId)
            .collect(Collectors.toCollection(HashSet::new));
    cow.snapshots().forEach(snapshot -> ids.remove(snapshot.schemaId()));

    return ids;
  }

  private static Set<Object> valuesIn(Schema schema) {
    return TypeUtil.indexById(schema.asStruct()).values().stream()
        .flatMap(field -> Stream.of(field.doc(), field.initialDefault(), field.writeDefault()))
        .filter(Objects::nonNull)
        .collect(Collectors.toSet());
  }
}

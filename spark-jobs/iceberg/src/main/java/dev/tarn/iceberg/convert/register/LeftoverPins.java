package dev.tarn.iceberg.convert.register;

import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.convert.cow.PinName;
import dev.tarn.iceberg.convert.cow.RunFiles;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.files.Fingerprint;
import java.util.Set;

/** The tags on one source that earlier tables of a CoW table's name left. */
public final class LeftoverPins {
  private final LakeCatalog catalog;
  private final LoadedTable source;
  private final String nameHash;
  private final Set<String> tags;

  /**
   * Takes every tag that carries the name. If the name holds a table, use {@link Pins#leftovers}.
   */
  public LeftoverPins(LakeCatalog catalog, LoadedTable source, TableName name) {
    this.catalog = catalog;
    this.source = source;
    this.nameHash = Fingerprint.of(name);
    this.tags = SourceTags.matching(source.metadata(), this::hasTheName);
  }

  public TableName sourceName() {
    return source.name();
  }

  public Set<String> tags() {
    return tags;
  }

  /** Whether this table, whatever its name is now, may rely on the tag. */
  public boolean isNeededBy(LoadedTable table, String tag) {
    Set<String> named = SourceTags.namedBy(table.metadata());
    // A CoW snapshot that a user tagged may rely on a pin that only an expired snapshot named.
    return named.contains(tag)
        || SourceTags.matches(
            tag,
            pin ->
                pin.table() != null
                    ? pin.table().equals(RunFiles.idOf(table))
                    : named.stream().anyMatch(other -> SourceTags.matches(other, this::hasTheName))
                        && new PinCoverage(table, source).isUnsure());
  }

  public void release(Set<String> unneeded) {
    SourceTags.release(catalog, source, unneeded);
  }

  private boolean hasTheName(PinName pin) {
    return pin.name().equals(nameHash);
  }
}

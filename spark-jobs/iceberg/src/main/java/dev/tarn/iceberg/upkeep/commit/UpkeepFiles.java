package dev.tarn.iceberg.upkeep.commit;

import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.files.Fingerprint;
import dev.tarn.iceberg.table.files.TableFiles;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names the files that upkeep writes, so that those of a dead run can be recognized. */
public final class UpkeepFiles {

  private static final Pattern NAME =
      Pattern.compile("tarn-upkeep-(\\p{XDigit}{12})-(-?\\d{1,19})-");

  private UpkeepFiles() {}

  /** The prefix for a run that read the table's current snapshot. Two tables may share a folder. */
  public static String prefix(LoadedTable table) {
    return "tarn-upkeep-%s-%d-".formatted(idOf(table), table.headId());
  }

  /**
   * Returns the snapshot that was read to write the file, or null unless upkeep wrote it for this
   * table. No commit of the file is begun once that snapshot has expired.
   */
  public static @Nullable Long snapshotRead(String location, LoadedTable table) {
    Matcher name = NAME.matcher(TableFiles.fileName(location));
    return name.lookingAt() && name.group(1).equals(idOf(table))
        ? Long.valueOf(name.group(2))
        : null;
  }

  private static String idOf(LoadedTable table) {
    return Fingerprint.shortOf(table.uuid());
  }
}

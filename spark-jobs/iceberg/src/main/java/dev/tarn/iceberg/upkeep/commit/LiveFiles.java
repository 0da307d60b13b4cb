package dev.tarn.iceberg.upkeep.commit;

import dev.tarn.iceberg.table.files.ListedDelete;
import dev.tarn.iceberg.table.files.ListedFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The manifest entries of a table's current snapshot. */
public record LiveFiles(List<ListedFile> data, List<ListedDelete> deletes) {

  /** Returns the data files by location. Fails the table if it lists one twice. */
  public Map<String, ListedFile> byLocation() {
    Map<String, ListedFile> files = new HashMap<>();
    for (ListedFile file : data) {
      if (files.put(file.location(), file) != null) {
        throw file.listedTwice();
      }
    }
    return files;
  }
}

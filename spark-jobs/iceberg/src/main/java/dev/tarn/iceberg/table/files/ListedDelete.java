package dev.tarn.iceberg.table.files;

import com.google.common.collect.Sets;
import java.io.Serializable;
import java.util.Set;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/** The manifest entry of a delete file or deletion vector, committed or not. */
public record ListedDelete(DeleteFile entry, PartitionSpec spec, @Nullable Long sequence)
    implements Listed, Serializable {

  public boolean isEquality() {
    return entry.content() == FileContent.EQUALITY_DELETES;
  }

  public boolean isVector() {
    return ContentFileUtil.isDV(entry);
  }

  /** The one data file that it applies to, if its entry says so. */
  public @Nullable String dataFile() {
    return ContentFileUtil.referencedDataFileLocation(entry);
  }

  @Override
  public String id() {
    return location() + "#" + entry.contentOffset();
  }

  @Override
  public long bytes() {
    return isVector() ? entry.contentSizeInBytes() : entry.fileSizeInBytes();
  }

  @Override
  public ListedDelete withoutStatisticsOf(Set<Integer> fields) {
    return new ListedDelete(
        entry.copyWithStats(Sets.difference(describedFields(), fields)), spec, sequence);
  }

  public ListedDelete withoutStatistics() {
    return new ListedDelete(entry.copyWithoutStats(), spec, sequence);
  }
}

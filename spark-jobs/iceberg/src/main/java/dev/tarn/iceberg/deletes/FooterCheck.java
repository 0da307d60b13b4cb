package dev.tarn.iceberg.deletes;

import static java.util.Objects.requireNonNull;

import dev.tarn.iceberg.deletes.keys.KeySearch;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.files.Fingerprint;
import dev.tarn.iceberg.table.files.Footer;
import dev.tarn.iceberg.table.files.Listed;
import dev.tarn.iceberg.table.files.ListedDelete;
import dev.tarn.iceberg.table.files.ListedFile;
import dev.tarn.iceberg.table.files.Range;
import dev.tarn.iceberg.table.files.TableView;
import dev.tarn.iceberg.table.tasks.FileWorkers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/** Checks manifest entries against their files' footers. A correct entry is checked only once. */
final class FooterCheck {
  private final FileWorkers workers;
  private final TableView source;
  private final SnapshotListing earlier;
  private final Map<String, Boolean> right = new HashMap<>();
  private final Map<String, Footer> wrong = new HashMap<>();
  private final List<String> warnings = new ArrayList<>();

  /** The earlier entries are not checked again. */
  FooterCheck(FileWorkers workers, TableView source, SnapshotListing earlier) {
    this.workers = workers;
    this.source = source;
    this.earlier = earlier;
  }

  void trust(KeySearch.Entry entry) {
    if (entry.inspected() != null) {
      right.put(entry.inspected(), entry.boundsHold());
    }
  }

  void inspect(List<? extends Listed> files) {
    Map<String, ContentFile<?>> unknown = new LinkedHashMap<>();
    for (Listed file : files) {
      String fingerprint = fingerprint(file);
      if (!right.containsKey(fingerprint) && !wrong.containsKey(file.location())) {
        unknown.put(fingerprint, file.entry());
      }
    }
    if (unknown.isEmpty()) {
      return;
    }
    earlier
        .entries()
        .forEach(
            entry -> {
              if (entry.inspected() != null && unknown.remove(entry.inspected()) != null) {
                right.put(entry.inspected(), entry.boundsHold());
              }
            });
    Iterator<Footer> footers =
        Footers.read(workers, source, List.copyOf(unknown.values())).iterator();
    unknown.forEach((fingerprint, entry) -> judge(fingerprint, entry, footers.next()));
  }

  private void judge(String fingerprint, ContentFile<?> entry, Footer footer) {
    if (footer.rows() > Integer.MAX_VALUE) {
      throw ErrorCode.UNSUPPORTED_TABLE.because(
          "%s has %d rows, and Tarn takes at most %d in a file."
              .formatted(entry.location(), footer.rows(), Integer.MAX_VALUE));
    }
    String fault = footer.faultOf(entry);
    if (fault == null) {
      right.put(fingerprint, footer.bounds() == Footer.Bounds.HOLD);
    } else {
      wrong.put(entry.location(), footer);
      warnings.add(
          "The manifest entry of %s %s. Tarn went by the file.".formatted(entry.location(), fault));
    }
  }

  /** Returns the corrected entry of a checked file, with its bounds for these columns. */
  FileEntry entryOf(Listed listed, Map<Integer, Type> columns) {
    Footer footer = wrong.get(listed.location());
    String fingerprint = footer == null ? fingerprint(listed) : null;
    return entryOf(listed, columns, footer, fingerprint, right.getOrDefault(fingerprint, false));
  }

  /** Returns an entry as its manifest has it, unchecked. Use it only for estimates. */
  static FileEntry asClaimed(Listed listed, Map<Integer, Type> columns) {
    return entryOf(listed, columns, null, null, true);
  }

  private static FileEntry entryOf(
      Listed listed,
      Map<Integer, Type> columns,
      @Nullable Footer footer,
      @Nullable String fingerprint,
      boolean boundsHold) {
    ContentFile<?> file = listed.entry();
    DeleteFile delete = listed instanceof ListedDelete known ? known.entry() : null;
    return new FileEntry(
        file.location(),
        file.content(),
        file.format(),
        file.specId(),
        FileEntry.partitionOf(file, listed.spec()),
        footer == null ? file.recordCount() : footer.rows(),
        footer == null ? file.fileSizeInBytes() : footer.bytes(),
        requireNonNull(listed.sequence()),
        file.firstRowId(),
        file.sortOrderId(),
        boundsHold ? Range.of(file, columns) : Map.of(),
        fingerprint,
        boundsHold,
        keyOf(file),
        delete == null
            ? null
            : ContentFileUtil.referencedDataFileLocation(
                footer == null ? delete : delete.copyWithoutStats()),
        delete != null && ContentFileUtil.isDV(delete) ? delete.contentOffset() : null);
  }

  static List<Integer> keyOf(ContentFile<?> file) {
    return file.content() != FileContent.EQUALITY_DELETES || file.equalityFieldIds() == null
        ? List.of()
        : file.equalityFieldIds().stream().distinct().sorted().toList();
  }

  ListedFile corrected(ListedFile file) {
    Footer footer = wrong.get(file.location());
    return footer == null ? file : file.correctedBy(footer);
  }

  List<String> warnings() {
    return warnings;
  }

  private static String fingerprint(Listed file) {
    ContentFile<?> entry = file.entry();
    int bounds = Objects.hash(entry.lowerBounds(), entry.upperBounds(), entry.nullValueCounts());
    return Fingerprint.of(
        file.id() + " " + entry.recordCount() + " " + entry.fileSizeInBytes() + " " + bounds);
  }
}

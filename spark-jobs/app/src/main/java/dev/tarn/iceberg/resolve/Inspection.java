package dev.tarn.iceberg.resolve;

import dev.tarn.iceberg.errors.ErrorCode;
import dev.tarn.iceberg.files.Fingerprint;
import dev.tarn.iceberg.files.Footer;
import dev.tarn.iceberg.files.ListedFile;
import dev.tarn.iceberg.files.Range;
import dev.tarn.iceberg.files.TableView;
import dev.tarn.iceberg.tasks.FileWorkers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.types.Type;

/**
 * Holds each manifest entry against its file's footer, once in the file's life if the entry is
 * right.
 */
final class Inspection {
  private final FileWorkers workers;
  private final TableView source;
  private final Map<String, Boolean> right;
  private final Set<String> withCheckedBounds = new HashSet<>();
  private final Map<String, Footer> wrong = new HashMap<>();
  private final List<String> warnings = new ArrayList<>();

  /** The ledger's entries are taken as inspected. */
  Inspection(FileWorkers workers, TableView source, Ledger ledger) {
    this.workers = workers;
    this.source = source;
    this.right = new HashMap<>(ledger.inspected());
  }

  /** Returns what {@link Ledger#inspected} is to say of these entries. */
  Map<String, Boolean> inspect(List<ContentFile<?>> entries) {
    List<String> fingerprints = entries.stream().map(Inspection::fingerprint).toList();
    List<Integer> unknown =
        IntStream.range(0, entries.size())
            .filter(
                i ->
                    !right.containsKey(fingerprints.get(i))
                        && !wrong.containsKey(entries.get(i).location()))
            .boxed()
            .toList();
    Iterator<Footer> footers =
        Footers.read(workers, source, unknown.stream().<ContentFile<?>>map(entries::get).toList())
            .iterator();
    for (int i : unknown) {
      ContentFile<?> entry = entries.get(i);
      Footer footer = footers.next();
      if (footer.rows() > Integer.MAX_VALUE) {
        throw ErrorCode.UNSUPPORTED_TABLE.because(
            "%s has %d rows, and Tarn takes at most %d in a file."
                .formatted(entry.location(), footer.rows(), Integer.MAX_VALUE));
      }
      String fault = footer.faultOf(entry);
      if (fault == null) {
        right.put(fingerprints.get(i), footer.bounds() == Footer.Bounds.HOLD);
      } else {
        wrong.put(entry.location(), footer);
        warnings.add(
            "The manifest entry of %s %s. Tarn went by the file."
                .formatted(entry.location(), fault));
      }
    }
    Map<String, Boolean> inspected = new HashMap<>();
    for (int i = 0; i < entries.size(); i++) {
      Boolean boundsHold = right.get(fingerprints.get(i));
      if (boundsHold != null) {
        inspected.put(fingerprints.get(i), boundsHold);
      }
      if (Boolean.TRUE.equals(boundsHold)) {
        withCheckedBounds.add(entries.get(i).location());
      }
    }
    return inspected;
  }

  /** The entry's bounds for these columns if its footer confirmed them, else none. */
  Map<Integer, Range> boundsOf(ContentFile<?> entry, Map<Integer, Type> columns) {
    return withCheckedBounds.contains(entry.location()) ? Range.of(entry, columns) : Map.of();
  }

  ListedFile corrected(ListedFile file) {
    Footer footer = wrong.get(file.location());
    return footer == null ? file : file.correctedBy(footer);
  }

  DeleteFile corrected(DeleteFile file) {
    return wrong.containsKey(file.location()) ? file.copyWithoutStats() : file;
  }

  List<String> warnings() {
    return warnings;
  }

  private static String fingerprint(ContentFile<?> entry) {
    int bounds = Objects.hash(entry.lowerBounds(), entry.upperBounds(), entry.nullValueCounts());
    return Fingerprint.of(
        entry.location()
            + " "
            + entry.recordCount()
            + " "
            + entry.fileSizeInBytes()
            + " "
            + bounds);
  }
}

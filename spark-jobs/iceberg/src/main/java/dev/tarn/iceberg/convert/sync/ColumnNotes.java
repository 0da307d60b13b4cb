package dev.tarn.iceberg.convert.sync;

import com.google.common.collect.Sets;
import dev.tarn.contract.input.Durations;
import dev.tarn.iceberg.convert.cow.ColumnChoice;
import dev.tarn.iceberg.convert.cow.CopiedTags;
import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.KeptOptions;
import dev.tarn.iceberg.table.columns.LeftOut;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.types.TypeUtil;

/** Tells what a sync does about a changed choice of columns, in words that fit a dry run too. */
record ColumnNotes(CowTable cow) {

  private static final int MAX_NAMES = 20;

  List<String> sentences() {
    List<String> notes = new ArrayList<>();
    ColumnChoice columns = cow.columns();
    Snapshot published = cow.lastPublished();
    if (published == null || cow.isSourceRecreated()) {
      Set<Integer> present = presentAmong(columns.leftOut().ids());
      if (!present.isEmpty()) {
        notes.add("It leaves out %s.".formatted(namesOf(present)));
      }
      if (published != null && columns.leftOut().isAny() && !columns.wasStored()) {
        notes.addAll(history());
      }
      return notes;
    }
    if (columns.isHeldBy(published)) {
      Set<Integer> held = columns.heldBy(published);
      notes.add(
          "It now leaves out %s, so this sync writes every file again."
              .formatted(
                  held.isEmpty() ? "any column that only the source's files have" : namesOf(held)));
      notes.addAll(history());
    }
    Set<Integer> back = presentAmong(columns.letInSince(published));
    if (!back.isEmpty()) {
      notes.add(
          "It no longer leaves out %s, so this sync writes every file again to fill that in."
              .formatted(namesOf(back)));
    }
    return notes;
  }

  private List<String> history() {
    List<String> notes = new ArrayList<>();
    KeptOptions options = cow.options();
    if (!cow.ownership().mayDeleteFiles(cow.metadata())) {
      notes.add(
          "Its earlier files keep that data until the catalog's own clean-up deletes them, since it has gc.enabled=false.");
    } else if (cow.named().dropsHistory() || Objects.equals(options.retainCount(), 0)) {
      notes.add("This sync also removes the earlier snapshots, which hold that data.");
    } else {
      notes.add(
          "Earlier snapshots hold that data until a sync removes them, at the latest the first one after %s. A sync with retain 0s removes them at once."
              .formatted(Durations.formatInDays(options.retainOrDefault())));
    }
    Set<String> refs = usersRefsHolding();
    if (!refs.isEmpty()) {
      notes.add("Its tags and branches %s hold that data until you remove them.".formatted(refs));
    }
    return notes;
  }

  /** The tags that are copied from the source are made again by this sync. */
  private Set<String> usersRefsHolding() {
    Set<String> refs = new TreeSet<>(cow.metadata().refs().keySet());
    refs.remove(SnapshotRef.MAIN_BRANCH);
    refs.removeAll(CopiedTags.in(cow.metadata()));
    refs.removeIf(
        ref -> {
          Snapshot synced = CowTable.lastPublished(cow.table().at(ref));
          return synced != null && !cow.columns().isHeldBy(synced);
        });
    return refs;
  }

  private Set<Integer> presentAmong(Set<Integer> fields) {
    return Sets.intersection(
        fields, TypeUtil.indexById(cow.source().metadata().schema().asStruct()).keySet());
  }

  private String namesOf(Set<Integer> fields) {
    List<String> names = LeftOut.namesOf(fields, cow.source().metadata());
    return names.size() <= MAX_NAMES
        ? String.join(", ", names)
        : "%s and %d more"
            .formatted(String.join(", ", names.subList(0, MAX_NAMES)), names.size() - MAX_NAMES);
  }
}

package dev.tarn.iceberg.convert;

import dev.tarn.contract.access.Scope;
import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.driver.JobFailure;
import dev.tarn.iceberg.convert.cow.CowTable;
import dev.tarn.iceberg.convert.cow.Ownership;
import dev.tarn.iceberg.convert.pairs.TablePair;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.TableScopes;
import dev.tarn.iceberg.table.errors.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks tables that a job finds as it runs against its scopes. The service checks the rest. */
record ScopeCheck(Scopes scopes) {
  /** Fails the job if any entry is outside the scopes. */
  void ofBatch(String file, List<SyncEntry> entries) {
    List<Scope> needed = new ArrayList<>();
    for (SyncEntry entry : entries) {
      needed.addAll(Scope.ofSchemas(entry));
      if (entry.cowLocation() != null) {
        needed.add(Scope.ofPath(entry.cowLocation()));
      }
    }
    TableScopes.require(
        scopes, needed, lack -> failJob("Cannot run the batch file " + file + ": it " + lack));
  }

  /** Fails the job if the source is outside the scopes, since a drop removes tags from it. */
  void ofDrop(TableName cow, @Nullable TableName source) {
    if (source != null) {
      TableScopes.require(
          scopes,
          List.of(TableScopes.of(source)),
          lack -> failJob("Cannot drop " + cow + ": its source " + lack));
    }
  }

  /** Fails the table if its name, which came from listing a schema, leads outside the scopes. */
  void ofPair(TablePair pair) {
    TableScopes.requirePair(scopes, pair.source(), pair.target(), pair.location());
  }

  /** Fails a REGISTER pair under a read-only scope, since its pins are commits to the source. */
  void ofMethod(CowTable cow) {
    if (cow.method() == Method.REGISTER) {
      TableScopes.requireChangeable(scopes, cow.source().name(), "REGISTER");
    }
  }

  /**
   * Fails the table if the CoW table's source is outside the scopes, without naming that source.
   */
  void ofCowTable(LoadedTable cow, TableName source) {
    Ownership ownership = Ownership.of(cow);
    if (ownership != null && !ownership.source().key().equals(source.key())) {
      TableScopes.require(
          scopes,
          List.of(TableScopes.of(ownership.source())),
          lack ->
              ErrorCode.FORBIDDEN.because(
                  "%s is the CoW table of another source, which %s Choose another cowTable."
                      .formatted(cow.name(), lack)));
    }
  }

  boolean covers(TableName table) {
    return scopes.covers(TableScopes.of(table));
  }

  private static JobFailure failJob(String message) {
    return JobFailure.userError(ErrorCode.FORBIDDEN.name(), message);
  }
}

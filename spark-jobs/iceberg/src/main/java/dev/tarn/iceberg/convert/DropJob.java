package dev.tarn.iceberg.convert;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.DropSpec;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.driver.JobContext;
import dev.tarn.driver.JobFailure;
import dev.tarn.iceberg.convert.cow.FormerSources;
import dev.tarn.iceberg.convert.cow.Ownership;
import dev.tarn.iceberg.convert.cow.RunFiles;
import dev.tarn.iceberg.convert.register.LeftoverPins;
import dev.tarn.iceberg.convert.register.Pins;
import dev.tarn.iceberg.convert.register.SourcePins;
import dev.tarn.iceberg.convert.trim.DeadFirstSyncs;
import dev.tarn.iceberg.convert.trim.TableFolder;
import dev.tarn.iceberg.convert.trim.TableRemoval;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LakeCatalogs;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.TableSearch;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.files.IcebergVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSError;
import org.jspecify.annotations.Nullable;

/** Drops a CoW table that Tarn made, and frees its pins. It deletes no file of the source's. */
public final class DropJob {

  private final DropSpec spec;
  private final ScopeCheck scopes;
  private final List<String> notes = new ArrayList<>();
  private ResultBuilder result;

  private DropJob(DropSpec spec, ScopeCheck scopes) {
    this.spec = spec;
    this.scopes = scopes;
    this.result = resultFor(spec.cowTable(), spec.source(), null);
  }

  /**
   * Reports one result, unless the source lies outside the job's scopes.
   *
   * @throws JobFailure if the table could not be dropped
   */
  public static void run(JobContext context, DropSpec spec) {
    IcebergVersion.checked();
    context.reporter().total(1);
    DropJob job = new DropJob(spec, new ScopeCheck(context.scopes()));
    ConversionResult result;
    try (LakeCatalogs catalogs = new LakeCatalogs(context.spark(), context.scopes())) {
      result = job.drop(catalogs.get(spec.cowTable().catalog()));
    } catch (JobFailure forbidden) {
      // A result would name the source.
      throw forbidden;
    } catch (RuntimeException | FSError e) {
      result = job.result.fail("drop " + spec.cowTable(), e);
    }
    context
        .reporter()
        .result(spec.cowTable().toString(), ConversionResult.KIND, result.status(), result);
    ConversionJob.failedOf(List.of(result)).throwIfAny();
  }

  private ConversionResult drop(LakeCatalog catalog) {
    scopes.ofDrop(spec.cowTable(), spec.source());
    LoadedTable cow = catalog.find(spec.cowTable());
    if (cow == null) {
      return ofMissingTable(catalog);
    }
    Ownership ownership = Ownership.of(cow);
    if (ownership == null) {
      throw ErrorCode.TARGET_TAKEN.because("it was not made by Tarn.");
    }
    scopes.ofDrop(spec.cowTable(), ownership.source());
    result = resultFor(cow.name(), ownership.source(), ownership.method());
    // Read the pins before the drop, because later ones belong to a new table of that name. Free
    // them after it, because readers rely on them until then.
    List<Pins> pins =
        sources(catalog, cow, ownership).stream()
            .map(source -> new Pins(catalog, source, cow))
            .toList();
    Leftovers leftovers =
        new Leftovers(
            new TableFolder(cow, RunFiles.of(cow)).withEarlierFolders(),
            pins.stream().map(Pins::leftovers).toList());
    if (spec.onlyLeftovers()) {
      return deleteOnly(leftovers, catalog, "The table stays, and has no leftovers.", List.of());
    }
    if (!TableRemoval.drop(catalog, cow, ownership)) {
      notes.add(
          "The storage did not delete all its files in %s. Drop again when it can."
              .formatted(RunFiles.of(cow).folder()));
    }
    pins.forEach(Pins::releaseAll);
    DeadFirstSyncs.delete(new TableFolder(cow, RunFiles.of(cow)));
    TableFolder.likelyDefaultsOf(catalog, cow).forEach(DeadFirstSyncs::delete);

    if (!ownership.mayDeleteFiles(cow.metadata())) {
      notes.add("Its files stay, because it had gc.enabled=false.");
    }
    if (!leftovers.isEmpty()) {
      notes.add(leftovers.delete(catalog, spec.cowTable(), false));
    }
    notes.add(resyncWarning(ownership.source()));
    return result.leftovers(leftovers.describe()).end(SyncStatus.DROPPED, notes);
  }

  private ConversionResult ofMissingTable(LakeCatalog catalog) {
    List<LeftoverPins> pins =
        named(catalog, null).stream()
            .map(table -> new LeftoverPins(catalog, table, spec.cowTable()))
            .toList();
    TableName source = spec.source();
    if (source != null
        && source.catalog().equals(spec.cowTable().catalog())
        && pins.stream().allMatch(found -> found.tags().isEmpty())) {
      pins = pinsOnRenamed(catalog, source);
    }
    List<TableFolder> folders = TableFolder.defaultsOf(catalog, spec.cowTable());
    List<String> deleted = new ArrayList<>();
    for (TableFolder folder : folders) {
      if (DeadFirstSyncs.delete(folder)) {
        deleted.add(
            "The files of a first sync that did not finish were deleted from %s."
                .formatted(folder.location()));
      }
    }
    // A first sync may have got past its last check before its note was closed.
    List<TableFolder> after = folders.stream().map(TableFolder::readAgain).toList();
    Leftovers leftovers = new Leftovers(after, pins);
    if (!spec.onlyLeftovers() && after.stream().anyMatch(one -> !one.beingCreated().isEmpty())) {
      SyncStatus status = deleted.isEmpty() ? SyncStatus.SKIPPED : SyncStatus.DROPPED;
      deleted.add(
          0,
          "There is no such table, but a first sync may be about to create it, so its files and pins stay. Drop again when that has ended or, if no sync is running, with onlyLeftovers.");
      return result.leftovers(leftovers.describe()).end(status, deleted);
    }
    if (!spec.known() && deleted.isEmpty() && leftovers.isEmpty()) {
      catalog.requireSchema(spec.cowTable().schema());
      throw ErrorCode.TABLE_NOT_FOUND.because(
          "there is no such Iceberg table or pair, and no pin or file of one was found. Check the name.");
    }
    return deleteOnly(
        leftovers,
        catalog,
        deleted.isEmpty()
            ? "There is no such table, and no pin or file of it was found."
            : "There is no such table.",
        deleted);
  }

  /** With the CoW table went its source's uuid, so only the tags tell which table that is. */
  private List<LeftoverPins> pinsOnRenamed(LakeCatalog catalog, TableName formerName) {
    Function<LoadedTable, LeftoverPins> pinsOn =
        table -> new LeftoverPins(catalog, table, spec.cowTable());
    LoadedTable renamed =
        new TableSearch(catalog, formerName)
            .first(table -> scopes.covers(table.name()) && !pinsOn.apply(table).tags().isEmpty());
    return Stream.ofNullable(renamed).map(pinsOn).toList();
  }

  private ConversionResult deleteOnly(
      Leftovers leftovers, LakeCatalog catalog, String ifNone, List<String> deleted) {
    int before = leftovers.count();
    String note =
        before == 0 ? ifNone : leftovers.delete(catalog, spec.cowTable(), spec.onlyLeftovers());

    return result
        .leftovers(leftovers.describe())
        .end(
            leftovers.count() == before && deleted.isEmpty()
                ? SyncStatus.SKIPPED
                : SyncStatus.DROPPED,
            Stream.concat(Stream.of(note), deleted.stream()).toList());
  }

  private static String resyncWarning(TableName source) {
    return "A sync of the whole schema %s.%s makes the table again, unless its entry names %s in exclude."
        .formatted(source.catalog(), source.schema(), source.table());
  }

  /** Returns the tables with the source's name, and pinned sources that were renamed. */
  private List<LoadedTable> sources(LakeCatalog catalog, LoadedTable cow, Ownership ownership) {
    List<LoadedTable> sources = new ArrayList<>();
    try {
      sources.addAll(named(catalog, ownership.source()));
    } catch (RuntimeException e) {
      // A mirror has no pins of its own, so its drop needs nothing of the source.
      if (ownership.sharesFiles()) {
        throw e;
      }
    }
    Set<String> missing = FormerSources.of(cow.metadata());
    missing.addAll(FormerSources.pinnedBy(cow.metadata()));
    sources.forEach(source -> missing.remove(source.uuid()));
    for (String uuid : spec.onlyLeftovers() ? Set.<String>of() : missing) {
      Stream.ofNullable(SourcePins.findSource(catalog, ownership.source(), uuid, notes))
          .forEach(sources::add);
    }
    return sources;
  }

  private List<LoadedTable> named(LakeCatalog catalog, @Nullable TableName recordedSource) {
    return Stream.of(recordedSource, spec.source())
        .filter(source -> source != null && source.catalog().equals(spec.cowTable().catalog()))
        .distinct()
        .map(catalog::find)
        .filter(Objects::nonNull)
        .toList();
  }

  private static ResultBuilder resultFor(
      TableName cow, @Nullable TableName source, @Nullable Method method) {
    TableName origin = requireNonNullElse(source, cow);
    return new ResultBuilder(
        origin.catalog(),
        origin.schema(),
        source == null ? null : source.table(),
        cow.catalog(),
        cow.schema(),
        cow.table(),
        method);
  }
}

package dev.tarn.iceberg;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.DropSpec;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.driver.JobContext;
import dev.tarn.driver.JobFailure;
import dev.tarn.iceberg.catalog.LakeCatalog;
import dev.tarn.iceberg.catalog.LakeCatalogs;
import dev.tarn.iceberg.catalog.LoadedTable;
import dev.tarn.iceberg.cow.Ownership;
import dev.tarn.iceberg.errors.ErrorCode;
import dev.tarn.iceberg.errors.TableFailure;
import dev.tarn.iceberg.files.IcebergVersion;
import dev.tarn.iceberg.register.Pins;
import dev.tarn.iceberg.trim.Removal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drops a CoW table that Tarn made and frees its pins. No file of the source's own is deleted. */
public final class DropJob {
  private static final Logger LOG = LoggerFactory.getLogger(DropJob.class);

  private final DropSpec spec;
  private final ScopeCheck scopes;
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
    } catch (RuntimeException e) {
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
      return freeLeftovers(catalog);
    }
    Ownership ownership = Ownership.of(cow);
    if (ownership == null) {
      throw ErrorCode.TARGET_TAKEN.because("it was not made by Tarn.");
    }
    scopes.ofDrop(spec.cowTable(), ownership.source());
    result = resultFor(cow.name(), ownership.source(), ownership.method());

    // The pins are read before the drop, since later ones belong to a new table of that name, and
    // freed after it, since readers rely on them until then.
    boolean pinned = ownership.method() == Method.REGISTER;
    List<Pins> pins = pinned ? pinsOn(catalog, ownership.source()) : List.of();
    Removal.drop(catalog, cow, ownership);
    int freed = pins.stream().mapToInt(held -> held.releaseAll(cow)).sum();

    List<String> notes = new ArrayList<>();
    if (pinned && freed == 0) {
      notes.add(
          "No pin was found on %s. If that table was renamed, drop again with its new name as morTable."
              .formatted(ownership.source()));
    }
    if (!ownership.mayDeleteFiles(cow.metadata())) {
      notes.add("Its files stay, because it had gc.enabled=false.");
    }
    notes.add(comesBack(ownership.source()));
    return result.end(SyncStatus.DROPPED, notes);
  }

  private ConversionResult freeLeftovers(LakeCatalog catalog) {
    int freed = pinsOn(catalog, null).stream().mapToInt(pins -> pins.releaseAll(null)).sum();
    try {
      Removal.sweepDefaultFolder(catalog, spec.cowTable());
    } catch (RuntimeException e) {
      LOG.info("Cannot look for files of {}: {}", spec.cowTable(), TableFailure.of(e).getMessage());
    }
    return freed == 0
        ? result.end(
            SyncStatus.SKIPPED, List.of("There is no such table, and no pin of it was found."))
        : result.end(
            SyncStatus.DROPPED,
            List.of(
                "The table was already gone. Its pins were freed.",
                comesBack(requireNonNull(spec.source()))));
  }

  private static String comesBack(TableName source) {
    return "A sync of the whole schema %s.%s makes the table again, unless its entry names %s in exclude."
        .formatted(source.catalog(), source.schema(), source.table());
  }

  private List<Pins> pinsOn(LakeCatalog catalog, @Nullable TableName recordedSource) {
    return Stream.of(recordedSource, spec.source())
        .filter(source -> source != null && source.catalog().equals(spec.cowTable().catalog()))
        .distinct()
        .map(catalog::find)
        .filter(Objects::nonNull)
        .map(source -> new Pins(catalog, source, spec.cowTable()))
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

package dev.tarn.iceberg;

import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.DropSpec;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.SyncStatus;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.driver.JobContext;
import dev.tarn.driver.JobFailure;
import dev.tarn.iceberg.cow.History;
import dev.tarn.iceberg.cow.Ownership;
import dev.tarn.iceberg.lake.ErrorCode;
import dev.tarn.iceberg.lake.LakeCatalog;
import dev.tarn.iceberg.lake.LakeCatalogs;
import dev.tarn.iceberg.lake.LoadedTable;
import dev.tarn.iceberg.register.Pins;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Drops a CoW table that Tarn made and frees its pins. No file of the source's own is deleted. */
public final class DropJob {
  private final DropSpec spec;
  private ResultBuilder result;

  private DropJob(DropSpec spec) {
    this.spec = spec;
    this.result = resultFor(spec.cowTable(), spec.source(), null);
  }

  /**
   * Reports one result.
   *
   * @throws JobFailure if the table could not be dropped
   */
  public static void run(JobContext context, DropSpec spec) {
    context.reporter().total(1);
    DropJob job = new DropJob(spec);
    ConversionResult result;
    try (LakeCatalogs catalogs = new LakeCatalogs(context.spark())) {
      result = job.drop(catalogs.get(spec.cowTable().catalog()));
    } catch (RuntimeException e) {
      result = job.result.fail("drop " + spec.cowTable(), e);
    }
    context
        .reporter()
        .result(spec.cowTable().toString(), ConversionResult.KIND, result.status(), result);
    ConversionJob.throwIfAnyFailed(List.of(result));
  }

  private ConversionResult drop(LakeCatalog catalog) {
    LoadedTable cow = catalog.find(spec.cowTable());
    if (cow == null) {
      int freed = pinsOn(catalog, null).stream().mapToInt(pins -> pins.releaseAll(null)).sum();
      return freed == 0
          ? result.end(SyncStatus.SKIPPED, "There is no such table, and no pin of it was found.")
          : result.end(SyncStatus.DROPPED, "The table was already gone. Its pins were freed.");
    }
    Ownership ownership = Ownership.of(cow);
    if (ownership == null) {
      throw ErrorCode.TARGET_TAKEN.because("it was not made by Tarn.");
    }
    result = resultFor(cow.name(), ownership.source(), ownership.method());
    // The pins are read before the drop, since later ones belong to a new table of that name, and
    // freed after it, since readers rely on them until then.
    List<Pins> pins =
        ownership.method() == Method.REGISTER ? pinsOn(catalog, ownership.source()) : List.of();
    History.drop(catalog, cow);
    int freed = pins.stream().mapToInt(held -> held.releaseAll(cow)).sum();
    return result.end(
        SyncStatus.DROPPED,
        freed > 0 || ownership.method() != Method.REGISTER
            ? null
            : "No pin was found on "
                + ownership.source()
                + ". If that table was renamed, drop again with its new name as morTable.");
  }

  private List<Pins> pinsOn(LakeCatalog catalog, @Nullable TableName recordedSource) {
    return Stream.of(recordedSource, spec.source())
        .filter(Objects::nonNull)
        .distinct()
        .map(catalog::find)
        .filter(Objects::nonNull)
        .map(source -> new Pins(catalog, source, spec.cowTable()))
        .toList();
  }

  private static ResultBuilder resultFor(
      TableName cow, @Nullable TableName source, @Nullable Method method) {
    return new ResultBuilder(
        cow.catalog(),
        source == null ? cow.schema() : source.schema(),
        source == null ? null : source.table(),
        cow.schema(),
        cow.table(),
        method);
  }
}

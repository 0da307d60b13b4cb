package dev.tarn.iceberg.convert.cow;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.SyncOptions;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.rewrite.DeletePolicy;
import dev.tarn.iceberg.table.catalog.LakeCatalog;
import dev.tarn.iceberg.table.catalog.LakeCatalog.NewTable;
import dev.tarn.iceberg.table.catalog.LoadedTable;
import dev.tarn.iceberg.table.catalog.S3Tables;
import dev.tarn.iceberg.table.catalog.SourceTables;
import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.files.TableFiles;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;

/** Prepares a CoW table that does not exist yet, which gives it a folder and credentials. */
public final class NewCowTable {
  private NewCowTable() {}

  /**
   * Stages the table, so that the first publish creates it together with its rows. If the catalog
   * cannot stage it, this creates it empty.
   */
  public static CowTable stageOrCreate(
      LakeCatalog catalog,
      TableName name,
      @Nullable String location,
      LoadedTable source,
      SyncOptions options) {
    Method method = options.methodIfNew();
    CowTable.requireSuitable(method, options, name, source);
    requireSupported(catalog, location, source, options);
    Ownership ownership = new Ownership(source.name(), method, method == Method.REGISTER);
    DeletePolicy deletes = DeleteOptions.choose(options, method, null, source);
    LoadedTable branch = SourceRefs.of(options.pair(), null).onBranch(source);
    ColumnChoice columns = ColumnChoice.of(options, method, null, branch);
    Map<String, String> properties = ownership.toProperties(name, SourceTables.NO_UUID_YET);
    // If the run dies after it has created the table empty, the next may name no columns.
    properties.putAll(columns.toProperties());
    int format = CowLayout.formatFor(deletes, source.metadata());
    properties.put(TableProperties.FORMAT_VERSION, String.valueOf(format));
    Schema schema = CowLayout.inFormat(columns.shown(source.metadata().schema()), format);
    NewTable table = new NewTable(name, location, schema, properties);

    if (!options.dryRun() || catalog.stagesWithoutCreating()) {
      LoadedTable staged = location == null ? inFreeFolder(catalog, table) : catalog.stage(table);
      if (staged != null && staged.takesLaterProperties()) {
        return CowTable.staged(staged, ownership, deletes, options.pair(), columns, branch);
      }
      if (method == Method.REGISTER) {
        throw ErrorCode.UNSUPPORTED_CATALOG.because(
            "the catalog refuses to stage %s, and only that shows whether it could share the source's files. Use the MIRROR method."
                .formatted(name));
      }
    } else {
      catalog.requireSchema(name.schema());
    }
    return options.dryRun()
        ? CowTable.staged(
            standIn(table, source), ownership, deletes, options.pair(), columns, branch)
        : CowTable.existing(catalog.create(table), source, options);
  }

  /** Later steps check tags too, but by then the table may have been created empty. */
  private static void requireSupported(
      LakeCatalog catalog, @Nullable String location, LoadedTable source, SyncOptions options) {
    if (options.methodIfNew() == Method.REGISTER) {
      TagSupport.requireForPins(source);
    }
    if (!catalog.isS3Tables()) {
      return;
    }
    if (location != null) {
      throw ErrorCode.BAD_LOCATION.because(
          "S3 Tables chooses each table's location. Leave cowLocation out.");
    }
    if (!SourceRefs.of(options.pair(), null).tagsOf(source.metadata()).isEmpty()) {
      throw TagSupport.cannotCopy(S3Tables.NO_TAGS);
    }
  }

  /** Stages the table in an unused folder, if the catalog lets Tarn choose one. */
  private static @Nullable LoadedTable inFreeFolder(LakeCatalog catalog, NewTable table) {
    LoadedTable staged = catalog.stage(table);
    while (staged != null && !catalog.isHadoop() && NumberedFolders.isTaken(staged)) {
      String next = NumberedFolders.after(RunFiles.of(staged).folder());
      LoadedTable beside =
          catalog.stage(new NewTable(table.name(), next, table.schema(), table.properties()));
      if (beside == null || !TableFiles.isWithin(beside.metadata().location(), next)) {
        break;
      }
      staged = beside;
    }
    return staged;
  }

  /** Gives a table that was created empty the source's field ids. Leaves any other alone. */
  public static CowTable commitSchemaIfEmpty(
      LakeCatalog catalog, CowTable empty, SyncOptions options) {
    if (!empty.exists() || empty.table().head() != null) {
      return empty;
    }
    LoadedTable source = empty.source();
    // The catalog gave the columns new ids, but copied files keep the source's.
    Schema columns = empty.shownSchema();
    Predicate<TableMetadata> hasColumns = now -> now.schema().sameSchema(columns);
    catalog.commits().change(empty.table(), empty.define(empty.metadata()), hasColumns);
    LoadedTable defined = catalog.reload(empty.table());
    if (!hasColumns.test(defined.metadata())) {
      throw ErrorCode.UNSUPPORTED_CATALOG.because(
          "the catalog gives the columns of %s other field ids than the source's. Choose another cowCatalog."
              .formatted(empty.name()));
    }
    return CowTable.existing(defined, source, options);
  }

  /** Returns a stand-in for a dry run, which needs no real folder or credentials. */
  private static LoadedTable standIn(NewTable table, LoadedTable source) {
    TableMetadata blank =
        TableMetadata.newTableMetadata(
            table.schema(),
            PartitionSpec.unpartitioned(),
            requireNonNullElse(
                table.location(),
                LocationUtil.stripTrailingSlash(source.metadata().location()) + "_cow"),
            table.properties());
    return new LoadedTable(
        table.name(), new StaticTableOperations(blank, source.io(), null), blank);
  }
}

package dev.tarn;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /** Tarn's own classes in the job jar. */
  static final JavaClasses JOBS =
      new ClassFileImporter()
          .withImportOption(
              where -> !where.contains("/test-classes/") && !where.contains("/dev/tarn/samples/"))
          .importPackages("dev.tarn");

  @Test
  void modulesDependOneWay() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("version")
        .definedBy("dev.tarn.spark..")
        .layer("apps")
        .definedBy("dev.tarn.apps..")
        .layer("iceberg")
        .definedBy("dev.tarn.iceberg..")
        .layer("parquet")
        .definedBy("dev.tarn.parquet..")
        .layer("delta")
        .definedBy("dev.tarn.oms..")
        .layer("driver")
        .definedBy("dev.tarn.driver..")
        .layer("contract")
        .definedBy("dev.tarn.contract..")
        .ensureAllClassesAreContainedInArchitecture()
        .whereLayer("version")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("apps")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("iceberg")
        .mayOnlyBeAccessedByLayers("version", "apps")
        .whereLayer("parquet")
        .mayNotAccessAnyLayer()
        .whereLayer("parquet")
        .mayOnlyBeAccessedByLayers("iceberg")
        .whereLayer("delta")
        .mayOnlyBeAccessedByLayers("version", "apps")
        .whereLayer("driver")
        .mayOnlyBeAccessedByLayers("version", "apps", "iceberg", "delta")
        .check(JOBS);
  }

  /** Jobs that work on a table in place need deletes and rewrite without a CoW table. */
  @Test
  void theIcebergPackagesDependOneWay() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("plugin")
        .definedBy("dev.tarn.iceberg")
        .layer("erase")
        .definedBy("dev.tarn.iceberg.erase..")
        .layer("convert")
        .definedBy("dev.tarn.iceberg.convert..")
        .layer("survey")
        .definedBy("dev.tarn.iceberg.survey..")
        .layer("watch")
        .definedBy("dev.tarn.iceberg.watch..")
        .layer("upkeep")
        .definedBy("dev.tarn.iceberg.upkeep..")
        .layer("rewrite")
        .definedBy("dev.tarn.iceberg.rewrite..")
        .layer("deletes")
        .definedBy("dev.tarn.iceberg.deletes..")
        .layer("table")
        .definedBy("dev.tarn.iceberg.table..")
        .ensureAllClassesAreContainedInArchitectureIgnoring(
            resideOutsideOfPackage("dev.tarn.iceberg.."))
        .whereLayer("plugin")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("erase")
        .mayOnlyAccessLayers("convert", "upkeep", "rewrite", "deletes", "table")
        .whereLayer("convert")
        .mayOnlyAccessLayers("upkeep", "rewrite", "deletes", "table")
        .whereLayer("survey")
        .mayOnlyAccessLayers("upkeep", "rewrite", "deletes", "table")
        .whereLayer("upkeep")
        .mayOnlyAccessLayers("rewrite", "deletes", "table")
        .whereLayer("watch")
        .mayOnlyAccessLayers("table")
        .whereLayer("rewrite")
        .mayOnlyAccessLayers("deletes", "table")
        .whereLayer("deletes")
        .mayOnlyAccessLayers("table")
        .whereLayer("table")
        .mayNotAccessAnyLayer()
        .check(JOBS);
  }

  @Test
  void parquetKnowsNoTableAndNoSpark() {
    noClasses()
        .that()
        .resideInAPackage("dev.tarn.parquet..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(
                    "org.apache.spark..",
                    "scala..",
                    "org.apache.iceberg.spark..",
                    "org.apache.iceberg.catalog..")
                .or(belongToAnyOf(Table.class, TableMetadata.class, Snapshot.class, FileIO.class)))
        .check(JOBS);
  }

  /** An engine may lack the SDK, and these classes are loaded only for files on S3. */
  @Test
  void twoClassesKnowTheAwsSdk() {
    noClasses()
        .that()
        .haveNameNotMatching(".*\\.S3(Copy|Tail)(\\$.*)?")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("software.amazon..", "org.apache.iceberg.aws..")
        .check(JOBS);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("dev.(**)").should().beFreeOfCycles().check(JOBS);
  }

  @Test
  void theDriverKnowsNoTableFormat() {
    noClasses()
        .that()
        .resideInAPackage("dev.tarn.driver..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..iceberg..", "..delta..", "..conversion..", "..oms..")
        .check(JOBS);
  }

  @Test
  void theContractKnowsNoSpark() {
    noClasses()
        .that()
        .resideInAPackage("dev.tarn.contract..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.spark..", "org.springframework..")
        .check(JOBS);
  }
}

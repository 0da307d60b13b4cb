package dev.tarn;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.tarn");

  @Test
  void featuresFormNoCycle() {
    slices().matching("dev.tarn.(*)..").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void theQueueAndTheLauncherKnowNoTableFormat() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.tarn.jobs", "dev.tarn.launch", "dev.tarn.engines", "dev.tarn.clusters")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..conversion..", "..oms..")
        .check(CLASSES);
  }

  @Test
  void whatServesEveryJobTypeKnowsNone() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.tarn.api", "dev.tarn.schedules", "dev.tarn.setup")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "..conversion..", "..oms..", "..survey..", "..upkeep..", "..erasure..", "..watsonx..")
        .check(CLASSES);
  }
}

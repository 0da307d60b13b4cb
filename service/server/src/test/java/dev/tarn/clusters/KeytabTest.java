package dev.tarn.clusters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.engines.ConfPolicy;
import dev.tarn.engines.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What needs no KDC. KerberosIT has one. In settings, ~ is the test's folder and ; a line end. */
class KeytabTest {
  private static final String KEY = "0123456789abcdef";
  private static final String AS_ETL = "spark.kerberos.principal etl@TARN.TEST;";

  @TempDir Path folder;

  @BeforeEach
  void writeKeytab() throws IOException {
    Keytabs.write(folder.resolve("etl.keytab"), KEY);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        AS_ETL + "spark.kerberos.keytab ~/etl.keytab",
        AS_ETL + "spark.kerberos.keytab local:~/etl.keytab",
        "spark.kerberos.principal etl;spark.kerberos.keytab ~/etl.keytab;spark.master local",
        "spark.yarn.principal etl@TARN.TEST;spark.yarn.keytab ~/etl.keytab",
        AS_ETL + "spark.kerberos.keytab /elsewhere;spark.master spark://master:7077",
        AS_ETL
            + "spark.kerberos.keytab local:/in/the/image;spark.master k8s://api;spark.submit.deployMode cluster"
      })
  void whatSparkTakesPasses(String settings) {
    assertThatNoException().isThrownBy(() -> Keytab.check(engine(settings)));
  }

  @ParameterizedTest
  @CsvSource({
    AS_ETL + ", must set both",
    "spark.yarn.keytab ~/etl.keytab, must set both",
    AS_ETL + "spark.kerberos.keytab etl.keytab, must be an absolute path",
    AS_ETL + "spark.kerberos.keytab file:~/etl.keytab, must be an absolute path",
    AS_ETL + "spark.kerberos.keytab ~/missing.keytab, which is no file",
    AS_ETL + "spark.kerberos.keytab ~, which is no file",
    AS_ETL + "spark.kerberos.keytab ~/prod.conf, prod.conf has no key",
    "spark.kerberos.principal etl@OTHER.TEST;spark.kerberos.keytab ~/etl.keytab, is etl@OTHER.TEST",
    "spark.kerberos.principal etl@;spark.kerberos.keytab ~/etl.keytab, like name@REALM"
  })
  void aLoginThatCannotWorkIsNamed(String settings, String message) {
    assertThatThrownBy(() -> Keytab.check(engine(settings)))
        .hasMessageContaining(message)
        .hasMessageNotContaining(KEY);
  }

  @Test
  void onlyADriverOnASecuredYarnWithNoKeytabDependsOnTheTicketCache() throws IOException {
    Files.writeString(folder.resolve("tickets"), "a ticket");

    String secured = "spark.hadoop.hadoop.security.authentication kerberos;";

    assertThat(KerberosFiles.content(engine(secured))).asString(UTF_8).isEqualTo("a ticket");
    assertThat(KerberosFiles.content(engine(""))).isEmpty();
    assertThat(KerberosFiles.content(engine(secured + "spark.master local"))).isEmpty();
    assertThat(KerberosFiles.content(engine(AS_ETL + "spark.kerberos.keytab ~/etl.keytab")))
        .isEqualTo(Files.readAllBytes(folder.resolve("etl.keytab")));
  }

  @Test
  void aKeytabIsNotCopiedIntoAConfigMap() {
    assertThatThrownBy(new ConfFolders(folder.resolve("conf"), folder)::refuseSecrets)
        .hasMessageContaining("etl.keytab holds a secret (a keytab)");
  }

  private Engine engine(String settings) throws IOException {
    String file =
        "spark.master yarn\n" + settings.replace(';', '\n').replace("~", folder.toString());
    return new Engine(
        "prod",
        folder,
        null,
        null,
        Files.writeString(folder.resolve("prod.conf"), file),
        List.of(),
        null,
        Map.of("KRB5CCNAME", "FILE:" + folder.resolve("tickets")),
        List.of(),
        1,
        Duration.ZERO,
        AllowedRoots.ANY,
        new ConfPolicy(List.of()),
        Map.of());
  }
}

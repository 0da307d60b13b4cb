package dev.tarn.engines;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.contract.input.Faults;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfPolicyTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "spark.kerberos.keytab",
        "spark.kerberos.principal",
        "spark.yarn.keytab",
        "spark.yarn.principal",
        "spark.kubernetes.kerberos.tokenSecret.name",
        "spark.hadoop.hadoop.security.kerberos.ticket.cache.path",
        "spark.yarn.appMasterEnv.KRB5CCNAME",
        "spark.sql.catalog.db.keytab"
      })
  void noAllowedConfLetsARequestChooseAKerberosLogin(String key) {
    Faults faults = new Faults();

    new ConfPolicy(List.of("*", key)).check(Map.of(key, "/etc/hdfs.keytab"), faults);

    assertThatThrownBy(faults::throwIfAny).hasMessageContainingAll(key, "Kerberos login");
  }
}

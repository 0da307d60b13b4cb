package dev.tarn.database;

import static dev.tarn.TestService.bean;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

class LongStatementsTest {
  private final LongStatements longStatements = bean(LongStatements.class);

  @Test
  void theSocketsTimeoutIsLiftedForOneTransactionAndForMigrations() {
    bean(TransactionTemplate.class)
        .executeWithoutResult(
            status -> {
              longStatements.allow();
              assertThat(timeout()).isZero();
            });

    assertThat(timeout()).isEqualTo(60_000);
    assertThat(bean(Flyway.class).getConfiguration().getCallbacks()).contains(longStatements);
  }

  private static Integer timeout() {
    return bean(JdbcTemplate.class).execute(Connection::getNetworkTimeout);
  }
}

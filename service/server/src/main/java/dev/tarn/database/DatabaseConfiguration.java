package dev.tarn.database;

import dev.tarn.settings.Home;
import java.io.IOException;
import java.sql.SQLException;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Runs the embedded Postgres unless spring.datasource.url names another. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnExpression("environment.getProperty('spring.datasource.url', '').isEmpty()")
class DatabaseConfiguration {
  @Bean
  EmbeddedDatabase embeddedDatabase(Home home)
      throws IOException, SQLException, InterruptedException {
    return new EmbeddedDatabase(home);
  }

  @Bean
  JdbcConnectionDetails connectionDetails(EmbeddedDatabase database) {
    return database.service();
  }
}

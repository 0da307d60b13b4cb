package dev.tarn.metrics;

import dev.tarn.contract.access.Scopes;
import dev.tarn.database.Outage;
import dev.tarn.security.Caller;
import dev.tarn.security.Role;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.prometheus.PrometheusOutputFormat;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.prometheus.PrometheusScrapeEndpoint;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Component;

/**
 * Takes the place of Spring's endpoint. A caller with scopes gets a registry of its own, so it sees
 * no metric that was not measured for it.
 */
@Component
class ScrapeEndpoint extends PrometheusScrapeEndpoint {
  private static final Logger LOG = LoggerFactory.getLogger(ScrapeEndpoint.class);

  private final ApplicationEventPublisher events;
  private final Scrape ofEverything;

  ScrapeEndpoint(PrometheusMeterRegistry registry, ApplicationEventPublisher events) {
    super(registry.getPrometheusRegistry(), null);
    this.events = events;
    this.ofEverything = new Scrape(registry, Scopes.ALL);
  }

  @Override
  @ReadOperation(producesFrom = PrometheusOutputFormat.class)
  public WebEndpointResponse<byte[]> scrape(
      PrometheusOutputFormat format, @Nullable Set<String> includedNames) {
    Caller caller = Caller.current();
    caller.require(Role.VIEWER, "read the metrics");
    if (!caller.scopes().unlimited()) {
      PrometheusMeterRegistry own = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
      events.publishEvent(new Scrape(own, caller.scopes()));
      return new PrometheusScrapeEndpoint(own.getPrometheusRegistry(), null)
          .scrape(format, includedNames);
    }
    try {
      events.publishEvent(ofEverything);
    } catch (RuntimeException e) {
      // The other metrics matter most while Postgres is away. Ages go on growing from old values.
      Outage.log(LOG, e);
    }
    return super.scrape(format, includedNames);
  }
}

package dev.tarn.http;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.apache.catalina.Lifecycle;
import org.springframework.boot.tomcat.autoconfigure.TomcatServerProperties;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Derives every limit on a request's time from {@code server.tomcat.connection-timeout}. */
@Configuration(proxyBeanMethods = false)
class HttpConfiguration implements WebServerFactoryCustomizer<TomcatServletWebServerFactory> {
  private static final int TIMEOUTS_PER_BODY = 3;

  @Override
  public void customize(TomcatServletWebServerFactory tomcat) {
    tomcat.setProtocol(ImpatientProtocol.class.getName());
    tomcat.addConnectorCustomizers(
        connector ->
            connector.addLifecycleListener(
                event -> {
                  // A connector sets its own adapter as it is initialized.
                  if (event.getType().equals(Lifecycle.AFTER_INIT_EVENT)) {
                    connector
                        .getProtocolHandler()
                        .setAdapter(new ImpatientProtocol.Adapter(connector));
                  }
                }));
  }

  @Bean
  WholeBodies wholeBodies(List<Senders> senders, TomcatServerProperties tomcat) {
    return new WholeBodies(
        senders, requireNonNull(tomcat.getConnectionTimeout()).multipliedBy(TIMEOUTS_PER_BODY));
  }
}

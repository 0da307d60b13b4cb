package dev.tarn.settings;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/**
 * This replica's URL as seen from its own machine. The home's file "url" holds it while it is up.
 */
@Component
public final class ServiceAddress {
  private static final Logger LOG = LoggerFactory.getLogger(ServiceAddress.class);

  private final Environment environment;
  private final Home home;

  ServiceAddress(Environment environment, Home home) throws IOException {
    this.environment = environment;
    this.home = home;
    withdraw();
  }

  public URI url() {
    boolean tls =
        Stream.of("key-store", "certificate", "bundle")
                .anyMatch(key -> environment.containsProperty("server.ssl." + key))
            && environment.getProperty("server.ssl.enabled", Boolean.class, true);
    String address = environment.getRequiredProperty("server.address");
    String host =
        Set.of("0.0.0.0", "::").contains(address)
            ? "127.0.0.1"
            : address.contains(":") ? "[" + address + "]" : address;
    return URI.create(
        (tls ? "https://" : "http://")
            + host
            + ":"
            + environment.getRequiredProperty("local.server.port")
            + environment.getProperty("server.servlet.context-path", ""));
  }

  @EventListener(ApplicationReadyEvent.class)
  void publish() {
    home.write("url", url() + "\n");
    LOG.info("Tarn is ready at {}, with its home in {}", url(), home.resolve(""));
  }

  @EventListener(ContextClosedEvent.class)
  void withdraw() throws IOException {
    Files.deleteIfExists(home.resolve("url"));
  }
}

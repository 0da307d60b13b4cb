package dev.tarn.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tarn.api.ApiException;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServer;

/** On a Tomcat of its own, with one thread and deadlines that a test can wait for. */
class DeadlinesTest {
  private static final Duration SHORT = Duration.ofMillis(300);
  private static final Duration ENDLESS = Duration.ofHours(1);
  private static final String POST = "POST / HTTP/1.1\r\nHost: tarn\r\n";
  private static final String HALF = "Content-Length: 10000\r\n\r\nx";
  private static final String HALF_CHUNKED = "Transfer-Encoding: chunked\r\n\r\n2000\r\nx";

  private WebServer server;

  @AfterEach
  void stop() {
    server.stop();
    server.destroy();
  }

  @Test
  void aClientThatFallsSilentIsCutOff() throws IOException {
    start(SHORT, ENDLESS);

    for (String sent :
        List.of("", "POST /", POST + "Content-Le", POST + HALF, POST + HALF_CHUNKED)) {
      try (Socket socket = send(sent)) {
        assertThat(answer(socket)).as(sent).matches("(?s)|HTTP/1.1 408.*");
      }
    }
  }

  @Test
  void headersThatTrickleAreCutOff() throws IOException {
    start(SHORT, ENDLESS);

    try (Socket socket = send(POST + "Padding: ")) {
      trickleUntilClosed(socket);
    }
  }

  @Test
  void aBodyThatTricklesIsCutOff() throws IOException {
    start(ENDLESS, SHORT);

    try (Socket plain = send(POST + HALF);
        Socket chunked = send(POST + HALF_CHUNKED);
        Socket silent = send(POST + HALF)) {
      trickleUntilClosed(plain);
      trickleUntilClosed(chunked);
      assertThat(answer(silent)).startsWith("HTTP/1.1 408");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"OPTIONS *", "TRACE /", "POST /WEB-INF/x"})
  void whatTomcatAnswersByItselfDoesNotWaitForItsBody(String route) throws IOException {
    start(ENDLESS, ENDLESS);

    try (Socket socket = send(route + " HTTP/1.1\r\nHost: tarn\r\n" + HALF)) {
      assertThat(answer(socket)).startsWith("HTTP/1.1 ");
    }
  }

  private void start(Duration timeout, Duration forBody) {
    TomcatServletWebServerFactory tomcat = new TomcatServletWebServerFactory(0);
    tomcat.setAddress(InetAddress.getLoopbackAddress());
    new HttpConfiguration().customize(tomcat);
    tomcat.addConnectorCustomizers(
        connector -> {
          connector.setProperty("connectionTimeout", String.valueOf(timeout.toMillis()));
          connector.setProperty("maxThreads", "1");
        });
    server =
        tomcat.getWebServer(
            context -> {
              FilterRegistration.Dynamic filter =
                  context.addFilter("bodies", new WholeBodies(List.of(), forBody));
              filter.setAsyncSupported(true);
              filter.addMappingForUrlPatterns(EnumSet.allOf(DispatcherType.class), true, "/*");
              var reader = context.addServlet("reader", new Reader());
              reader.setAsyncSupported(true);
              reader.addMapping("/");
            });
    server.start();
  }

  private Socket send(String text) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.getPort());
    socket.setSoTimeout(30_000);
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return socket;
  }

  /** All that the server says before it closes the connection. */
  private static String answer(Socket socket) throws IOException {
    return new String(socket.getInputStream().readAllBytes(), UTF_8);
  }

  private static void trickleUntilClosed(Socket socket) {
    await()
        .atMost(Duration.ofSeconds(30))
        .pollInterval(Duration.ofMillis(50))
        .until(
            () -> {
              try {
                socket.getOutputStream().write('x');
                return false;
              } catch (IOException closed) {
                return true;
              }
            });
  }

  private static final class Reader extends HttpServlet {
    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      try {
        request.getInputStream().readAllBytes();
      } catch (ApiException e) {
        response.setStatus(e.status().value());
      }
    }
  }
}

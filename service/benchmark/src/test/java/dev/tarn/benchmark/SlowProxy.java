package dev.tarn.benchmark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Records and delays the HTTP requests to a server on loopback. It passes bytes on as they are,
 * because S3's signatures cover the headers.
 */
final class SlowProxy implements AutoCloseable {
  private static final Pattern REQUEST_LINE = Pattern.compile("([A-Z]+) (/\\S*) HTTP/1\\.1\r\n");

  record Request(String method, String target) {}

  private final InetAddress loopback = InetAddress.getLoopbackAddress();
  private final ServerSocket listener = new ServerSocket(0, 0, loopback);
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Queue<Socket> sockets = new ConcurrentLinkedQueue<>();
  private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
  private final AtomicLong bytes = new AtomicLong();
  private volatile Duration delay = Duration.ZERO;

  SlowProxy(String endpoint) throws IOException {
    int port = URI.create(endpoint).getPort();
    inBackground(
        () -> {
          while (!listener.isClosed()) {
            connect(listener.accept(), new Socket(loopback, port));
          }
        });
  }

  String endpoint() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  /** All bytes so far, in both directions and with the headers. */
  long bytes() {
    return bytes.get();
  }

  /** Returns the requests that came during the work. Only those are delayed. */
  List<Request> during(Duration perRequest, Timings.Work work) throws Exception {
    requests.clear();
    delay = perRequest;
    work.run();
    delay = Duration.ZERO;
    return List.copyOf(requests);
  }

  private void connect(Socket client, Socket server) throws IOException {
    for (Socket socket : List.of(client, server)) {
      socket.setTcpNoDelay(true);
      sockets.add(socket);
    }
    inBackground(() -> forward(client, server));
    inBackground(
        () -> {
          try (client) {
            InputStream in = server.getInputStream();
            byte[] buffer = new byte[1 << 16];
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
              pass(buffer, length, client);
            }
          }
        });
  }

  /** A client waits for each answer before it asks again, so a request starts with a read. */
  private void forward(Socket client, Socket server) throws IOException, InterruptedException {
    try (server) {
      InputStream in = client.getInputStream();
      byte[] buffer = new byte[1 << 16];
      for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
        Matcher line = REQUEST_LINE.matcher(new String(buffer, 0, length, ISO_8859_1));
        if (line.lookingAt()) {
          requests.add(new Request(line.group(1), line.group(2)));
          Thread.sleep(delay.toMillis());
        }
        pass(buffer, length, server);
      }
    }
  }

  private void pass(byte[] buffer, int length, Socket to) throws IOException {
    bytes.addAndGet(length);
    to.getOutputStream().write(buffer, 0, length);
  }

  private void inBackground(Timings.Work work) {
    threads.execute(
        () -> {
          try {
            work.run();
          } catch (Exception closed) {
            // Either side may close at any time. The other learns of it from its own socket.
          }
        });
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
    threads.shutdown();
  }
}

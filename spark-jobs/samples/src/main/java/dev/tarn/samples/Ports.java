package dev.tarn.samples;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Ports for servers that must know theirs before they start. They lie below the range from which
 * the system serves port 0 and outgoing connections, so nothing takes one in the meantime.
 */
public final class Ports {
  private static final FileChannel CLAIMS = claims();
  private static int next = 12_000;

  private Ports() {}

  /** A loopback port that no other caller gets, in any JVM of this user, while this one lives. */
  public static synchronized int claim() {
    try {
      while (true) {
        int port = next++;
        if (CLAIMS.tryLock(port, 1, false) != null && isFree(port)) {
          return port;
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isFree(int port) throws IOException {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (BindException e) {
      return false;
    }
  }

  private static FileChannel claims() {
    Path file =
        Path.of(
            System.getProperty("java.io.tmpdir"), "tarn-ports-" + System.getProperty("user.name"));
    try {
      return FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

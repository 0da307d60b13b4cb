package dev.tarn.e2e.clouds;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;

/** The name server of .ci/clusters/loopback. It knows no host, and notes which were asked for. */
public final class NameServer implements AutoCloseable {
  private static final int HEADER_BYTES = 12;

  public final Set<String> asked = ConcurrentHashMap.newKeySet();
  private final DatagramSocket socket = new DatagramSocket(53, InetAddress.getLoopbackAddress());

  public NameServer() throws IOException {
    Thread thread = new Thread(this::serve, "name-server");
    thread.setDaemon(true);
    thread.start();
  }

  private void serve() {
    try {
      while (true) {
        byte[] query = new byte[512];
        DatagramPacket packet = new DatagramPacket(query, query.length);
        socket.receive(packet);
        StringJoiner name = new StringJoiner(".");
        for (int at = HEADER_BYTES; query[at] > 0; at += query[at] + 1) {
          name.add(new String(query, at + 1, query[at], ISO_8859_1));
        }
        asked.add(name.toString());
        // These flags turn the query into the answer "no such name".
        query[2] = (byte) 0x81;
        query[3] = (byte) 0x83;
        socket.send(packet);
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  @Override
  public void close() {
    socket.close();
  }
}

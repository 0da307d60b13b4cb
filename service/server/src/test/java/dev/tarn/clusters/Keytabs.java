package dev.tarn.clusters;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Keytabs that no KDC knows. */
public final class Keytabs {
  private Keytabs() {}

  /** Writes one for etl@TARN.TEST. The key has 16 characters. */
  public static void write(Path file, String key) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream entry = new DataOutputStream(bytes);
    // The parts of the name, its type, a time, the key's version, and a key for AES-128.
    entry.writeShort(1);
    entry.writeUTF("TARN.TEST");
    entry.writeUTF("etl");
    entry.writeInt(1);
    entry.writeInt(0);
    entry.writeByte(1);
    entry.writeShort(17);
    entry.writeUTF(key);
    Files.write(
        file,
        ByteBuffer.allocate(6 + bytes.size())
            .putShort((short) 0x0502)
            .putInt(bytes.size())
            .put(bytes.toByteArray())
            .array());
  }
}

package dev.tarn.parquet.pages;

import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A buffer that grows, and is read in place. Its numbers are little-endian. */
public final class Bytes extends OutputStream {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  public byte[] array = new byte[0];
  public int size;

  /** Grows the buffer, and returns where the new bytes start. They are not cleared. */
  public int extend(int length) {
    int start = size;
    size = Math.addExact(size, length);
    if (size > array.length) {
      array = Arrays.copyOf(array, Math.max(size, size + size / 4));
    }
    return start;
  }

  public int intAt(int position) {
    return intAt(array, position);
  }

  public static int intAt(byte[] array, int position) {
    return (int) INTS.get(array, position);
  }

  public long longAt(int position) {
    return longAt(array, position);
  }

  public static long longAt(byte[] array, int position) {
    return (long) LONGS.get(array, position);
  }

  public void setInt(int position, int value) {
    INTS.set(array, position, value);
  }

  public void setLong(int position, long value) {
    LONGS.set(array, position, value);
  }

  public void writeInt(int value) {
    setInt(extend(Integer.BYTES), value);
  }

  public void writeLong(long value) {
    setLong(extend(Long.BYTES), value);
  }

  public void write(ByteBuffer bytes) {
    int position = extend(bytes.remaining());
    bytes.get(bytes.position(), array, position, bytes.remaining());
  }

  @Override
  public void write(int value) {
    int position = extend(1);
    array[position] = (byte) value;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    int position = extend(length);
    System.arraycopy(bytes, offset, array, position, length);
  }

  /** Returns a view, which is valid until the next write. */
  public ByteBuffer from(int position) {
    return ByteBuffer.wrap(array, position, size - position).order(ByteOrder.LITTLE_ENDIAN);
  }
}

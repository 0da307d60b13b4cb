package dev.tarn.iceberg.deletes.keys;

import dev.tarn.parquet.pages.Bytes;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.codec.digest.MurmurHash3;

/** A hash table from each deleted key to its last delete's sequence number, in flat arrays. */
final class DeletedKeys {
  private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;

  private static final int FIRST_SLOTS = 1 << 13;

  /** The most that a key takes besides its own bytes. */
  static final int BYTES_PER_KEY = HEADER_BYTES + 4 * Long.BYTES + 2;

  private static final int MIN_SIEVE_BITS = 1 << 18;
  private static final int SIEVE_BITS_PER_SLOT = 4;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  /** A one-bit filter on each key's last bytes. It rules out most rows faster than hashing does. */
  private long[] sieve = new long[MIN_SIEVE_BITS / Long.SIZE];

  // Random, so that nobody can choose keys that all collide.
  private final int seed = ThreadLocalRandom.current().nextInt();

  /** Each entry is a sequence number, a length and a key. */
  private final Bytes entries = new Bytes();

  /** Each slot has a key's hash in its upper half and its offset in the lower. 0 is a free slot. */
  private long[] slots = new long[FIRST_SLOTS];

  private int count;

  void add(byte[] bytes, int offset, int length, long sequence) {
    addToSieve(bytes, offset, length);
    int hash = MurmurHash3.hash32x86(bytes, offset, length, seed);
    int slot = slotOf(hash, bytes, offset, length);
    if (slots[slot] != 0) {
      entries.setLong((int) slots[slot] - HEADER_BYTES, Math.max(sequence, sequenceAt(slot)));
      return;
    }
    entries.writeLong(sequence);
    entries.writeInt(length);
    slots[slot] = ((long) hash << Integer.SIZE) | entries.size;
    entries.write(bytes, offset, length);
    if (++count > slots.length / 2) {
      grow();
    }
  }

  /** Whether a row with this key, in a file with this sequence number, was deleted. */
  boolean removes(byte[] bytes, int offset, int length, long sequence) {
    int bit = sieveBit(bytes, offset, length);
    if ((sieve[bit / Long.SIZE] & (1L << bit)) == 0) {
      return false;
    }
    int slot = slotOf(MurmurHash3.hash32x86(bytes, offset, length, seed), bytes, offset, length);
    return slots[slot] != 0 && sequenceAt(slot) > sequence;
  }

  long bytes() {
    return entries.array.length + (long) (slots.length + sieve.length) * Long.BYTES;
  }

  int meanLength() {
    return entries.size / Math.max(1, count) - HEADER_BYTES;
  }

  private void addToSieve(byte[] bytes, int offset, int length) {
    int bit = sieveBit(bytes, offset, length);
    sieve[bit / Long.SIZE] |= 1L << bit;
  }

  private int sieveBit(byte[] bytes, int offset, int length) {
    long tail = length < Long.BYTES ? 0 : Bytes.longAt(bytes, offset + length - Long.BYTES);
    int bits = Integer.numberOfTrailingZeros(sieve.length * Long.SIZE);
    return (int) ((tail * GOLDEN_RATIO) >>> (Long.SIZE - bits));
  }

  private long sequenceAt(int slot) {
    return entries.longAt((int) slots[slot] - HEADER_BYTES);
  }

  /** The key's slot, or the free one that it would get. */
  private int slotOf(int hash, byte[] bytes, int offset, int length) {
    int mask = slots.length - 1;
    int slot = hash & mask;
    while (slots[slot] != 0 && !holds(slots[slot], hash, bytes, offset, length)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private boolean holds(long slot, int hash, byte[] bytes, int offset, int length) {
    if ((int) (slot >> Integer.SIZE) != hash) {
      return false;
    }
    byte[] all = entries.array;
    int start = (int) slot;
    int end = start + entries.intAt(start - Integer.BYTES);
    return Arrays.equals(all, start, end, bytes, offset, offset + length);
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    int mask = slots.length - 1;
    for (long taken : old) {
      if (taken != 0) {
        int slot = (int) (taken >> Integer.SIZE) & mask;
        while (slots[slot] != 0) {
          slot = (slot + 1) & mask;
        }
        slots[slot] = taken;
      }
    }
    if (slots.length * SIEVE_BITS_PER_SLOT > MIN_SIEVE_BITS) {
      growSieve();
    }
  }

  /** A full sieve would let every row through to the slots, which miss the processor's cache. */
  private void growSieve() {
    sieve = new long[slots.length / Long.SIZE * SIEVE_BITS_PER_SLOT];
    for (int at = 0; at < entries.size; ) {
      int length = entries.intAt(at + Long.BYTES);
      addToSieve(entries.array, at + HEADER_BYTES, length);
      at += HEADER_BYTES + length;
    }
  }
}

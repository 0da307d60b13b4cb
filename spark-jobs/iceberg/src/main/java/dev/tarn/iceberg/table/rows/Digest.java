package dev.tarn.iceberg.table.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.TreeSet;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.VariantValue;
import org.jspecify.annotations.Nullable;

/** 128 bits of the SHA-256 of some values. */
public record Digest(long high, long low) implements Serializable {
  /** Digests every bit of a {@link Row}'s values, and the order of each map's entries. */
  public static Digest ofRow(Types.StructType type, @Nullable Object[] values) {
    Hasher hasher = Hashing.sha256().newHasher();
    put(hasher, type, values);
    return of(hasher);
  }

  /**
   * Digests the primitive values of a key or partition. All NaNs are equal, and -0.0 is not 0.0.
   */
  public static Digest ofKey(@Nullable Object... values) {
    Hasher hasher = Hashing.sha256().newHasher();
    for (Object value : values) {
      hasher.putBoolean(value != null);
      if (value instanceof Float || value instanceof Double) {
        hasher.putLong(Double.doubleToLongBits(((Number) value).doubleValue()));
      } else if (value != null) {
        putPrimitive(hasher, value);
      }
    }
    return of(hasher);
  }

  private static Digest of(Hasher hasher) {
    ByteBuffer hash = ByteBuffer.wrap(hasher.hash().asBytes());
    return new Digest(hash.getLong(), hash.getLong());
  }

  private static void put(Hasher hasher, Type type, @Nullable Object value) {
    hasher.putBoolean(value != null);
    if (value == null) {
      return;
    }
    switch (type.typeId()) {
      case STRUCT -> putFields(hasher, type, (Object[]) value);
      case LIST -> {
        hasher.putInt(((List<?>) value).size());
        ((List<?>) value).forEach(element -> put(hasher, type.asListType().elementType(), element));
      }
      case MAP -> {
        hasher.putInt(((List<?>) value).size());
        ((List<?>) value).forEach(entry -> putFields(hasher, type, (Object[]) entry));
      }
      case VARIANT -> {
        Object[] parts = (Object[]) value;
        VariantMetadata metadata = VariantMetadata.from(littleEndian((byte[]) parts[0]));
        putVariant(hasher, VariantValue.from(metadata, littleEndian((byte[]) parts[1])));
      }
      default -> putPrimitive(hasher, value);
    }
  }

  private static void putFields(Hasher hasher, Type type, @Nullable Object[] values) {
    List<Types.NestedField> fields = type.asNestedType().fields();
    for (int i = 0; i < values.length; i++) {
      put(hasher, fields.get(i).type(), values[i]);
    }
  }

  private static void putPrimitive(Hasher hasher, Object value) {
    if (value instanceof Integer || value instanceof Long) {
      hasher.putLong(((Number) value).longValue());
    } else if (value instanceof byte[] bytes) {
      hasher.putInt(bytes.length).putBytes(bytes);
    } else if (value instanceof Double number) {
      hasher.putLong(Double.doubleToRawLongBits(number));
    } else if (value instanceof Float number) {
      hasher.putInt(Float.floatToRawIntBits(number));
    } else if (value instanceof ByteBuffer buffer) {
      putPrimitive(hasher, ByteBuffers.toByteArray(buffer));
    } else {
      putPrimitive(hasher, value.toString().getBytes(UTF_8));
    }
  }

  /** Digests the content, not the bytes, which differ if the variant was shredded. */
  private static void putVariant(Hasher hasher, VariantValue value) {
    putPrimitive(hasher, value.type());
    switch (value.type()) {
      case NULL -> {}
      case OBJECT -> {
        TreeSet<String> names = new TreeSet<>();
        value.asObject().fieldNames().forEach(names::add);
        hasher.putInt(names.size());
        for (String name : names) {
          putPrimitive(hasher, name);
          putVariant(hasher, value.asObject().get(name));
        }
      }
      case ARRAY -> {
        hasher.putInt(value.asArray().numElements());
        for (int i = 0; i < value.asArray().numElements(); i++) {
          putVariant(hasher, value.asArray().get(i));
        }
      }
      case STRING -> putPrimitive(hasher, bytesOfString(value));
      default -> putPrimitive(hasher, value.asPrimitive().get());
    }
  }

  /** A short string has its length in its first byte, and any other in the four after that. */
  private static ByteBuffer bytesOfString(VariantValue value) {
    ByteBuffer encoded = littleEndian(new byte[value.sizeInBytes()]);
    value.writeTo(encoded, 0);
    int header = Byte.toUnsignedInt(encoded.get(0));
    return (header & 0b11) == 1
        ? encoded.slice(1, header >> 2)
        : encoded.slice(1 + Integer.BYTES, encoded.getInt(1));
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}

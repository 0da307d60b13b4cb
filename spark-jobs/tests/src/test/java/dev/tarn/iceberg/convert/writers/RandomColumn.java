package dev.tarn.iceberg.convert.writers;

import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A column's type, and the ways in which writers store it in Parquet. It uses no Iceberg class. */
interface RandomColumn {
  /** As Iceberg's metadata has it. */
  String json();

  /** Chooses how one file stores it. */
  Stored stored(Random random);

  /**
   * One file's form of a column.
   *
   * @param field gives its Parquet field for a repetition and a name
   */
  record Stored(Field field, Function<Random, Value> values) {}

  /** A field's text in a Parquet schema. */
  interface Field {
    String text(String repetition, String name, int id);
  }

  /** A value as it is written, and as Spark casts it to a string. */
  record Value(Object written, String shown) {
    static final Value NULL = new Value(null, "null");
  }

  static RandomColumn of(Random random, AtomicInteger ids, int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(6)) {
      case 3 -> new Struct(ids.incrementAndGet(), of(random, ids, depth - 1));
      case 4 -> new Array(ids.incrementAndGet(), of(random, ids, depth - 1));
      case 5 ->
          new Dictionary(ids.incrementAndGet(), ids.incrementAndGet(), of(random, ids, depth - 1));
      default -> pick(random, Leaf.ALL);
    };
  }

  static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  static Value orNull(Random random, Stored stored) {
    return random.nextInt(4) == 0 ? Value.NULL : stored.values().apply(random);
  }

  static byte[] bigEndian(long number, int length) {
    byte[] least = BigInteger.valueOf(number).toByteArray();
    byte[] bytes = new byte[length];
    Arrays.fill(bytes, (byte) (number < 0 ? -1 : 0));
    System.arraycopy(least, 0, bytes, length - least.length, least.length);
    return bytes;
  }

  /** A primitive type, whose values are numbered from 0 to 99. */
  record Leaf(String name, IntFunction<String> shown, List<Form> forms) implements RandomColumn {
    /** A Parquet type with "%s" for the field's name. */
    record Form(String parquet, IntFunction<Object> written) {}

    static final List<Leaf> ALL =
        List.of(
            leaf("boolean", n -> "" + (n % 2 == 0), new Form("boolean %s", n -> n % 2 == 0)),
            leaf(
                "int",
                n -> "" + n,
                new Form("int32 %s", n -> n),
                new Form("int32 %s (INTEGER(8, true))", n -> n),
                new Form("int32 %s (INTEGER(16, false))", n -> n),
                new Form("int32 %s (INTEGER(32, true))", n -> n)),
            leaf(
                "long",
                n -> "" + (n - 50),
                new Form("int64 %s", n -> n - 50L),
                new Form("int64 %s (INTEGER(64, true))", n -> n - 50L),
                new Form("int32 %s", n -> n - 50)),
            leaf("float", n -> n + ".5", new Form("float %s", n -> n + 0.5f)),
            leaf(
                "double",
                n -> n + ".5",
                new Form("double %s", n -> n + 0.5),
                new Form("float %s", n -> n + 0.5f)),
            leaf(
                "decimal(9, 2)",
                n -> "-" + n + ".25",
                new Form("int32 %s (DECIMAL(9, 2))", n -> -100 * n - 25),
                new Form("int32 %s (DECIMAL(5, 2))", n -> -100 * n - 25),
                new Form("int64 %s (DECIMAL(9, 2))", n -> -100L * n - 25),
                new Form(
                    "fixed_len_byte_array(4) %s (DECIMAL(9, 2))",
                    n -> bigEndian(-100L * n - 25, 4)),
                new Form("binary %s (DECIMAL(9, 2))", n -> bigEndian(-100L * n - 25, 2))),
            leaf(
                "decimal(20, 2)",
                n -> n + ".25",
                new Form(
                    "fixed_len_byte_array(9) %s (DECIMAL(20, 2))",
                    n -> bigEndian(100L * n + 25, 9)),
                new Form(
                    "fixed_len_byte_array(16) %s (DECIMAL(20, 2))",
                    n -> bigEndian(100L * n + 25, 16)),
                new Form("int64 %s (DECIMAL(12, 2))", n -> 100L * n + 25)),
            leaf(
                "date",
                n -> "1970-01-%02d".formatted(n % 28 + 1),
                new Form("int32 %s (DATE)", n -> n % 28)),
            timestamp("timestamp"),
            timestamp("timestamptz"),
            leaf(
                "string",
                n -> "é" + n,
                new Form("binary %s (STRING)", n -> "é" + n),
                new Form("binary %s", n -> "é" + n),
                new Form("binary %s (ENUM)", n -> "é" + n)),
            leaf("binary", n -> "b" + n, new Form("binary %s", n -> "b" + n)),
            leaf(
                "fixed[3]",
                n -> "f%02d".formatted(n),
                new Form("fixed_len_byte_array(3) %s", n -> "f%02d".formatted(n))),
            leaf(
                "uuid",
                n -> "f0000000-0000-0000-0000-0000000000%02d".formatted(n),
                new Form("fixed_len_byte_array(16) %s (UUID)", Leaf::uuid),
                new Form("fixed_len_byte_array(16) %s", Leaf::uuid)));

    private static Leaf leaf(String name, IntFunction<String> shown, Form... forms) {
      return new Leaf(name, shown, List.of(forms));
    }

    private static Leaf timestamp(String name) {
      return leaf(
          name,
          n -> "1970-01-01 00:00:%02d".formatted(n % 60),
          new Form("int64 %s (TIMESTAMP(MICROS, true))", n -> n % 60 * 1_000_000L),
          new Form("int64 %s (TIMESTAMP(MICROS, false))", n -> n % 60 * 1_000_000L),
          new Form("int64 %s (TIMESTAMP(MILLIS, true))", n -> n % 60 * 1000L),
          new Form(
              "int96 %s",
              n ->
                  ByteBuffer.allocate(12)
                      .order(ByteOrder.LITTLE_ENDIAN)
                      .putLong(n % 60 * 1_000_000_000L)
                      .putInt(2_440_588)
                      .array()));
    }

    private static byte[] uuid(int n) {
      return HexFormat.of().parseHex("f%031d".formatted(n));
    }

    @Override
    public String json() {
      return '"' + name + '"';
    }

    @Override
    public Stored stored(Random random) {
      Form form = pick(random, forms);
      return new Stored(
          (repetition, field, id) ->
              "%s %s = %d;".formatted(repetition, form.parquet().formatted(field), id),
          next -> {
            int n = next.nextInt(100);
            return new Value(form.written().apply(n), shown.apply(n));
          });
    }
  }

  /** It has one field. */
  record Struct(int fieldId, RandomColumn inner) implements RandomColumn {
    @Override
    public String json() {
      return "{\"type\": \"struct\", \"fields\": [{\"id\": %d, \"name\": \"f\", \"required\": false, \"type\": %s}]}"
          .formatted(fieldId, inner.json());
    }

    @Override
    public Stored stored(Random random) {
      Stored field = inner.stored(random);
      return new Stored(
          (repetition, name, id) ->
              "%s group %s = %d { %s }"
                  .formatted(repetition, name, id, field.field().text("optional", "f", fieldId)),
          next -> {
            Value value = orNull(next, field);
            return new Value(Arrays.asList(value.written()), "{" + value.shown() + "}");
          });
    }
  }

  /** A list of three levels under any writer's names, or of two. */
  record Array(int elementId, RandomColumn inner) implements RandomColumn {
    @Override
    public String json() {
      return "{\"type\": \"list\", \"element-id\": %d, \"element-required\": false, \"element\": %s}"
          .formatted(elementId, inner.json());
    }

    @Override
    public Stored stored(Random random) {
      Stored element = inner.stored(random);
      boolean twoLevels = random.nextInt(5) == 0;
      boolean required = twoLevels || random.nextInt(4) == 0;
      List<String> names =
          pick(
              random,
              List.of(
                  List.of("list", "element"),
                  List.of("list", "item"),
                  List.of("bag", "array_element")));
      String repeated =
          twoLevels
              ? element.field().text("repeated", "array", elementId)
              : "repeated group %s { %s }"
                  .formatted(
                      names.get(0),
                      element
                          .field()
                          .text(required ? "required" : "optional", names.get(1), elementId));
      return new Stored(
          (repetition, name, id) ->
              "%s group %s (LIST) = %d { %s }".formatted(repetition, name, id, repeated),
          next -> {
            List<Value> values =
                IntStream.range(0, next.nextInt(3))
                    .mapToObj(i -> required ? element.values().apply(next) : orNull(next, element))
                    .toList();
            return new Value(
                List.of(
                    values.stream()
                        .map(one -> twoLevels ? one.written() : Arrays.asList(one.written()))
                        .toList()),
                values.stream().map(Value::shown).collect(joining(", ", "[", "]")));
          });
    }
  }

  /** A map with keys of text. */
  record Dictionary(int keyId, int valueId, RandomColumn inner) implements RandomColumn {
    @Override
    public String json() {
      return "{\"type\": \"map\", \"key-id\": %d, \"key\": \"string\", \"value-id\": %d, \"value-required\": false, \"value\": %s}"
          .formatted(keyId, valueId, inner.json());
    }

    @Override
    public Stored stored(Random random) {
      Stored value = inner.stored(random);
      String entry =
          pick(random, List.of("key_value", "key_value", "map (MAP_KEY_VALUE)", "entries"));
      return new Stored(
          (repetition, name, id) ->
              "%s group %s (MAP) = %d { repeated group %s { required binary key (STRING) = %d; %s } }"
                  .formatted(
                      repetition,
                      name,
                      id,
                      entry,
                      keyId,
                      value.field().text("optional", "value", valueId)),
          next -> {
            List<Object> entries = new ArrayList<>();
            List<String> shown = new ArrayList<>();
            for (int i = next.nextInt(3); i > 0; i--) {
              Value one = orNull(next, value);
              entries.add(Arrays.asList("k" + i, one.written()));
              shown.add("k" + i + " -> " + one.shown());
            }
            return new Value(List.of(entries), "{" + String.join(", ", shown) + "}");
          });
    }
  }
}

package dev.tarn.iceberg.convert.cow;

import com.google.common.primitives.Longs;
import dev.tarn.iceberg.table.catalog.SourceTables;
import java.util.UUID;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a pin's tag name.
 *
 * @param name the fingerprint of the CoW table's name at the time
 * @param head the CoW snapshot that the run started from, or 0
 * @param table the id of the CoW table. Null in pins of stored formats 1 and 2
 */
public record PinName(String name, long head, @Nullable String table) {

  /** Null for a tag that is not Tarn's. */
  public static @Nullable PinName parse(String tag) {
    Matcher form = SourceTables.PIN_NAME.matcher(tag);
    Long head = form.matches() ? Longs.tryParse(form.group(2)) : null;
    return head == null ? null : new PinName(form.group(1), head, form.group(3));
  }

  /** Returns a prefix for the tags of a new run. */
  public String newPrefix() {
    return "tarn-%s-%s-%s-%s"
        .formatted(name, head, table, UUID.randomUUID().toString().substring(0, 8));
  }
}

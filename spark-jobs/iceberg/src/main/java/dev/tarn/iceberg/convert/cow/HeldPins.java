package dev.tarn.iceberg.convert.cow;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.util.PropertyUtil;

/**
 * The tags on the source that protect the files of one REGISTER snapshot, as its summary records
 * them.
 */
public record HeldPins(List<String> tags, ParentFiles parent) {
  private static final String TAGS = "tarn.pins";
  private static final String COVERS_PARENT = "tarn.covers-parent";
  private static final String LEFT_BEHIND = "tarn.left-behind";

  /** Whether the tags also protect the source files that the parent snapshot needs. */
  public sealed interface ParentFiles {
    /** They protect all of them, so the parent's own tags can go. */
    record Covered() implements ParentFiles {}

    /** The source has dropped files of this size, which only the parent's tags protect. */
    record Dropped(long bytes) implements ParentFiles {}

    record Unknown() implements ParentFiles {}
  }

  public HeldPins {
    tags = List.copyOf(tags);
  }

  public static HeldPins of(String... tags) {
    return new HeldPins(List.of(tags), new ParentFiles.Unknown());
  }

  public HeldPins with(ParentFiles other) {
    return new HeldPins(tags, other);
  }

  static HeldPins read(Map<String, String> summary) {
    Long dropped = PropertyUtil.propertyAsNullableLong(summary, LEFT_BEHIND);
    ParentFiles uncovered =
        dropped == null ? new ParentFiles.Unknown() : new ParentFiles.Dropped(dropped);
    return new HeldPins(
        Stream.of(summary.getOrDefault(TAGS, "").split(",", -1))
            .filter(tag -> !tag.isEmpty())
            .toList(),
        summary.containsKey(COVERS_PARENT) ? new ParentFiles.Covered() : uncovered);
  }

  void writeTo(Map<String, String> summary) {
    summary.put(TAGS, String.join(",", tags));

    if (parent instanceof ParentFiles.Covered) {
      summary.put(COVERS_PARENT, "true");
    } else if (parent instanceof ParentFiles.Dropped dropped) {
      summary.put(LEFT_BEHIND, String.valueOf(dropped.bytes()));
    }
  }
}

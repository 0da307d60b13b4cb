package dev.tarn.contract.watch;

import dev.tarn.contract.conversion.TableName;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A table of a schedule of upkeep, at the first poll and whenever a writer has committed to it.
 *
 * @param lastWrite stands for the newest such commit; null if the table's history has none
 */
public record Write(UUID scheduleId, TableName table, @Nullable String lastWrite) {}

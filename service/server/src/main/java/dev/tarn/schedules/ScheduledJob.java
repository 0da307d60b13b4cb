package dev.tarn.schedules;

import dev.tarn.conversion.ConversionRequest;
import dev.tarn.conversion.DropRequest;
import org.jspecify.annotations.Nullable;

/** What a schedule submits: exactly one of these, each the body of its own route. */
record ScheduledJob(
    @Nullable ConversionRequest conversion,
    @Nullable DropRequest drop,
    @Nullable ScheduledOms oms) {}

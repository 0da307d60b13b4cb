package dev.tarn.api;

import dev.tarn.contract.input.Fault;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;

/** An error, as RFC 9457 problem details. */
record Problem(
    String type,
    String title,
    int status,
    String detail,
    String instance,
    @Schema(description = "A stable name for the cause.", example = "INVALID_REQUEST") String code,
    @Schema(description = "Each wrong field of an invalid request.") List<Fault> errors) {}

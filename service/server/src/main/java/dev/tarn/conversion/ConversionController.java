package dev.tarn.conversion;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.ApiException;
import dev.tarn.api.Bodies;
import dev.tarn.api.Page;
import dev.tarn.api.Paging;
import dev.tarn.contract.input.Faults;
import dev.tarn.jobs.Job;
import dev.tarn.jobs.Origin;
import dev.tarn.jobs.Submission;
import dev.tarn.jobs.Submissions;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.security.Principal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/conversions")
@Tag(name = "Conversions", description = "Iceberg merge-on-read tables to copy-on-write tables.")
class ConversionController {
  private final Conversions conversions;
  private final Drops drops;
  private final StoredPairs pairs;
  private final PairHistory history;
  private final Submissions submissions;

  ConversionController(
      Conversions conversions,
      Drops drops,
      StoredPairs pairs,
      PairHistory history,
      Submissions submissions) {
    this.conversions = conversions;
    this.drops = drops;
    this.pairs = pairs;
    this.history = history;
    this.submissions = submissions;
  }

  @PostMapping
  @ResponseStatus(HttpStatus.ACCEPTED)
  @Operation(
      summary = "Submit a conversion",
      requestBody =
          @RequestBody(
              required = true,
              content =
                  @Content(
                      mediaType = "application/json",
                      schema = @Schema(implementation = ConversionRequest.class))))
  ResponseEntity<Job> submitConversion(
      @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String idempotencyKey,
      HttpServletRequest http,
      Principal caller)
      throws IOException {
    Faults faults = new Faults();
    Submission submission =
        conversions.check(Bodies.read(http, ConversionRequest.class, faults), faults);
    return Submissions.accepted(submissions.submit(submission, Origin.of(caller, idempotencyKey)));
  }

  @PostMapping("/drop")
  @ResponseStatus(HttpStatus.ACCEPTED)
  @Operation(
      summary = "Drop a CoW table and free its pins (admin)",
      requestBody =
          @RequestBody(
              required = true,
              content =
                  @Content(
                      mediaType = "application/json",
                      schema = @Schema(implementation = DropRequest.class))))
  ResponseEntity<Job> dropConversion(
      @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String idempotencyKey,
      HttpServletRequest http,
      Principal caller)
      throws IOException {
    Faults faults = new Faults();
    Submission submission = drops.check(Bodies.read(http, DropRequest.class, faults), faults);
    return Submissions.accepted(submissions.submit(submission, Origin.of(caller, idempotencyKey)));
  }

  @GetMapping("/tables")
  @Operation(summary = "List the MoR/CoW pairs and how fresh each is")
  Page<ConvertedTable> listConvertedTables(
      @RequestParam(required = false) @Nullable String engine,
      @RequestParam(required = false) @Nullable String catalog,
      @RequestParam(required = false) @Nullable String schema,
      @RequestParam(required = false) @Nullable String morTable,
      @RequestParam(required = false) @Nullable Integer limit,
      @RequestParam(required = false) @Nullable String cursor) {
    Paging paging = Paging.of(limit, cursor);
    List<StoredPair> found =
        pairs.list(
            engine,
            catalog,
            schema,
            morTable,
            requireNonNullElse(paging.after(), 0L),
            Limit.of(paging.fetch()));
    return paging.page(found, pair -> pair.id).map(ConvertedTable::of);
  }

  @GetMapping("/tables/{id}")
  @Operation(summary = "Get a MoR/CoW pair")
  ConvertedTable getConvertedTable(@PathVariable long id) {
    return pairs
        .findById(id)
        .map(ConvertedTable::of)
        .orElseThrow(() -> ApiException.notFound("the pair", id));
  }

  @GetMapping("/tables/{id}/syncs")
  @Operation(summary = "List a pair's last 200 syncs, newest first")
  Page<PairHistory.PastSync> listPastSyncs(
      @PathVariable long id,
      @RequestParam(required = false) @Nullable Integer limit,
      @RequestParam(required = false) @Nullable String cursor) {
    return history.list(getConvertedTable(id).id(), Paging.of(limit, cursor));
  }
}

package dev.tarn.survey;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.tarn.api.Unchecked;
import dev.tarn.contract.access.Scope;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.SyncInput;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.survey.SurveyResult;
import dev.tarn.contract.survey.SurveySpec;
import dev.tarn.contract.upkeep.TableSelection;
import dev.tarn.jobs.Admission;
import dev.tarn.jobs.Job;
import dev.tarn.jobs.JobAccess;
import dev.tarn.jobs.JobOptions;
import dev.tarn.jobs.JobOptionsInput;
import dev.tarn.jobs.JobPayload;
import dev.tarn.jobs.JobType;
import dev.tarn.jobs.Submission;
import dev.tarn.jobs.Submitter;
import dev.tarn.security.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;

/** The job that surveys Iceberg tables. */
@RestController
@Tag(name = "Surveys", description = "What converting a table would take, from its metadata.")
record Surveys(Admission admission, JsonMapper json)
    implements JobType<Surveys.SurveyRequest, SurveySpec> {
  record SurveyRequest(
      @JsonProperty(required = true)
          @Schema(description = "The Iceberg catalog, as the engine's Spark settings name it.")
          @Nullable String catalog,
      @JsonProperty(required = true)
          @Schema(description = "Nested schemas are dotted; backticks protect a dot.")
          @Nullable String schema,
      @Schema(description = "Default: every table of the schema.") @Nullable String table,
      @Schema(description = "Estimates for a mirror with only these columns.")
          @JsonInclude(JsonInclude.Include.NON_EMPTY)
          @Nullable List<String> columns,
      @Schema(description = "Estimates for a mirror without these columns.")
          @JsonInclude(JsonInclude.Include.NON_EMPTY)
          @Nullable List<String> excludeColumns,
      @JsonUnwrapped @Valid JobOptionsInput job) {}

  @PostMapping("/api/v1/surveys")
  @ResponseStatus(HttpStatus.ACCEPTED)
  @Operation(
      summary =
          "Submit a job that counts each table's delete files, and recommends how to convert it")
  ResponseEntity<Job> submitSurvey(
      @RequestBody Unchecked<SurveyRequest> request, Submitter submitter) {
    return submitter.submit(this, request);
  }

  @Override
  public Shape<SurveyRequest, SurveySpec> shape() {
    return new Shape<>(
        "survey",
        List.of(SurveySpec.TYPE),
        SurveyRequest.class,
        SurveySpec.class,
        Map.of(SurveyResult.KIND, SurveyResult.class));
  }

  @Override
  public Submission check(SurveyRequest request, Caller caller, Faults faults) {
    JobOptions options = admission.check(request.job(), faults);
    TableSelection tables =
        TableSelection.check(request.catalog(), request.schema(), request.table(), null, faults);
    List<String> columns = SyncInput.names("columns", request.columns(), faults);
    List<String> excluded = SyncInput.names("excludeColumns", request.excludeColumns(), faults);
    if (!columns.isEmpty() && !excluded.isEmpty()) {
      faults.add("columns", "cannot be combined with excludeColumns; give one of them");
    }
    faults.throwIfAny();
    return new Submission(
        work(
            new SurveySpec(
                requireNonNull(tables).catalog(),
                tables.schema(),
                tables.table(),
                columns,
                excluded)),
        options);
  }

  @Override
  public JobAccess reach(String engine, SurveySpec spec) {
    Scope schema = Scope.ofSchema(spec.catalog(), spec.schema());
    String table = spec.table() == null ? "*" : Namespace.quote(spec.table());
    return new JobAccess(List.of(schema + "." + table), List.of(schema), List.of(), false);
  }

  @Override
  public JobPayload rerun(Run<SurveySpec> run, List<String> results, boolean complete) {
    return work(run.spec());
  }

  // It changes nothing, so it waits for no other job.
  private JobPayload work(SurveySpec spec) {
    return new JobPayload(SurveySpec.TYPE, json.writeValueAsString(spec), List.of(), List.of());
  }
}

package dev.tarn.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.tarn.client.ApiClient;
import dev.tarn.client.ApiException;
import dev.tarn.client.ApiResponse;
import dev.tarn.client.api.ConversionsApi;
import dev.tarn.client.api.EnginesApi;
import dev.tarn.client.api.ErasuresApi;
import dev.tarn.client.api.JobsApi;
import dev.tarn.client.api.OmsApi;
import dev.tarn.client.api.SchedulesApi;
import dev.tarn.client.api.SetupApi;
import dev.tarn.client.api.TokensApi;
import dev.tarn.client.model.BlockedErasure;
import dev.tarn.client.model.ConvertedTable;
import dev.tarn.client.model.Job;
import dev.tarn.client.model.JobResult;
import dev.tarn.client.model.PageConvertedTable;
import dev.tarn.client.model.PageJobResult;
import dev.tarn.client.model.Schedule;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.input.Fault;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A running service, through the generated client. */
public final class Service {
  private static final int PAGE = 1000;

  private final ApiClient client;
  private final String url;

  public Service(String url, String token) {
    this.url = url.replaceFirst("/+$", "");
    client = new ApiClient();
    client.updateBaseUri(this.url);
    client.setHttpClientBuilder(HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1));
    client.setConnectTimeout(Duration.ofSeconds(10));
    client.setReadTimeout(Duration.ofSeconds(90));
    client.setRequestInterceptor(request -> request.header("Authorization", "Bearer " + token));
  }

  public String url() {
    return url;
  }

  public ApiClient client() {
    return client;
  }

  public JobsApi jobs() {
    return new JobsApi(client);
  }

  public ConversionsApi conversions() {
    return new ConversionsApi(client);
  }

  public OmsApi oms() {
    return new OmsApi(client);
  }

  SchedulesApi schedules() {
    return new SchedulesApi(client);
  }

  SetupApi setup() {
    return new SetupApi(client);
  }

  public TokensApi tokens() {
    return new TokensApi(client);
  }

  boolean isReachable() {
    try {
      new EnginesApi(client).listEngines();
      return true;
    } catch (ApiException e) {
      return false;
    }
  }

  public Job awaitEnd(Job submitted) throws ApiException {
    Job job = submitted;
    while (job.getFinishedAt() == null) {
      job = jobs().getJob(job.getId(), "60s");
    }
    return job;
  }

  public List<JobResult> results(Job job) throws ApiException {
    List<JobResult> results = new ArrayList<>();
    String cursor = null;
    do {
      PageJobResult page = jobs().listJobResults(job.getId(), null, PAGE, cursor, null, null);
      results.addAll(page.getItems());
      cursor = page.getNext();
    } while (cursor != null);
    return results;
  }

  /** All pages of the pairs, by their source's catalog and schema and a part of a table's name. */
  List<ConvertedTable> pairs(
      @Nullable String catalog, @Nullable String schema, @Nullable String name)
      throws ApiException {
    return pairs(
        (api, limit, cursor) ->
            api.listConvertedTables(
                null, catalog, schema, null, limit, cursor, null, name, null, null));
  }

  List<ConvertedTable> pairsOf(Schedule schedule) throws ApiException {
    return pairs(
        (api, limit, cursor) ->
            api.listConvertedTables(
                null, null, null, null, limit, cursor, null, null, schedule.getId(), null));
  }

  /** The pairs that have this CoW table: at most one on each engine. */
  List<ConvertedTable> pairsNamed(LakeName cowTable) throws ApiException {
    return pairs(null, null, Namespace.parsePart(requireNonNull(cowTable.table()))).stream()
        .filter(pair -> LakeName.cowTable(pair).equals(cowTable))
        .toList();
  }

  /** Asks for one page of a list of pairs. */
  interface PairQuery {
    PageConvertedTable page(ConversionsApi api, int limit, @Nullable String cursor)
        throws ApiException;
  }

  List<ConvertedTable> pairs(PairQuery query) throws ApiException {
    List<ConvertedTable> pairs = new ArrayList<>();
    String cursor = null;
    do {
      PageConvertedTable page = query.page(conversions(), PAGE, cursor);
      pairs.addAll(page.getItems());
      cursor = page.getNext();
    } while (cursor != null);
    return pairs;
  }

  List<BlockedErasure> blockedErasures() throws ApiException {
    return new ErasuresApi(client).listBlockedErasures(null, null).getItems();
  }

  List<Schedule> schedulesIn(@Nullable String catalog, @Nullable String schema)
      throws ApiException {
    return schedules()
        .listSchedules(null, catalog, schema, null, null, null, null, null)
        .getItems();
  }

  static @Nullable String entityTag(ApiResponse<?> answer) {
    return answer.getHeaders().entrySet().stream()
        .filter(header -> header.getKey().equalsIgnoreCase("ETag"))
        .map(header -> header.getValue().get(0))
        .findFirst()
        .orElse(null);
  }

  /** The service's error message, or else a description of the failed call. */
  static String describe(ApiException e) {
    if (e.getCode() == 0) {
      return "Cannot reach Tarn (" + e.getMessage() + ")";
    }
    return problem(e).path("detail").asText("The service answered HTTP " + e.getCode());
  }

  /** The wrong fields that the answer names. */
  static List<Fault> faults(ApiException e) {
    return problem(e)
        .path("errors")
        .valueStream()
        .map(fault -> new Fault(fault.path("field").asText(), fault.path("message").asText()))
        .toList();
  }

  private static JsonNode problem(ApiException e) {
    try {
      return ApiClient.createDefaultObjectMapper()
          .readTree(requireNonNullElse(e.getResponseBody(), ""));
    } catch (JsonProcessingException notJson) {
      return MissingNode.getInstance();
    }
  }
}

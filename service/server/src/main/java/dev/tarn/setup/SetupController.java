package dev.tarn.setup;

import static java.util.Objects.requireNonNull;

import dev.tarn.contract.input.Faults;
import dev.tarn.security.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.media.ObjectSchema;
import io.swagger.v3.oas.models.media.Schema;
import java.util.List;
import java.util.Map;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

@RestController
@RequestMapping("/api/v1/setup")
@Tag(name = "Setup", description = "The stores and schedules as one document.")
class SetupController implements OpenApiCustomizer {
  private static final long APPLY_LOCK = 0x7461726e_00000002L;
  private static final TypeReference<Map<String, Object>> OBJECT = new TypeReference<>() {};

  private final List<Declarations> kinds;
  private final TransactionTemplate transaction;
  private final JdbcClient jdbc;
  private final JsonMapper json;

  SetupController(
      List<Declarations> kinds, TransactionTemplate transaction, JdbcClient jdbc, JsonMapper json) {
    this.kinds = kinds;
    this.transaction = transaction;
    this.jdbc = jdbc;
    this.json = json;
  }

  record Setup(List<Map<String, Object>> stores, List<Map<String, Object>> schedules) {}

  record SetupChanges(List<Change> changes) {}

  @GetMapping
  @Operation(
      summary = "Get the stores and schedules by name, with no run state, and secrets masked")
  Setup exportSetup(Caller caller) {
    return new Setup(
        export(Change.DeclarationKind.STORE, caller),
        export(Change.DeclarationKind.SCHEDULE, caller));
  }

  @PostMapping("/apply")
  @Operation(summary = "Make the stores and schedules what the document says, or change nothing")
  SetupChanges applySetup(@RequestBody SetupRequest request, Faults faults, Caller caller) {
    return requireNonNull(
        transaction.execute(
            status -> {
              jdbc.sql("SELECT pg_advisory_xact_lock(?)").param(APPLY_LOCK).query().singleRow();
              if (Boolean.TRUE.equals(request.dryRun())) {
                status.setRollbackOnly();
              }
              return new SetupChanges(Applying.of(request, kinds, caller, faults));
            }));
  }

  /** The items' values may be of any type, which Swagger would call "object". */
  @Override
  public void customise(OpenAPI api) {
    for (Class<?> holder : List.of(Setup.class, SetupRequest.class)) {
      Schema<?> schema =
          requireNonNull(api.getComponents().getSchemas().get(holder.getSimpleName()));
      for (Change.DeclarationKind kind : Change.DeclarationKind.values()) {
        Schema<?> list = requireNonNull(schema.getProperties().get(SetupRequest.field(kind)));
        list.setItems(new ObjectSchema().additionalProperties(true));
      }
    }
  }

  private List<Map<String, Object>> export(Change.DeclarationKind wanted, Caller caller) {
    return kinds.stream()
        .filter(kind -> kind.kind() == wanted)
        .flatMap(kind -> kind.list(caller).values().stream())
        .map(definition -> json.convertValue(definition.masked(), OBJECT))
        .toList();
  }
}

package dev.tarn.oms;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Page;
import dev.tarn.contract.input.Faults;
import dev.tarn.health.HealthState;
import dev.tarn.security.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/oms/stores")
@Tag(
    name = "Oms",
    description = "Operational metrics stores of Delta tables, and the jobs on them.")
class StoreController {
  private final Stores stores;
  private final StoreDeclarations declarations;
  private final StoreHealth health;

  StoreController(Stores stores, StoreDeclarations declarations, StoreHealth health) {
    this.stores = stores;
    this.declarations = declarations;
    this.health = health;
  }

  @GetMapping
  @Operation(summary = "List the stores")
  Page<OmsStore> listStores(
      @RequestParam(name = "health", required = false) @Nullable List<HealthState> wanted,
      @Parameter(description = "A part of its name, in any letter case.")
          @RequestParam(required = false)
          @Nullable String name,
      Caller caller) {
    String part = requireNonNullElse(name, "").toLowerCase(Locale.ROOT);
    return Page.whole(
        stores.list().stream()
            .filter(
                store ->
                    caller.reaches(store.subjects())
                        && store.name().toLowerCase(Locale.ROOT).contains(part))
            .map(health.judge())
            .filter(store -> store.status().isAmong(wanted))
            .toList());
  }

  @PutMapping("/{store}")
  @Operation(
      summary = "Declare a store, or replace its settings and sources",
      description =
          "It takes what a GET returns, and touches no storage; the store's next job does.")
  OmsStore putStore(
      @PathVariable String store,
      @RequestBody OmsStoreRequest request,
      Faults faults,
      Caller caller) {
    return health.judge().apply(declarations.put(store, request, caller, faults));
  }

  @GetMapping("/{store}")
  @Operation(summary = "Get a store")
  OmsStore getStore(@PathVariable String store) {
    return health.judge().apply(stores.get(store));
  }

  @DeleteMapping("/{store}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Forget a store; its tables in the lake stay")
  void deleteStore(@PathVariable String store, Caller caller) {
    declarations.delete(store, caller);
  }
}

package dev.tarn.oms;

import dev.tarn.api.Bodies;
import dev.tarn.api.Page;
import dev.tarn.contract.input.Faults;
import dev.tarn.engines.Engines;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.security.Principal;
import java.time.Clock;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/oms/stores")
@Tag(
    name = "Oms",
    description = "Operational metrics stores of Delta tables, and the jobs on them.")
class StoreController {
  private final Stores stores;
  private final Engines engines;
  private final Clock clock;

  StoreController(Stores stores, Engines engines, Clock clock) {
    this.stores = stores;
    this.engines = engines;
    this.clock = clock;
  }

  @GetMapping
  @Operation(summary = "List the stores")
  Page<OmsStore> listStores() {
    return Page.whole(stores.list());
  }

  @PutMapping("/{store}")
  @Operation(
      summary = "Declare a store, or replace its settings and sources",
      description = "This touches no storage; the store's next job does.",
      requestBody =
          @RequestBody(
              required = true,
              content =
                  @Content(
                      mediaType = "application/json",
                      schema = @Schema(implementation = OmsStoreRequest.class))))
  OmsStore putStore(@PathVariable String store, HttpServletRequest http, Principal caller)
      throws IOException {
    Faults faults = new Faults();
    return stores.put(
        Bodies.read(http, OmsStoreRequest.class, faults)
            .toStore(store, engines, caller.getName(), clock.instant(), faults));
  }

  @GetMapping("/{store}")
  @Operation(summary = "Get a store")
  OmsStore getStore(@PathVariable String store) {
    return stores.get(store);
  }

  @DeleteMapping("/{store}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Forget a store; its tables in the lake stay")
  void deleteStore(@PathVariable String store) {
    stores.delete(store);
  }
}

package dev.tarn.oms;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.ApiException;
import dev.tarn.contract.access.Scope;
import dev.tarn.contract.input.Binder;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.InvalidInputException;
import dev.tarn.contract.input.Names;
import dev.tarn.contract.oms.SnapshotMode;
import dev.tarn.engines.Engines;
import dev.tarn.security.Caller;
import dev.tarn.setup.Change;
import dev.tarn.setup.Declarations;
import dev.tarn.setup.Definition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Service;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Declares stores, within what their authors may reach. */
@Service
@Order(1)
class StoreDeclarations implements Declarations {
  private final Stores stores;
  private final Engines engines;
  private final JsonMapper json;

  StoreDeclarations(Stores stores, Engines engines, JsonMapper json) {
    this.stores = stores;
    this.engines = engines;
    this.json = json;
  }

  /** One who holds only the store's scope may repeat its declaration, and not change it. */
  StoredStore put(String name, OmsStoreRequest request, Caller caller, Faults faults) {
    faults.parse("store", name, Names::checkStoreName);
    StoreDeclaration store = request.check(name, engines, faults);
    return unchanged(store)
        .filter(known -> !caller.scopes().unlimited())
        .orElseGet(() -> save(store, caller));
  }

  @Override
  public void put(Map<String, Object> item, Caller caller, Faults faults) {
    OmsStoreRequest request = Binder.bind(item, OmsStoreRequest.class, faults);
    String name = faults.require("name", request.name(), Names::checkStoreName);
    if (name != null) {
      caller.require(List.of(Scope.ofStore(name)), "declare the store");
    }
    try {
      StoreDeclaration store = request.check(requireNonNullElse(name, ""), engines, faults);
      if (unchanged(store).isEmpty()) {
        save(store, caller);
      }
    } catch (InvalidInputException | ApiException e) {
      if (name != null && stores.find(name).isEmpty()) {
        standIn(name, requireNonNullElse(request.engine(), Engines.LOCAL), caller);
      }
      throw e;
    }
  }

  /** Lets the schedules of a refused store be checked. The refusal rolls it back. */
  private void standIn(String name, String engine, Caller caller) {
    String known = engines.find(engine).isPresent() ? engine : Engines.LOCAL;
    stores.put(
        new StoreDeclaration(
            name, known, "file:/" + UUID.randomUUID(), name, SnapshotMode.TABLE, null, List.of()),
        caller);
  }

  private Optional<StoredStore> unchanged(StoreDeclaration store) {
    return stores.find(store.name()).filter(known -> known.declaration().equals(store));
  }

  private StoredStore save(StoreDeclaration store, Caller caller) {
    caller.require(store.reach(), "declare the store");
    return stores.put(store, caller);
  }

  @Override
  public Change.DeclarationKind kind() {
    return Change.DeclarationKind.STORE;
  }

  @Override
  public SortedMap<String, Definition> list(Caller caller) {
    SortedMap<String, Definition> byName = new TreeMap<>();
    for (StoredStore store : stores.list()) {
      if (caller.reaches(store.subjects())) {
        JsonNode declared = json.valueToTree(store.declaration());
        byName.put(store.name(), new Definition(declared, declared));
      }
    }
    return byName;
  }

  @Override
  public void delete(String name, Caller caller) {
    caller.require(List.of(Scope.ofStore(name)), "forget the store");
    stores.delete(name);
  }
}

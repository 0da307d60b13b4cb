package dev.tarn.oms;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.ApiException;
import dev.tarn.api.EntityTags;
import dev.tarn.api.Unchecked;
import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.InvalidInputException;
import dev.tarn.contract.input.Names;
import dev.tarn.contract.oms.SnapshotMode;
import dev.tarn.engines.Engines;
import dev.tarn.jobs.Restarts;
import dev.tarn.security.Caller;
import dev.tarn.security.Role;
import dev.tarn.setup.Change;
import dev.tarn.setup.Declarations;
import dev.tarn.setup.Definition;
import dev.tarn.setup.Versions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Declares stores, within what their authors may reach. */
@Service
@Order(1)
class StoreDeclarations implements Declarations<OmsStoreRequest> {
  private final Stores stores;
  private final Engines engines;
  private final Restarts restarts;
  private final Versions versions;
  private final JsonMapper json;

  StoreDeclarations(
      Stores stores, Engines engines, Restarts restarts, Versions versions, JsonMapper json) {
    this.versions = versions;
    this.restarts = restarts;
    this.stores = stores;
    this.engines = engines;
    this.json = json;
  }

  /** One who holds only the store's scope may repeat its declaration, and not change it. */
  @Transactional
  StoredStore put(String name, Unchecked<OmsStoreRequest> request, Caller caller, EntityTags tags) {
    lock(name, caller, tags, "save the store " + name);
    return request.check((body, faults) -> declare(name, body, caller, faults));
  }

  private StoredStore declare(String name, OmsStoreRequest request, Caller caller, Faults faults) {
    faults.parse("store", name, Names::checkStoreName);
    Scopes given = scopes(request, name, faults);
    StoreDeclaration store = request.check(name, engines, faults);
    return unchanged(store, given)
        .filter(known -> !caller.reaches(store.reach()))
        .orElseGet(() -> save(store, given, caller));
  }

  @Override
  public Class<OmsStoreRequest> requestType() {
    return OmsStoreRequest.class;
  }

  @Override
  public void put(OmsStoreRequest request, Caller caller, Faults faults) {
    String name = faults.require("name", request.name(), Names::checkStoreName);
    if (name != null) {
      caller.require(stores.access(name), "declare the store");
    }
    Scopes given = scopes(request, requireNonNullElse(name, ""), faults);
    try {
      StoreDeclaration store = request.check(requireNonNullElse(name, ""), engines, faults);
      if (unchanged(store, given).isEmpty()) {
        save(store, given, caller);
      }
    } catch (InvalidInputException | ApiException e) {
      if (name != null && stores.find(name).isEmpty()) {
        standIn(name, requireNonNullElse(request.engine(), Engines.LOCAL), caller);
      }
      throw e;
    }
  }

  private @Nullable Scopes scopes(OmsStoreRequest request, String name, Faults faults) {
    return Scopes.given(request.scopes(), stores.find(name).isPresent(), faults.under("scopes"));
  }

  /**
   * Saves a placeholder for a refused store, so that the schedules that name it can still be
   * checked. The refusal rolls it back.
   */
  private void standIn(String name, String engine, Caller caller) {
    String known = engines.find(engine).isPresent() ? engine : Engines.LOCAL;
    stores.put(
        new StoreDeclaration(
            name,
            known,
            "file:/" + UUID.randomUUID(),
            name,
            SnapshotMode.TABLE,
            null,
            null,
            List.of(),
            Map.of()),
        caller.scopes(),
        caller.name());
  }

  private Optional<StoredStore> unchanged(StoreDeclaration store, @Nullable Scopes given) {
    return stores
        .find(store.name())
        .filter(
            known ->
                known.declaration().equals(store)
                    && (given == null || given.names().equals(known.scopes)));
  }

  private StoredStore save(StoreDeclaration store, @Nullable Scopes given, Caller caller) {
    caller.require(store.reach(), "declare the store");
    Optional<StoredStore> known = stores.find(store.name());
    StoreDeclaration earlier = known.map(StoredStore::declaration).orElse(null);
    if (Retention.destroysMore(store, earlier)) {
      caller.require(Role.ADMIN, "set or shorten a store's retention");
    }
    Scopes held = known.map(found -> Scopes.parse(found.scopes)).orElse(null);
    Scopes scopes = caller.delegate(given, held, Scopes.needed(store.reach(), List.of()));
    if (earlier != null && earlier.runsLike(store) && scopes.equals(held)) {
      return stores.put(store, scopes, caller.name());
    }
    if (earlier != null && !earlier.liesAt(store)) {
      release(earlier);
    }
    List<UUID> running = holdJobs(store);
    StoredStore saved = stores.put(store, scopes, caller.name());
    restarts.restart(
        running, "The store " + store.name() + " was declared anew by " + caller.name());
    return saved;
  }

  /**
   * The jobs at a place that the store leaves go on, but must not expire its history any longer.
   */
  private void release(StoreDeclaration store) {
    List<UUID> running = holdJobs(store);
    if (store.retention() != null) {
      restarts.restart(
          running,
          "The store " + store.name() + " was moved or forgotten, and its retention with it");
    }
  }

  /** A continuous job knows the declaration only as it was when its attempt started. */
  private List<UUID> holdJobs(StoreDeclaration store) {
    return restarts.hold(store.engine(), OmsSubmissions.ingestTargets(store.location()));
  }

  @Override
  public Change.DeclarationKind kind() {
    return Change.DeclarationKind.STORE;
  }

  @Override
  public SortedMap<String, Definition> list(Caller caller) {
    SortedMap<String, Definition> byName = new TreeMap<>();
    for (StoredStore store : stores.list()) {
      if (caller.reaches(store.access())) {
        byName.put(store.name, definition(store));
      }
    }
    return byName;
  }

  String version(StoredStore store) {
    return versions.of(definition(store));
  }

  private Definition definition(StoredStore store) {
    ObjectNode declared = json.valueToTree(store.declaration());
    declared.set("scopes", json.valueToTree(store.scopes));
    return new Definition(declared, declared);
  }

  /** Keeps other changes of the store out, and holds the request to its conditions. */
  private void lock(String name, Caller caller, EntityTags tags, String action) {
    versions.lockStore(name);
    caller.require(stores.access(name), action);
    Optional<StoredStore> known = stores.find(name);
    tags.require(
        () -> known.map(this::version).orElse(null),
        known.map(store -> store.updatedBy).orElse(""),
        action);
  }

  @Transactional
  void delete(String name, Caller caller, EntityTags tags) {
    lock(name, caller, tags, "forget the store " + name);
    delete(name, caller);
  }

  @Override
  @Transactional
  public void delete(String name, Caller caller) {
    caller.require(stores.access(name), "forget the store");
    StoreDeclaration known = stores.get(name).declaration();
    // Only one who could declare it again may forget it.
    caller.require(known.reach(), "forget the store " + name);
    // A set-up may go on to declare another store at this place.
    release(known);
    stores.delete(name);
  }
}

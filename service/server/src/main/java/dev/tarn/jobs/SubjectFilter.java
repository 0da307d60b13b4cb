package dev.tarn.jobs;

import dev.tarn.contract.access.Scope;
import io.swagger.v3.oas.annotations.Parameter;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;

/** Which jobs or schedules to list, by what they work on. */
@ParameterObject
public record SubjectFilter(
    @Parameter(description = "Those that work on tables of this catalog.") @Nullable String catalog,
    @Parameter(description = "Those that work on tables of this schema.") @Nullable String schema,
    @Parameter(
            description =
                "A part of a schedule's name or of a name in worksOn, in any letter case.")
        @Nullable String name,
    @Parameter(description = "Those that work on this store.") @Nullable String store) {
  public static final SubjectFilter NONE = new SubjectFilter(null, null, null, null);

  /** What the terms of one of the needs must hold, or null. */
  public @Nullable String term() {
    return Scope.term(catalog, schema);
  }

  /** Its name is what worksOn must hold. Null if no store is asked for. */
  public @Nullable Scope storeScope() {
    return store == null ? null : Scope.ofStore(store);
  }
}

package dev.tarn.setup;

import dev.tarn.contract.input.Faults;
import dev.tarn.security.Caller;
import java.util.Map;
import java.util.SortedMap;

/** What the set-up holds of one kind. Kinds are applied in their {@code @Order}. */
public interface Declarations {
  Change.DeclarationKind kind();

  /** Those that the caller may see, by name. */
  SortedMap<String, Definition> list(Caller caller);

  /**
   * Creates or replaces one. One that is already so is checked, and left untouched.
   *
   * @param item the body of its PUT, with its name
   */
  void put(Map<String, Object> item, Caller caller, Faults faults);

  void delete(String name, Caller caller);
}

package dev.tarn.contract.access;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.input.Faults;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** All that a caller may reach. With no scope, that is everything. */
public record Scopes(@JsonValue List<Scope> held) {
  public static final Scopes ALL = new Scopes(List.of());

  private static final int MAX_SCOPES = 1000;

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public Scopes {
    held =
        held.contains(Scope.EVERYTHING)
            ? List.of()
            : held.stream().distinct().sorted(Comparator.comparing(Scope::name)).toList();
  }

  public static Scopes parse(Collection<String> names) {
    return new Scopes(names.stream().map(Scope::parse).toList());
  }

  /** The scopes that a request gives, or null if it gives none. */
  public static @Nullable Scopes given(@Nullable List<String> names, Faults faults) {
    // Generated clients send an empty list for one that was never set.
    if (names == null || names.isEmpty()) {
      return null;
    }
    if (names.size() > MAX_SCOPES) {
      faults.add("", "must have at most " + MAX_SCOPES + " entries");
      return null;
    }
    return new Scopes(
        IntStream.range(0, names.size())
            .mapToObj(i -> faults.item(i).parse("", names.get(i), Scope::parse))
            .filter(Objects::nonNull)
            .toList());
  }

  public boolean unlimited() {
    return held.isEmpty();
  }

  public List<String> names() {
    return held.stream().map(Scope::name).toList();
  }

  /** What another caller must hold to reach all that this one can. */
  public List<Scope> reach() {
    return unlimited() ? List.of(Scope.EVERYTHING) : held;
  }

  public List<String> keys() {
    return reach().stream().map(Scope::key).toList();
  }

  public boolean covers(Scope needed) {
    return covers(List.of(needed));
  }

  public boolean covers(Collection<Scope> needed) {
    return missing(needed).isEmpty();
  }

  /** Whether one of them is this catalog, or a schema of it. */
  public boolean namesCatalog(String catalog) {
    return held.stream()
        .filter(scope -> scope.kind() == Scope.Kind.TABLES)
        .anyMatch(scope -> Namespace.split(scope.name()).get(0).equals(catalog));
  }

  /** Those of the needed scopes that none of these covers. */
  public List<Scope> missing(Collection<Scope> needed) {
    if (unlimited()) {
      return List.of();
    }
    List<String> keys = keys();
    return needed.stream()
        .distinct()
        .filter(scope -> keys.stream().noneMatch(scope.key()::startsWith))
        .toList();
  }
}

package dev.tarn.contract.access;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.input.Names;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a caller may reach. A list that is empty here covers nothing.
 *
 * @param held the parts of the lake
 * @param changeable the parts in which it may also change tables that Tarn did not make
 * @param engines the engines on which it may reach them
 */
public record Scopes(List<Scope> held, List<Scope> changeable, List<Scope> engines) {
  public static final Scopes ALL = of(List.of(Scope.EVERYTHING));
  public static final Scopes NONE = new Scopes(List.of(), List.of(), List.of());

  private static final String READ_ONLY = "read-only:";

  private static final int MAX_SCOPES = 1000;

  public Scopes {
    held = sorted(held, Scope.EVERYTHING);
    changeable = sorted(changeable, Scope.EVERYTHING);
    engines = sorted(engines, Scope.ANY_ENGINE);
  }

  private static List<Scope> sorted(List<Scope> scopes, Scope widest) {
    return scopes.contains(widest)
        ? List.of(widest)
        : scopes.stream().distinct().sorted(Comparator.comparing(Scope::name)).toList();
  }

  /** What these scopes grant. If none of them is an engine, they hold on every engine. */
  public static Scopes of(List<Scope> granted) {
    return of(granted, granted);
  }

  private static Scopes of(List<Scope> granted, List<Scope> changeable) {
    Scopes named = exactly(granted, changeable);
    return named.engines.isEmpty() && !named.held.isEmpty()
        ? new Scopes(named.held, named.changeable, List.of(Scope.ANY_ENGINE))
        : named;
  }

  private static Scopes exactly(List<Scope> scopes, List<Scope> changeable) {
    Predicate<Scope> isEngine = scope -> scope.kind() == Scope.Kind.ENGINE;
    return new Scopes(
        scopes.stream().filter(isEngine.negate()).toList(),
        changeable.stream().filter(isEngine.negate()).toList(),
        scopes.stream().filter(isEngine).toList());
  }

  /** One scope as a user writes it, which may be marked read-only. */
  public record Grant(Scope scope, boolean readOnly) {

    public static Grant parse(String text) {
      if (!text.regionMatches(true, 0, READ_ONLY, 0, READ_ONLY.length())) {
        return new Grant(Scope.parse(text), false);
      }
      Scope scope = Scope.parse(Names.trim(text.substring(READ_ONLY.length())));
      if (scope.kind() == Scope.Kind.STORE || scope.kind() == Scope.Kind.ENGINE) {
        throw new IllegalArgumentException(
            "can be read-only only if it is a catalog, a schema, a folder or *, but is '"
                + text
                + "'");
      }
      return new Grant(scope, true);
    }
  }

  /** As {@link #of}. Where a read-only scope overlaps another, the other holds. */
  public static Scopes granting(List<Grant> grants) {
    return of(
        grants.stream().map(Grant::scope).toList(),
        grants.stream().filter(grant -> !grant.readOnly()).map(Grant::scope).toList());
  }

  /** Reads what {@link #names} gave, so no name is everything. Not for what a user wrote. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Scopes parse(Collection<String> names) {
    return names.isEmpty() ? ALL : granting(names.stream().map(Grant::parse).toList());
  }

  /** The scopes that a request gives, or null if it has no such field. */
  public static @Nullable Scopes given(@Nullable List<String> names, Faults faults) {
    if (names == null) {
      return null;
    }
    if (names.isEmpty()) {
      faults.add("", "must not be empty; write [\"*\"] for everything");
      return null;
    }
    if (names.size() > MAX_SCOPES) {
      faults.add("", "must have at most " + MAX_SCOPES + " entries");
      return null;
    }
    return granting(
        IntStream.range(0, names.size())
            .mapToObj(i -> faults.item(i).parse("", names.get(i), Grant::parse))
            .filter(Objects::nonNull)
            .toList());
  }

  /** The same for a PUT. An edit may send back the empty list of a GET, which then gives none. */
  public static @Nullable Scopes given(@Nullable List<String> names, boolean edit, Faults faults) {
    return edit && names != null && names.isEmpty() ? null : given(names, faults);
  }

  /** False for too many, and for what a job may need but no scope can name, such as a long path. */
  public boolean canBeGiven() {
    return unlimited() || equals(given(names(), new Faults()));
  }

  /** Whether they cover the whole lake on every engine. */
  public boolean unlimited() {
    return equals(ALL);
  }

  public boolean coversAnyEngine() {
    return engines.contains(Scope.ANY_ENGINE);
  }

  /** As they are stored, shown and sent to drivers: no name for everything. */
  @JsonValue
  public List<String> names() {
    if (engines.isEmpty()) {
      throw new IllegalStateException("Cannot write scopes that cover no engine");
    }
    return unlimited() ? List.of() : shown();
  }

  /** As a user would write them. */
  public List<String> shown() {
    return Stream.of(
            changeable.stream().map(Scope::name),
            missingToChange(held).stream().map(scope -> READ_ONLY + scope.name()),
            engines.stream().filter(scope -> !scope.equals(Scope.ANY_ENGINE)).map(Scope::name))
        .flatMap(Function.identity())
        .toList();
  }

  /** What another caller must hold to reach all that this one can. */
  public List<Scope> reach() {
    return Stream.concat(held.stream(), engines.stream()).toList();
  }

  /** Those of the parts of the lake. */
  public List<String> keys() {
    return held.stream().map(Scope::key).toList();
  }

  /** For a driver, which has only the lake to check. */
  public Scopes onAnyEngine() {
    return of(held, changeable);
  }

  /** What both these and the others cover. */
  public Scopes within(Scopes others) {
    return exactly(common(others), toChange().common(others.toChange()));
  }

  private List<Scope> common(Scopes others) {
    return Stream.concat(others.covered(reach()), covered(others.reach())).toList();
  }

  private Stream<Scope> covered(List<Scope> scopes) {
    List<Scope> missing = missing(scopes);
    return scopes.stream().filter(scope -> !missing.contains(scope));
  }

  /** These, and whichever of the others' they lack. None of those is read-only. */
  public Scopes plus(Scopes others) {
    List<Scope> added = lacking(others);
    return exactly(
        Stream.concat(reach().stream(), added.stream()).toList(),
        Stream.concat(changeable.stream(), added.stream()).toList());
  }

  /** Those of the others' that these do not cover, or cover only read-only. */
  public List<Scope> lacking(Scopes others) {
    return Stream.concat(
            missing(others.reach()).stream(), missingToChange(others.changeable).stream())
        .distinct()
        .toList();
  }

  /** What a job or a store needs: to reach these scopes, and to change tables in those. */
  public static Scopes needed(List<Scope> reached, List<Scope> changed) {
    return exactly(reached, changed);
  }

  /** Only those that are not read-only. */
  public Scopes toChange() {
    return new Scopes(changeable, changeable, engines);
  }

  /** Those of the scopes in which these allow no change. */
  public List<Scope> missingToChange(Collection<Scope> needed) {
    return toChange().missing(needed);
  }

  /** Whether these allow all that the others do. */
  public boolean include(Scopes others) {
    return lacking(others).isEmpty();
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
        .filter(
            scope ->
                scope.kind() == Scope.Kind.ENGINE
                    ? !coversAnyEngine() && !engines.contains(scope)
                    : keys.stream().noneMatch(scope.key()::startsWith))
        .toList();
  }
}

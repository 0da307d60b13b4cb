package dev.tarn.iceberg.table.catalog;

import dev.tarn.contract.access.Scope;
import dev.tarn.contract.access.Scopes;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.iceberg.table.errors.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks table names that came from a catalog against a caller's scopes. */
public final class TableScopes {
  private TableScopes() {}

  /** Catalogs turn names into paths, so a name with ".." may lead out of its schema's folder. */
  public static Scope of(TableName table) {
    return ("/" + table.table() + "/").contains("/../") ? Scope.EVERYTHING : Scope.ofTable(table);
  }

  /** Fails the table if one of the names, or the CoW table's folder, is outside the scopes. */
  public static void requirePair(
      Scopes scopes, TableName source, TableName target, @Nullable String location) {
    List<Scope> needed = new ArrayList<>(List.of(of(source), of(target)));
    if (location != null) {
      needed.add(Scope.ofPath(location));
    }
    require(scopes, needed, lack -> ErrorCode.FORBIDDEN.because("it " + lack));
  }

  /** Fails the table unless the scopes allow a change to it. The action is a noun: "upkeep". */
  public static void requireChangeable(Scopes scopes, TableName table, String action) {
    require(
        scopes.toChange(),
        List.of(of(table)),
        lack ->
            ErrorCode.FORBIDDEN.because(
                "%s changes it, and so %s A read-only scope does not allow that."
                    .formatted(action, lack)));
  }

  /** The refusal is given the words "needs the scope (name)." */
  public static void require(
      Scopes scopes, List<Scope> needed, Function<String, RuntimeException> refusal) {
    List<Scope> missing = scopes.missing(needed);
    if (!missing.isEmpty()) {
      throw refusal.apply(
          "needs the %s %s."
              .formatted(
                  missing.size() == 1 ? "scope" : "scopes",
                  missing.stream().map(Scope::name).collect(Collectors.joining(", "))));
    }
  }
}

package dev.tarn.setup;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What applying a set-up does to one store or schedule. */
public record Change(
    DeclarationKind kind, String name, ChangeAction action, List<Difference> differences) {
  /** What a set-up declares. */
  public enum DeclarationKind {
    STORE,
    SCHEDULE
  }

  /** What becomes of it. */
  public enum ChangeAction {
    CREATE,
    UPDATE,
    DELETE,
    UNCHANGED
  }

  /** One value, with secrets masked. Null where it is unset. */
  public record Difference(String field, @Nullable String from, @Nullable String to) {}

  static Change between(
      DeclarationKind kind, String name, @Nullable Definition from, @Nullable Definition to) {
    List<Difference> differences = Definition.differences(from, to);
    ChangeAction action = differences.isEmpty() ? ChangeAction.UNCHANGED : ChangeAction.UPDATE;
    return new Change(
        kind,
        name,
        from == null ? ChangeAction.CREATE : to == null ? ChangeAction.DELETE : action,
        differences);
  }
}

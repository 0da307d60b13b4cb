package dev.tarn.security;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What a caller may do. Each role includes those before it. */
public enum Role {
  /** Reads. */
  VIEWER,
  /** Also submits, cancels and schedules jobs. */
  OPERATOR,
  /** Also drops tables, resets stores, sees predicates and manages tokens. */
  ADMIN;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

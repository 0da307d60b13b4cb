package dev.tarn.contract.input;

/** How long a text from a user may be. Check it before any other work on the text. */
public enum Limit {
  /** Of a catalog, a schema with all its levels, a database or a table. */
  NAME(255),
  /** A column's name, a glob or a cron expression. */
  PATTERN(1024),
  /** A path, or a query parameter. */
  PATH(4096),
  /** A signed URL can be longer than any path. */
  URL(16_384),
  /** A number or a duration. */
  NUMBER(100);

  private final int characters;

  Limit(int characters) {
    this.characters = characters;
  }

  public String check(String text) {
    if (text.length() > characters) {
      throw new IllegalArgumentException("must be at most " + characters + " characters long");
    }
    return text;
  }
}

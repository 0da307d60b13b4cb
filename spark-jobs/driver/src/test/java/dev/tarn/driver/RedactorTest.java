package dev.tarn.driver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RedactorTest {
  private final Redactor redactor =
      new Redactor(
          Map.of(
              "spark.hadoop.fs.s3a.secret.key", "hunter2",
              "spark.sql.catalog.c.header.Authorization", "Bearer opensesame",
              "spark.sql.catalog.c.uri", "jdbc:postgresql://me:in-the-url@db/c?sig=signed",
              "spark.authenticate.token.enabled", "false",
              "spark.app.name", "nightly"));

  record Item(String name, String message, String error, Map<String, List<String>> parameters) {}

  @Test
  void secretsAndTheirPartsAreMaskedAndNothingElse() {
    assertThat(redactor.clean("hunter2 opensesame in-the-url signed nightly false"))
        .isEqualTo("*** *** *** *** nightly false");
  }

  @Test
  void neitherACutNorANulLetsASecretThrough() {
    assertThat(redactor.clean("x".repeat(7995) + "hunter2 and more"))
        .isEqualTo("x".repeat(7995) + "*** a...");
    assertThat(redactor.clean("hun\0ter2")).isEqualTo("***");
  }

  @Test
  void aCutThroughACharacterLeavesTextThatPostgresTakes() {
    assertThat(redactor.clean("x".repeat(7999) + "\uD83D\uDE00")).endsWith("x?...");
  }

  @Test
  void ofAResultOnlyTheMessageIsMasked() {
    Item item = new Item("hunter2", "Refused hunter2", "", Map.of());

    assertThat(Json.read(redactor.json(item), Item.class))
        .isEqualTo(new Item("hunter2", "Refused ***", "", Map.of()));
  }

  @Test
  void aFeedItemIsStorableAtEveryDepthAndKeepsItsLongTexts() {
    String predicate = "p".repeat(9000);
    Item item = new Item("a\0b", predicate, "hunter2", Map.of("k\0", List.of("\uD83D")));

    assertThat(Json.read(redactor.feed(item), Item.class))
        .isEqualTo(new Item("ab", predicate, "***", Map.of("k", List.of("?"))));
  }
}

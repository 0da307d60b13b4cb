package dev.tarn.insights;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jpa.repository.query.EscapeCharacter;

/** Words that must each be a part of some value of a row, in any letter case. */
record Search(@Nullable String words) {
  static final Search ANY = new Search(null);

  /** SQL for whether a row with these values matches. It adds the parameter that it needs. */
  String in(InsightQueries queries, String values) {
    if (words == null || words.isBlank()) {
      return "true";
    }
    String[] patterns =
        Arrays.stream(words.strip().split("\\s+"))
            .map(word -> "%" + EscapeCharacter.DEFAULT.escape(word) + "%")
            .toArray(String[]::new);
    queries.parameters().put("search", patterns);
    return "concat_ws(' ', %s) ILIKE ALL (:search::text[])".formatted(values);
  }
}

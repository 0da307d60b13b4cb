package dev.tarn.driver;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.contract.driver.DriverProtocol.Report;
import dev.tarn.contract.driver.DriverProtocol.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.StreamSupport;

/** Deals with one item that is too large for a report of its own. */
final class Oversized {
  /** A shorter text may be a name, which must stay as it is. */
  private static final int SHORTEST_CUT = 1000;

  private static final int QUOTED = 300;

  private Oversized() {}

  /** Halves the item's longest texts. An item that has no long text is left out. */
  static Report shorten(Report report) {
    List<String> warnings = new ArrayList<>(halved(report.warnings()));
    List<Result> results = new ArrayList<>();
    for (Result result : report.results()) {
      JsonNode body = Json.read(result.body(), JsonNode.class);
      int longest = longestText(body);
      boolean kept = longest > SHORTEST_CUT;
      if (kept) {
        String cut =
            Redactor.rewrite(body, (field, text) -> Redactor.cut(text, longest / 2)).toString();
        results.add(new Result(result.key(), result.kind(), result.status(), cut));
      }
      warnings.add(
          "An item of the kind %s was too large for the engine's callback-url, and was %s: %s"
              .formatted(
                  result.kind(),
                  kept ? "shortened" : "left out",
                  Redactor.cut(result.body(), QUOTED)));
    }
    return new Report(
        report.jobId(),
        report.attempt(),
        report.number(),
        report.sparkApplicationId(),
        report.total(),
        results,
        warnings,
        halved(report.log()),
        report.load(),
        report.outcome());
  }

  private static List<String> halved(List<String> texts) {
    return texts.stream()
        .filter(text -> text.length() > QUOTED)
        .map(text -> Redactor.cut(text, text.length() / 2))
        .toList();
  }

  private static int longestText(JsonNode node) {
    return node.isTextual()
        ? node.asText().length()
        : StreamSupport.stream(node.spliterator(), false)
            .mapToInt(Oversized::longestText)
            .max()
            .orElse(0);
  }
}

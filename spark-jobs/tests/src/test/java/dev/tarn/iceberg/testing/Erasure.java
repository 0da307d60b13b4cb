package dev.tarn.iceberg.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.KnownPair;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.erasure.ErasureResult;
import dev.tarn.contract.erasure.ErasureResult.ErasureStatus;
import dev.tarn.contract.erasure.ErasureSpec;
import dev.tarn.contract.upkeep.TableSelection;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Runs an erasure of one source. */
public record Erasure(Source source, Duration keep, List<KnownPair> known) {
  public Erasure(Source source) {
    this(source, Duration.ZERO, List.of());
  }

  /** What the job reported. */
  public record Report(Lake.Outcome outcome) {
    public List<ErasureResult> results() {
      return outcome.reporter().results(ErasureResult.class);
    }

    public ErasureResult of(String table) {
      return results().stream()
          .filter(result -> table.equals(result.table()))
          .findFirst()
          .orElseThrow();
    }

    /** Each as its kind and name. */
    public List<String> blockersOf(String table) {
      return of(table).blockers().stream()
          .map(blocker -> blocker.kind() + " " + blocker.name())
          .toList();
    }
  }

  public Erasure keeping(Duration time) {
    return new Erasure(source, time, known);
  }

  public Erasure knowing(TableName... cows) {
    return new Erasure(
        source,
        keep,
        Stream.of(cows).map(cow -> new KnownPair(source.lake().name(source.name()), cow)).toList());
  }

  /** Runs it, and checks that every table is erased. */
  public Report run() {
    Report report = attempt();
    assertThat(report.results())
        .allSatisfy(
            result -> assertThat(result.status()).as("%s", result).isEqualTo(ErasureStatus.ERASED));
    assertThat(report.outcome().failure()).isNull();
    return report;
  }

  public Report attempt() {
    return run(false);
  }

  public Report plan() {
    return run(true);
  }

  private Report run(boolean dryRun) {
    return new Report(
        source
            .lake()
            .erase(
                new ErasureSpec(
                    TableSelection.of(source.lake().name(source.name())), keep, dryRun, known)));
  }
}

package dev.tarn.iceberg.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.contract.conversion.Deletes;
import dev.tarn.contract.upkeep.TableSelection;
import dev.tarn.contract.upkeep.UpkeepResult;
import dev.tarn.contract.upkeep.UpkeepSpec;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs upkeep on one table. */
public record Upkeep(Source source, Deletes deletes, double rewriteAbove, Long maxBytes) {

  public Upkeep(Source source, Deletes deletes) {
    this(source, deletes, UpkeepSpec.DEFAULT_REWRITE_ABOVE, null);
  }

  public Upkeep within(long bytes) {
    return new Upkeep(source, deletes, rewriteAbove, bytes);
  }

  public UpkeepResult run() {
    return run(null, false);
  }

  public UpkeepResult plan() {
    return run(null, true);
  }

  public UpkeepResult run(Duration expireAfter, boolean dryRun) {
    Lake lake = source.lake();
    List<TableSelection> table = List.of(TableSelection.of(lake.name(source.name())));
    return lake.upkeep(
            new UpkeepSpec(table, deletes, rewriteAbove, expireAfter, maxBytes, dryRun, null))
        .reporter()
        .results(UpkeepResult.class)
        .get(0);
  }

  /**
   * Runs it on a table of the REST catalog. The action runs when upkeep sends its commit with this
   * number, from 1, and so gets in just ahead of that.
   */
  public UpkeepResult runOvertaken(int commit, Runnable action) {
    AtomicInteger until = new AtomicInteger(commit);
    Gate gate =
        (request, server) -> {
          if (request.isCommit() && until.decrementAndGet() == 0) {
            action.run();
          }
          return server.get();
        };
    UpkeepResult result = source.lake().behind(gate, this::run);
    assertThat(until.get()).as("commits left before the action, after %s", result).isNotPositive();
    return result;
  }
}

package dev.tarn.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.client.ApiException;
import dev.tarn.contract.conversion.Namespace;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "status",
    description =
        "List the pairs, schedules and stores that are pending, stale or failing, and the blocked erasures, and say how far followed pairs lag. The status is 1 if any is stale, failing or blocked.")
final class Status implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "<catalog[.schema]>",
      description = "Only the pairs and schedules that work there.")
  @Nullable String within;

  @Option(names = "--all", description = "Also list those that are OK.")
  boolean all;

  @Mixin Output output = new Output();
  @Mixin Remote remote = new Remote();

  @Override
  public Integer call() throws ApiException, InterruptedException {
    StatusReport report = remote.call(this::fetch);
    StatusReport shown = all ? report : report.notOk();
    output.print(shown, shown.table() + report.blocked() + report.lag() + report.summary());
    return report.exitStatus();
  }

  private StatusReport fetch(Service service) throws ApiException {
    if (within == null) {
      return new StatusReport(
          service.pairs(null, null, null),
          service.schedulesIn(null, null),
          Stores.all(service),
          service.blockedErasures());
    }
    List<String> parts = LakeName.parts(within.replaceFirst("\\.\\*$", ""));
    String catalog = parts.get(0);
    String schema =
        parts.size() == 1 ? null : new Namespace(parts.subList(1, parts.size())).toString();
    StatusReport report =
        new StatusReport(
            service.pairs(catalog, schema, null),
            service.schedulesIn(Namespace.quote(catalog), schema),
            List.of(),
            service.blockedErasures().stream()
                .filter(
                    blocked ->
                        LakeName.parts(requireNonNullElse(blocked.getSource(), blocked.getTable()))
                            .stream()
                            .limit(parts.size())
                            .toList()
                            .equals(parts))
                .toList());
    // A check with a mistyped name would otherwise pass for ever.
    if (report.isEmpty()) {
      throw new CommandFailure(
          "Cannot show the status of "
              + within
              + ": no pair or schedule in your scopes works there");
    }
    return report;
  }
}

package dev.tarn.cli;

import dev.tarn.client.ApiException;
import dev.tarn.client.api.InsightsApi;
import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.Health;
import dev.tarn.client.model.Job;
import dev.tarn.client.model.JobState;
import dev.tarn.client.model.OmsRequest;
import dev.tarn.client.model.OmsSourceInput;
import dev.tarn.client.model.OmsStoreRequest;
import dev.tarn.client.model.SyncInput;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = "Start the service, make sample tables and run the main jobs on them.")
final class Demo implements Callable<Integer> {
  private static final String CATALOG = "lake";
  private static final String SCHEMA = "tarn_demo";
  private static final String STREAM_SCHEMA = "tarn_demo_stream";
  private static final String STORE = "tarn-demo";

  @Option(
      names = "--exit",
      description = "Stop the service afterwards. The status is 0 only if all went well.")
  boolean exit;

  private final LocalHome home = LocalHome.fromEnvironment();

  @Override
  public Integer call() throws ApiException, IOException, InterruptedException {
    Installation installation = new Installation(home);
    Process started = null;
    Optional<Service> service = runningService();
    if (service.isEmpty()) {
      System.out.println("Starting Tarn in " + home.folder());
      started = installation.startService();
      while (service.isEmpty()) {
        if (started.waitFor(200, TimeUnit.MILLISECONDS)) {
          throw installation.failure("Cannot start the service", "service.log");
        }
        service = runningService();
      }
    }

    System.out.println(
        "Making Iceberg tables with position deletes, equality deletes and deletion vectors, and Delta tables with a month of history");
    UpsertDemo upserts = new UpsertDemo(service.get(), CATALOG, STREAM_SCHEMA);
    upserts.clear();
    try (upserts;
        Samples samples =
            new Samples(installation, CATALOG, SCHEMA, STREAM_SCHEMA, deltaTables().toString())) {

      if (!convert(service.get())) {
        return 1;
      }
      upserts.show(samples);
    }
    if (!refresh(service.get())) {
      return 1;
    }
    explain(service.get());
    if (exit || started == null) {
      return 0;
    }
    System.out.println("Tarn stays up; Ctrl-C stops it.");
    return started.waitFor();
  }

  private Optional<Service> runningService() {
    Optional<String> url = home.url();
    if (url.isPresent() && home.adminToken().isEmpty()) {
      throw new CommandFailure(
          "Cannot sign in: the service in "
              + home.folder()
              + " was given its admin token. Set TARN_ADMIN_TOKEN to it.");
    }
    return url.map(found -> new Service(found, home.adminToken().orElseThrow()))
        .filter(Service::isReachable);
  }

  private Path deltaTables() {
    return home.folder().resolve("data/tarn_demo_delta");
  }

  private boolean refresh(Service service) throws ApiException {
    System.out.println("\nRefreshing the metrics store '" + STORE + "' over the Delta tables");
    service
        .oms()
        .putStore(
            STORE,
            new OmsStoreRequest()
                .baseLocation(home.folder().resolve("data/oms").toString())
                .addSourcesItem(new OmsSourceInput().path(deltaTables() + "/**")),
            null,
            null);
    if (!show(service, service.oms().refreshStore(STORE, null, new OmsRequest()))) {
      return false;
    }
    Health health =
        new InsightsApi(service.client())
            .getHealth(STORE, null, null, null, null, null, null, null);
    System.out.print("\n" + InsightTables.briefHealth(health));
    return true;
  }

  private static boolean convert(Service service) throws ApiException {
    ConversionRequest request =
        new ConversionRequest().addSyncsItem(new SyncInput().catalog(CATALOG).schema(SCHEMA));
    System.out.println(
        "\nConverting " + CATALOG + "." + SCHEMA + ", and verifying each table against its source");
    if (!show(service, service.conversions().submitConversion(request.verify(true), null))) {
      return false;
    }
    System.out.println("\nConverting it again: nothing has changed");
    return show(service, service.conversions().submitConversion(request.verify(false), null));
  }

  private static boolean show(Service service, Job submitted) throws ApiException {
    Job job = service.awaitEnd(submitted);
    System.out.println(JobSummary.of(job, service.results(job)));
    return job.getState() == JobState.SUCCEEDED;
  }

  private void explain(Service service) {
    String token =
        LocalHome.variable("TARN_ADMIN_TOKEN").isPresent()
            ? "$TARN_ADMIN_TOKEN"
            : "$(cat '" + home.folder().resolve("admin-token") + "')";
    System.out.printf(
        """

        To call it yourself while it is up (bin/tarn serve starts it):
          curl %1$s/api/v1/conversions -H "Authorization: Bearer %2$s" \\
            --json '{"syncs": [{"catalog": "%3$s", "schema": "%4$s", "morTable": "orders"}]}'
        The console is at %1$s/ and takes the same token. The API is described at %1$s/swagger-ui.html
        """,
        service.url(), token, CATALOG, SCHEMA);
  }
}

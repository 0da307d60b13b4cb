package dev.tarn.cli;

import dev.tarn.client.ApiException;
import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.Job;
import dev.tarn.client.model.JobState;
import dev.tarn.client.model.SyncInput;
import java.io.IOException;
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

  @Option(
      names = "--exit",
      description = "Stop the service afterwards. The status is 0 only if all went well.")
  boolean exit;

  private final LocalHome home = LocalHome.fromEnvironment();

  @Override
  public Integer call() throws ApiException, IOException, InterruptedException {
    Installation installation = new Installation(home);
    Process started = null;
    Optional<Service> service = running();
    if (service.isEmpty()) {
      System.out.println("Starting Tarn in " + home.folder());
      started = installation.startService();
      while (service.isEmpty()) {
        if (started.waitFor(200, TimeUnit.MILLISECONDS)) {
          throw installation.failure("Cannot start the service", "service.log");
        }
        service = running();
      }
    }

    boolean wentWell = convert(installation, service.get());
    if (!wentWell) {
      return 1;
    }
    explain(service.get());
    if (exit || started == null) {
      return 0;
    }
    System.out.println("Tarn stays up; Ctrl-C stops it.");
    return started.waitFor();
  }

  private Optional<Service> running() {
    Optional<String> url = home.url();
    if (url.isPresent() && home.adminToken().isEmpty()) {
      throw new CommandFailure(
          "Cannot sign in: the service in "
              + home.folder()
              + " was given its admin token. Set TARN_ADMIN_TOKEN to it.");
    }
    return url.map(found -> new Service(found, home.adminToken().orElseThrow()))
        .filter(Service::answers);
  }

  private static boolean convert(Installation installation, Service service)
      throws ApiException, IOException, InterruptedException {
    System.out.println(
        "Making tables with position deletes, equality deletes and deletion vectors in "
            + CATALOG
            + "."
            + SCHEMA);
    installation.makeSamples("dev.tarn.samples.DemoTables", CATALOG, SCHEMA);
    ConversionRequest request =
        new ConversionRequest().addSyncsItem(new SyncInput().catalog(CATALOG).schema(SCHEMA));
    System.out.println("\nConverting the schema, and verifying each table against its source");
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
        The API is described at %1$s/swagger-ui.html
        """,
        service.url(), token, CATALOG, SCHEMA);
  }
}

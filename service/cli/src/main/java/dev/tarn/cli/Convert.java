package dev.tarn.cli;

import dev.tarn.client.ApiClient;
import dev.tarn.client.ApiException;
import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.SyncInput;
import dev.tarn.contract.conversion.BatchFile;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.PairOptions;
import dev.tarn.contract.conversion.SyncEntry;
import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.contract.input.Durations;
import dev.tarn.contract.input.Freshness;
import dev.tarn.contract.input.InvalidInputException;
import dev.tarn.contract.input.LenientJson;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "convert",
    aliases = "sync",
    description = "Convert merge-on-read tables to copy-on-write tables.",
    sortOptions = false)
final class Convert implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "<what>",
      description = {
        LakeName.HELP,
        "A batch file: a path here that has a slash or ends in .json, or a URI that the engine reads."
      })
  List<String> targets = new ArrayList<>();

  @Mixin AsRecommended recommended = new AsRecommended();
  @Mixin ConversionFlags conversion = new ConversionFlags();

  @Option(names = "--dry-run", description = "Say what would be rewritten, and change nothing.")
  boolean dryRun;

  @Mixin JobRun run = new JobRun();

  @Override
  public Integer call() throws ApiException, IOException, InterruptedException {
    ConversionRequest request = recommended.wanted ? asRecommended() : request();
    return run.run((service, key) -> service.conversions().submitConversion(request, key));
  }

  private ConversionRequest asRecommended() throws ApiException, InterruptedException {
    // Once the pairs exist, a repeat would send another request under the same key.
    recommended.refuseRivals(conversion.request(), "--idempotency-key");
    if (targets.stream().anyMatch(ConversionFlags::isBatchFile)) {
      throw new CommandFailure(
          "Cannot apply --as-recommended to a batch file: name its tables or schemas");
    }
    return recommended.apply(request(), run.remote);
  }

  ConversionRequest request() {
    ConversionRequest request = conversion.request().dryRun(dryRun);
    for (String target : targets) {
      if (!ConversionFlags.isBatchFile(target)) {
        request.addSyncsItem(conversion.entry(LakeName.parse(target, "convert")));
      } else if (conversion.hasEntryOptions()) {
        throw new CommandFailure(
            "Cannot apply --cow-*, --exclude, --include or --primary-key to a batch file: set them in its entries");
      } else if (!target.matches("\\w+:/.*")) {
        read(Path.of(target)).forEach(entry -> request.addSyncsItem(entry(entry)));
      } else if (targets.size() == 1) {
        request.syncJson(target);
      } else {
        throw new CommandFailure(
            "Cannot combine " + target + ", which only the engine can read, with other tables");
      }
    }
    return request;
  }

  private static SyncInput entry(SyncEntry entry) {
    PairOptions options = entry.options();
    return ApiClient.createDefaultObjectMapper()
        .convertValue(options, SyncInput.class)
        .catalog(Namespace.quote(entry.catalog()))
        .schema(entry.schema().toString())
        .morTable(entry.morTable() == null ? null : Namespace.quote(entry.morTable()))
        .cowTable(entry.cowTable() == null ? null : Namespace.quote(entry.cowTable()))
        .cowCatalog(Namespace.quote(entry.cowCatalog()))
        .cowSchema(entry.cowSchema().toString())
        .cowLocation(entry.cowLocation())
        .retain(options.retain() == null ? null : Durations.formatInDays(options.retain()))
        .exclude(entry.exclude())
        .include(entry.include())
        .freshness(entry.freshness() == null ? null : Freshness.format(entry.freshness()));
  }

  private static List<SyncEntry> read(Path file) {
    String cannot = "Cannot read the batch file " + file + ": ";
    try (InputStream content = Files.newInputStream(file)) {
      return BatchFile.parse(content.readNBytes(LenientJson.MAX_BYTES + 1), AllowedRoots.ANY);
    } catch (NoSuchFileException e) {
      throw new CommandFailure(cannot + "there is no such file");
    } catch (IOException | InvalidInputException e) {
      throw new CommandFailure(cannot + e.getMessage());
    }
  }
}

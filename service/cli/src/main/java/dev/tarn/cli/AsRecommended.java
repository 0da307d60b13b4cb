package dev.tarn.cli;

import static java.util.Objects.requireNonNull;

import dev.tarn.client.ApiException;
import dev.tarn.client.api.SurveysApi;
import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.ConvertedTable;
import dev.tarn.client.model.SurveyRequest;
import dev.tarn.client.model.SyncInput;
import dev.tarn.contract.input.Printable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The flag --as-recommended: it surveys a conversion's tables first. */
final class AsRecommended {
  /** They would overrule the survey, or convert other rows than those that it looks at. */
  private static final List<String> RIVALS =
      List.of("--method", "--deletes", "--compact-source", "--branch");

  @Option(
      names = "--as-recommended",
      description =
          "Survey the tables first, and give each new pair the recommended method and deletes. Existing pairs keep theirs.")
  boolean wanted;

  @Spec(Spec.Target.MIXEE)
  CommandSpec command = CommandSpec.create();

  /** Refuses the flags that cannot go with it: its own rivals, and one of the command's. */
  void refuseRivals(ConversionRequest given, String ofCommand) {
    if (!requireNonNull(given.getReset()).isEmpty()) {
      throw conflict("--reset or the value default");
    }
    for (String flag : Stream.concat(RIVALS.stream(), Stream.of(ofCommand)).toList()) {
      if (command.commandLine().getParseResult().hasMatchedOption(flag)) {
        throw conflict(flag);
      }
    }
  }

  private ParameterException conflict(String rival) {
    return new ParameterException(
        command.commandLine(), "--as-recommended cannot be combined with " + rival);
  }

  /** Gives the conversion the recommended entries, and prints them on standard error. */
  ConversionRequest apply(ConversionRequest given, Remote remote)
      throws ApiException, InterruptedException {
    Map<SyncInput, Surveyed> surveys = new LinkedHashMap<>();
    for (SyncInput entry : requireNonNull(given.getSyncs())) {
      LakeName source = LakeName.source(entry);
      SurveyRequest survey = survey(source, given);
      JobOutcome outcome =
          JobRun.step(
              remote,
              Printable.line("the survey of " + source),
              (service, key) -> new SurveysApi(service.client()).submitSurvey(survey, key));
      surveys.put(entry, Surveyed.of(outcome));
    }
    // On every engine, since two engines may share a catalog.
    List<ConvertedTable> pairs = remote.call(service -> service.pairs(null, null, null));
    List<SyncInput> entries = new ArrayList<>();
    List<Recommendations.Choice> choices = new ArrayList<>();
    surveys.forEach(
        (entry, survey) -> {
          Recommendations recommended = new Recommendations(entry, survey, pairs);
          recommended.requireListsStay(given, pairs);
          choices.addAll(recommended.choices());
          entries.addAll(recommended.entries());
        });
    System.err.print(Recommendations.describe(choices.stream().distinct().toList()));
    return given.syncs(entries.stream().distinct().toList());
  }

  private static SurveyRequest survey(LakeName source, ConversionRequest conversion) {
    return new SurveyRequest()
        .catalog(source.catalog())
        .schema(source.schema())
        .table(source.table())
        .columns(conversion.getColumns())
        .excludeColumns(conversion.getExcludeColumns())
        .engine(conversion.getEngine())
        .conf(conversion.getConf())
        .labels(conversion.getLabels())
        .timeout(conversion.getTimeout())
        .priority(conversion.getPriority());
  }
}

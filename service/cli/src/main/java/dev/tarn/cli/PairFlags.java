package dev.tarn.cli;

import static java.util.Objects.requireNonNull;

import dev.tarn.client.model.ConversionRequest;
import dev.tarn.client.model.Deletes;
import dev.tarn.client.model.Method;
import dev.tarn.client.model.PairOption;
import dev.tarn.contract.input.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** The options that stay with a pair. Only those that are given are sent. */
final class PairFlags {
  @Option(
      names = "--method",
      preprocessor = OrDefault.class,
      description = {
        "MIRROR copies the source's files. REGISTER shares them, so a purge of its table can destroy the source. CDC is deprecated.",
        "Default: the pair's, at first MIRROR. Naming MIRROR turns any pair into a mirror."
      })
  @Nullable Method method;

  @Option(
      names = "--deletes",
      preprocessor = OrDefault.class,
      description = {
        "How deleted rows are left out: REWRITE, POSITIONS (format 2) or VECTORS (format 3, for good).",
        "Default: the pair's, at first REWRITE."
      })
  @Nullable Deletes deletes;

  @Option(
      names = "--rewrite-above",
      preprocessor = OrDefault.class,
      paramLabel = "<share>",
      description = {
        "With POSITIONS or VECTORS, rewrite a file once more than this share of its rows is gone, from 0 to 1.",
        "Default: the pair's, at first 0.3."
      })
  @Nullable Double rewriteAbove;

  @Option(
      names = "--merge-small-files",
      preprocessor = OrDefault.class,
      description = {
        "Merge small files, the earlier copies among them. --merge-small-files=false ends that.",
        "Default: the pair's, at first false."
      })
  @Nullable Boolean mergeSmallFiles;

  @Option(
      names = "--retain",
      preprocessor = OrDefault.class,
      paramLabel = "<duration>",
      description = {
        "How long old CoW snapshots stay.  0s holds for this run only, and is no erasure: see 'tarn erase'.",
        "Default: the pair's; at first 24h, within 10 times the table's size and 500 snapshots."
      })
  @Nullable String retain;

  @Option(
      names = "--retain-count",
      preprocessor = OrDefault.class,
      paramLabel = "<count>",
      description = "How many old CoW snapshots stay at most. Default: the pair's, at first none.")
  @Nullable Integer retainCount;

  @Option(
      names = "--exclude-columns",
      preprocessor = OrDefault.class,
      paramLabel = "<columns>",
      description = {
        "Columns of which no byte reaches the CoW table, with commas; a struct's field is dotted. MIRROR only.",
        "Default: the pair's, at first none. A new list replaces the old one."
      })
  List<String> excludeColumns = new ArrayList<>();

  @Option(
      names = "--columns",
      preprocessor = OrDefault.class,
      paramLabel = "<columns>",
      description = {
        "In place of --exclude-columns: the only columns that the CoW table gets, so later ones stay out.",
        "Default: the pair's, at first all."
      })
  List<String> columns = new ArrayList<>();

  @Option(
      names = "--branch",
      preprocessor = OrDefault.class,
      paramLabel = "<branch>",
      description = "The source's branch to sync from. Default: the pair's, at first main.")
  @Nullable String branch;

  @Option(
      names = "--tags",
      preprocessor = OrDefault.class,
      paramLabel = "<globs>",
      description =
          "The source's tags that the CoW table gets too, such as 'eod_*'. Default: the pair's, at first none.")
  List<String> tags = new ArrayList<>();

  @Option(
      names = "--reset",
      split = ",",
      paramLabel = "<option>",
      description =
          "Options that go back to their defaults, such as primary-key. The word default as the value of any other does the same.")
  List<String> reset = new ArrayList<>();

  private final List<String> givenAsDefault = new ArrayList<>();

  ConversionRequest request() {
    return new ConversionRequest()
        .method(method)
        .deletes(deletes)
        .rewriteAbove(rewriteAbove)
        .mergeSmallFiles(mergeSmallFiles)
        .retain(retain)
        .retainCount(retainCount)
        .excludeColumns(names("--exclude-columns", excludeColumns))
        .columns(names("--columns", columns))
        .branch(branch)
        .tags(names("--tags", tags))
        .reset(
            Stream.concat(reset.stream(), givenAsDefault.stream()).map(PairFlags::option).toList());
  }

  /** Picocli's own split drops empty names, so "$A,$B" with an unset variable would pass. */
  private static List<String> names(String flag, List<String> values) {
    List<String> names =
        values.stream().flatMap(value -> Stream.of(value.split(",", -1))).map(Names::trim).toList();
    if (names.contains("")) {
      throw new CommandFailure(
          "Cannot read "
              + flag
              + ": it has an empty name. Give names with commas between them, or the word default");
    }
    return names;
  }

  private static PairOption option(String name) {
    try {
      return PairOption.valueOf(
          Names.oneOf(dev.tarn.contract.conversion.PairOption.values(), name).name());
    } catch (IllegalArgumentException e) {
      throw new CommandFailure("Cannot read --reset: it " + e.getMessage());
    }
  }

  /** Accepts the word "default" as the value of an option of any type, and resets that option. */
  static final class OrDefault implements IParameterPreprocessor {
    @Override
    public boolean preprocess(
        Stack<String> words, CommandSpec command, ArgSpec flag, Map<String, Object> info) {
      if (words.isEmpty() || !words.peek().equalsIgnoreCase("default")) {
        return false;
      }
      words.pop();
      ((ConversionFlags) requireNonNull(command.mixins().get("conversion")).userObject())
          .pair.givenAsDefault.add(((OptionSpec) flag).longestName());
      return true;
    }
  }
}

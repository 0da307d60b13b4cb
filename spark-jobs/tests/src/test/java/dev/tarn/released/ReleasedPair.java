package dev.tarn.released;

import dev.tarn.contract.conversion.ConversionFlags;
import dev.tarn.contract.conversion.ConversionResult;
import dev.tarn.contract.conversion.DropSpec;
import dev.tarn.contract.conversion.Method;
import dev.tarn.contract.conversion.Namespace;
import dev.tarn.contract.conversion.TableName;
import dev.tarn.contract.erasure.ErasureSpec;
import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.contract.input.Faults;
import dev.tarn.contract.upkeep.TableSelection;
import dev.tarn.driver.JobContext;
import dev.tarn.iceberg.convert.ConversionJob;
import dev.tarn.iceberg.convert.DropJob;
import dev.tarn.iceberg.erase.ErasureJob;
import dev.tarn.iceberg.testing.Erasure;
import dev.tarn.iceberg.testing.Lake;
import dev.tarn.testing.RecordingReporter;
import dev.tarn.testing.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.spark.SparkCatalog;
import org.apache.spark.sql.Encoders;

/** A source in the released lake and its CoW table, as a user reaches them. */
record ReleasedPair(String name) {
  private static final String WAREHOUSE = Archives.ROOT + "/lake";

  static void unpackAll() throws Exception {
    unpack("iceberg");
  }

  static void unpack(String archive) throws Exception {
    Archives.unpack(archive);
    Map.of(
            "",
            SparkCatalog.class.getName(),
            ".type",
            "hadoop",
            ".cache-enabled",
            "false",
            ".warehouse",
            WAREHOUSE)
        .forEach(
            (key, value) ->
                SharedSpark.get().conf().set("spark.sql.catalog.released" + key, value));
  }

  /** A sync that trims nothing, however old the archive has become. */
  ConversionResult sync() {
    return run("--retain=36500d");
  }

  ConversionResult syncAndTrim() {
    return run("--retain_count=0");
  }

  ConversionResult run(String... options) {
    List<String> flags =
        new ArrayList<>(List.of("--catalog=released", "--schema=sales", "--mor_table=" + name));
    flags.addAll(List.of(options));
    return resultOf(
        context ->
            ConversionJob.run(
                context,
                ConversionFlags.parse(Method.DEFAULT, flags, AllowedRoots.ANY, new Faults())));
  }

  ConversionResult drop() {
    TableName cow = new TableName("released", Namespace.parse("sales"), name + "_cow");
    return resultOf(context -> DropJob.run(context, new DropSpec(cow, null, false, true)));
  }

  Erasure.Report erase() {
    TableSelection source =
        new TableSelection("released", Namespace.parse("sales"), name, List.of());
    ErasureSpec spec = new ErasureSpec(source, Duration.ZERO, false, List.of());
    return new Erasure.Report(Lake.run(context -> ErasureJob.run(context, spec)));
  }

  Table source() {
    return load(name);
  }

  Table cow() {
    return load(name + "_cow");
  }

  List<String> rows() {
    return rowsOf(name + "_cow");
  }

  List<String> rowsAt(long cowSnapshot) {
    return rowsOf(name + "_cow VERSION AS OF " + cowSnapshot);
  }

  List<String> sourceRows() {
    return rowsOf(name);
  }

  /** The data files that the CoW table lists now. */
  List<Path> listed() {
    return listed("_cow.data_files");
  }

  List<Path> listedAt(long cowSnapshot) {
    return listed("_cow.data_files VERSION AS OF " + cowSnapshot);
  }

  /** The data files of the source's main branch. */
  List<Path> sourceFiles() {
    return listed(".data_files");
  }

  /** The data files that any snapshot of the CoW table lists. */
  List<Path> listedByAnySnapshot() {
    return listed("_cow.all_data_files");
  }

  /** The files on disk in the folder whose name is the source's with this suffix. */
  List<Path> onDisk(String suffix) throws IOException {
    Path folder = Archives.local(WAREHOUSE + "/sales/" + name + suffix);
    if (!Files.exists(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }

  private List<Path> listed(String suffix) {
    return query("file_path", name + suffix).stream().distinct().map(Archives::local).toList();
  }

  private static List<String> rowsOf(String table) {
    return query("concat(id, ' ', note)", table).stream().sorted().toList();
  }

  private static List<String> query(String column, String table) {
    return SharedSpark.get()
        .sql("SELECT " + column + " FROM released.sales." + table)
        .as(Encoders.STRING())
        .collectAsList();
  }

  private static Table load(String table) {
    return new HadoopTables(SharedSpark.get().sparkContext().hadoopConfiguration())
        .load(WAREHOUSE + "/sales/" + table);
  }

  private static ConversionResult resultOf(Consumer<JobContext> job) {
    RecordingReporter reporter = new RecordingReporter();
    job.accept(new JobContext("job", SharedSpark.get(), AllowedRoots.ANY, reporter));
    return reporter.results(ConversionResult.class).get(0);
  }
}

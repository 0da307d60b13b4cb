package dev.tarn.benchmark;

import dev.tarn.e2e.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.jfr.consumer.RecordingFile;

/** What a process uses. All but the heap come from Linux's /proc. */
final class Processes {
  private static final double TICKS_PER_SECOND = 100;

  private Processes() {}

  static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  /** After a full collection. */
  static long liveHeap(ProcessHandle jvm) throws IOException {
    String histogram = jcmd(jvm, "GC.class_histogram").strip();
    return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
  }

  /** The paths of the files that these JVMs read during the work. */
  static Set<String> filesRead(List<ProcessHandle> jvms, Timings.Work work) throws Exception {
    for (ProcessHandle jvm : jvms) {
      jcmd(
          jvm,
          "JFR.start",
          "name=reads",
          "+jdk.FileRead#enabled=true",
          "+jdk.FileRead#threshold=0ms");
    }
    work.run();
    Set<String> paths = new HashSet<>();
    for (ProcessHandle jvm : jvms) {
      Path recording = Files.createTempFile("reads", ".jfr");
      jcmd(jvm, "JFR.stop", "name=reads", "filename=" + recording);
      RecordingFile.readAllEvents(recording).stream()
          .filter(event -> event.getEventType().getName().equals("jdk.FileRead"))
          .forEach(event -> paths.add(event.getString("path")));
      Files.delete(recording);
    }
    return paths;
  }

  private static String jcmd(ProcessHandle jvm, String... command) throws IOException {
    List<String> line = new ArrayList<>(List.of(tool("jcmd"), String.valueOf(jvm.pid())));
    line.addAll(List.of(command));
    return Command.run(Map.of(), line).expect(0);
  }

  static long residentBytes(ProcessHandle process) throws IOException {
    return Files.readAllLines(file(process, "status")).stream()
        .filter(line -> line.startsWith("VmRSS:"))
        .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  static double cpuSeconds(ProcessHandle process) {
    return process.info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
  }

  /** With that of its children, also of those that have ended. */
  static double cpuSecondsOfFamily(ProcessHandle parent) throws IOException {
    String stat = Files.readString(file(parent, "stat"));
    // After the name come the fields from the third on. The 14th to 17th are the times.
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    return Arrays.stream(fields, 11, 15).mapToLong(Long::parseLong).sum() / TICKS_PER_SECOND
        + parent
            .children()
            .flatMap(child -> child.info().totalCpuDuration().stream())
            .mapToDouble(time -> time.toMillis() / 1e3)
            .sum();
  }

  private static Path file(ProcessHandle process, String name) {
    return Path.of("/proc", String.valueOf(process.pid()), name);
  }
}

package dev.tarn.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipFile;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The JVM's class data archive for one set of jars. A JVM of its own makes it from a list of class
 * names, so it holds nothing of a driver's memory.
 *
 * @param key stands for the JVM and the jars, and begins the names of its files
 */
record ClassArchive(Path folder, Path sparkJars, Path jobJar, String key) {
  private static final Logger LOG = LoggerFactory.getLogger(ClassArchive.class);
  private static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");
  private static final String PREFIX = "classes-";
  private static final Pattern VERSIONED = Pattern.compile("META-INF/versions/\\d+/(.+)\\.class");

  /** Fewer would save a driver less than half a second. */
  private static final int NEW_CLASSES_WORTH_A_DUMP = 1000;

  private static final long FREE_BYTES_NEEDED = 1L << 30;
  private static final long DUMP_MINUTES = 30;

  static ClassArchive of(Path folder, Path sparkJars, Path jobJar) throws IOException {
    StringBuilder identity = new StringBuilder(Runtime.version().toString());
    // Not sorted: the JVM expands the wildcard in the folder's order, and refuses any other.
    try (Stream<Path> jars = Files.list(sparkJars)) {
      for (Path file : Stream.concat(jars, Stream.of(jobJar, JAVA)).toList()) {
        identity.append(List.of(file, Files.size(file), Files.getLastModifiedTime(file)));
      }
    }
    return new ClassArchive(
        folder,
        sparkJars,
        jobJar,
        PREFIX + UUID.nameUUIDFromBytes(identity.toString().getBytes(UTF_8)));
  }

  String classPath() {
    return sparkJars.resolve("*") + File.pathSeparator + jobJar;
  }

  /** Deletes an archive that is damaged. The JVM does not check one, and could crash. */
  Optional<Path> find() throws IOException {
    for (Path archive : files(key + "-*.jsa")) {
      if (archive.equals(nameFor(archive))) {
        return Optional.of(archive);
      }
      LOG.warn("Deleting the damaged class archive {}", archive);
      Files.deleteIfExists(archive);
    }
    return Optional.empty();
  }

  /**
   * Makes the archive anew if it lacks many of these classes, and deletes all others.
   *
   * @param loaded the lines that a JVM wrote for -XX:DumpLoadedClassList
   */
  void add(List<String> loaded) throws IOException, InterruptedException {
    Path list = folder.resolve(key + ".txt");
    Set<String> classes = new LinkedHashSet<>();
    if (Files.exists(list) && !files(key + "-*.jsa").isEmpty()) {
      classes.addAll(Files.readAllLines(list, ISO_8859_1));
    }
    int archived = classes.size();
    // Newer JVMs number the lines, and list the classes of other loaders by those numbers.
    loaded.stream()
        .filter(line -> !line.contains(" source: "))
        .map(line -> line.replaceFirst(" id: \\d+$", ""))
        .forEach(classes::add);
    if (classes.size() - archived < NEW_CLASSES_WORTH_A_DUMP) {
      return;
    }
    try (FileChannel lock = FileChannel.open(folder.resolve("lock"), CREATE, WRITE)) {
      if (lock.tryLock() != null) {
        replace(classes, list);
      }
    }
  }

  private void replace(Set<String> classes, Path list) throws IOException, InterruptedException {
    // A damaged list must not fail every later dump too.
    Files.deleteIfExists(list);
    deleteAllBut(files(key + "-*.jsa"));
    if (Files.getFileStore(folder).getUsableSpace() < FREE_BYTES_NEEDED) {
      throw new IOException("its disk has less than 1 GB free");
    }
    // The JVM of a killed service may still be writing its own draft.
    String name = PREFIX + UUID.randomUUID();
    Path draftList = folder.resolve(name + ".txt.tmp");
    Path draft = folder.resolve(name + ".jsa.tmp");
    try {
      Files.write(draftList, safeUnderAgents(classes), ISO_8859_1);
      java(draft, "-Xshare:dump", "-XX:SharedClassListFile=" + draftList.getFileName());
      java(draft, "-Xshare:on", "-XX:+VerifySharedSpaces", "-version");
      Path archive = Files.move(draft, nameFor(draft), ATOMIC_MOVE);
      // Those that were left out must not count as new after each driver.
      Files.write(draftList, classes, ISO_8859_1);
      Files.move(draftList, list, ATOMIC_MOVE);
      deleteAllBut(List.of(archive, list));
      LOG.info("Made the class archive {}", archive);
    } finally {
      Files.deleteIfExists(draft);
      Files.deleteIfExists(draftList);
    }
  }

  /**
   * For an agent or Flight Recorder, Java 17 looks up an archived class's file by its plain name,
   * and crashes if there is none. So this leaves out generated classes, and those of multi-release
   * jars.
   */
  List<String> safeUnderAgents(Set<String> lines) throws IOException {
    Set<String> versioned = new HashSet<>();
    try (Stream<Path> jars = Files.list(sparkJars)) {
      for (Path jar : Stream.concat(jars, Stream.of(jobJar)).toList()) {
        try (ZipFile entries = new ZipFile(jar.toFile())) {
          entries.stream()
              .map(entry -> VERSIONED.matcher(entry.getName()))
              .filter(Matcher::matches)
              .forEach(name -> versioned.add(name.group(1)));
        }
      }
    }
    return lines.stream()
        .filter(line -> !line.startsWith("@lambda-form-invoker"))
        .filter(line -> Stream.of(line.split(" ", -1)).noneMatch(versioned::contains))
        .toList();
  }

  private void java(Path archive, String... options) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(List.of("nice", "-n", "19", JAVA.toString(), "-Xmx256m"));
    command.addAll(List.of("-XX:SharedArchiveFile=" + archive.getFileName(), "-cp", classPath()));
    command.addAll(List.of(options));
    Path log = folder.resolve("output.log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    // The locale decides how the JVM reads file names.
    builder.environment().keySet().removeIf(variable -> !variable.matches("LANG|LC_.*"));
    Process process = builder.start();
    try {
      if (!process.waitFor(DUMP_MINUTES, TimeUnit.MINUTES) || process.exitValue() != 0) {
        throw new IOException("the JVM failed. See " + log);
      }
    } finally {
      process.destroyForcibly();
    }
  }

  /** An archive's name holds its checksum. */
  private Path nameFor(Path archive) throws IOException {
    CRC32C checksum = new CRC32C();
    try (InputStream bytes = new CheckedInputStream(Files.newInputStream(archive), checksum)) {
      bytes.transferTo(OutputStream.nullOutputStream());
    }
    return folder.resolve("%s-%08x.jsa".formatted(key, checksum.getValue()));
  }

  private void deleteAllBut(List<Path> kept) throws IOException {
    for (Path file : files(PREFIX + "*.{jsa,txt,tmp}")) {
      if (!kept.contains(file)) {
        Files.deleteIfExists(file);
      }
    }
  }

  private List<Path> files(String glob) throws IOException {
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, glob)) {
      files.forEach(found::add);
    }
    return found;
  }
}

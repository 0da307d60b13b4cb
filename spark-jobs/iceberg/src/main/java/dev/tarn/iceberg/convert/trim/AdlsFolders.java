package dev.tarn.iceberg.convert.trim;

import dev.tarn.iceberg.table.errors.ErrorCode;
import dev.tarn.iceberg.table.errors.MissingFiles;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.iceberg.common.DynConstructors;
import org.apache.iceberg.common.DynMethods;
import org.apache.iceberg.io.FileIO;

/**
 * Deletes empty partition folders through an ADLSFileIO, whose credentials Hadoop may lack. It
 * lists only files, so this calls its client, by reflection since Azure's SDK is optional.
 */
record AdlsFolders(FileIO io, String folder, Predicate<String> isPartition) {
  private static final String OPTIONS = "com.azure.storage.file.datalake.models.ListPathsOptions";

  static boolean suits(FileIO io) {
    return io.getClass().getSimpleName().equals("ADLSFileIO");
  }

  void deleteEmpty() {
    List<String> empty = empty();
    // This is not recursive, so a folder stays in which a writer has just put a file.
    empty.forEach(io::deleteFile);
    if (!empty.isEmpty() && empty().stream().anyMatch(Set.copyOf(empty)::contains)) {
      // The folder's name may be the value that is being erased.
      throw ErrorCode.UNAVAILABLE.because(
          "the storage did not delete the empty folders in %s.".formatted(folder));
    }
  }

  /** Each comes before its parent. */
  private List<String> empty() {
    String[] parts = folder.split("/", 4);
    String container = parts[0] + "//" + parts[2] + "/";
    Set<String> folders = new TreeSet<>(Comparator.reverseOrder());
    Set<String> used = new HashSet<>();
    try {
      for (Object item : list(parts.length > 3 ? parts[3] : "")) {
        String path = container + call(item, "getName");
        if (call(item, "isDirectory").equals(true) && isPartition.test(path)) {
          folders.add(path);
        } else {
          for (int end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) {
            used.add(path.substring(0, end));
          }
        }
      }
    } catch (RuntimeException e) {
      MissingFiles.rethrowOthers(e);
    }
    folders.removeAll(used);
    return List.copyOf(folders);
  }

  private Iterable<?> list(String path) {
    Object options = DynConstructors.builder().impl(OPTIONS).build().newInstance();
    Class<?> type = options.getClass();
    DynMethods.builder("setPath").impl(type, String.class).build(options).invoke(path);
    DynMethods.builder("setRecursive").impl(type, boolean.class).build(options).invoke(true);
    Object client =
        DynMethods.builder("client").impl(io.getClass(), String.class).build(io).invoke(folder);
    return DynMethods.builder("listPaths")
        .impl(client.getClass(), type, Duration.class)
        .build(client)
        .invoke(options, null);
  }

  private static Object call(Object item, String getter) {
    return DynMethods.builder(getter).impl(item.getClass()).build(item).invoke();
  }
}

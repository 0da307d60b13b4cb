package dev.tarn.contract.input;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The folders under which a job may be told to read or write. */
public record AllowedRoots(List<String> roots) {
  /** The root that allows every path. */
  public static final String EVERYWHERE = "*";

  /** For plain spark-submit, where the caller already has all of the job's rights. */
  public static final AllowedRoots ANY = new AllowedRoots(List.of(EVERYWHERE));

  private static final Pattern LOCATION =
      Pattern.compile("(?:([A-Za-z][A-Za-z0-9+.-]*):(?://([^/]*))?)?(/.*)?", Pattern.DOTALL);
  private static final Pattern ESCAPED_SEPARATOR = Pattern.compile("(?i)%2e|%2f|%5c|\\\\");

  public AllowedRoots {
    roots = roots.stream().map(root -> root.equals(EVERYWHERE) ? root : normalize(root)).toList();
  }

  /** Returns the path in its normal form, or refuses it if it lies outside every root. */
  public String check(String path) {
    Limit.PATH.check(path);
    if (roots.contains(EVERYWHERE) && !path.isEmpty()) {
      return path;
    }
    if (!allows(path)) {
      throw new IllegalArgumentException(
          "'" + path + "' is not under the engine's allowed-roots " + roots);
    }
    return normalize(path);
  }

  public boolean allows(String path) {
    if (roots.contains(EVERYWHERE)) {
      return true;
    }
    String folder = comparable(normalize(path));
    return roots.stream().anyMatch(root -> folder.startsWith(comparable(root)));
  }

  /** Resolves dot segments and doubled slashes. A path without a scheme is a local one. */
  public static String normalize(String path) {
    Matcher location = LOCATION.matcher(path);
    if (!location.matches() || (location.group(2) == null && location.group(3) == null)) {
      throw new IllegalArgumentException(
          "must be an absolute path or a URI such as s3a://bucket/folder, but is '" + path + "'");
    }
    if (ESCAPED_SEPARATOR.matcher(path).find()) {
      throw new IllegalArgumentException("must not hold a backslash or an escaped dot or slash");
    }
    Deque<String> segments = new ArrayDeque<>();
    for (String segment : requireNonNullElse(location.group(3), "").split("/", -1)) {
      if (segment.equals("..")) {
        segments.pollLast();
      } else if (!segment.isEmpty() && !segment.equals(".")) {
        segments.add(segment);
      }
    }
    String scheme = requireNonNullElse(location.group(1), "file").toLowerCase(Locale.ROOT);
    String authority = requireNonNullElse(location.group(2), "");
    return scheme
        + ":"
        + (authority.isEmpty() ? "" : "//" + authority)
        + "/"
        + String.join("/", segments);
  }

  /** A normal path in one spelling, which ends with a slash. */
  public static String comparable(String normal) {
    String path =
        normal.startsWith("file:/") && !normal.startsWith("file://")
            ? withoutLinks(normal)
            : normal;
    return path.replaceFirst("^s3[an]:", "s3:") + (path.endsWith("/") ? "" : "/");
  }

  // A symbolic link under a root may lead out of it.
  private static String withoutLinks(String fileUri) {
    Path path = Path.of(fileUri.substring("file:".length()));
    Path known = Path.of("/");
    for (Path name : path) {
      if (!Files.exists(known.resolve(name))) {
        break;
      }
      known = known.resolve(name);
    }
    try {
      return "file:" + known.toRealPath().resolve(known.relativize(path));
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot be resolved: " + e.getMessage(), e);
    }
  }
}

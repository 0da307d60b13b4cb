package dev.tarn.oms.process;

import dev.tarn.oms.rows.Fields;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells the files of a table apart as Delta does: by normalised path and deletion vector. */
final class FileKeys {
  private static final Pattern ESCAPE = Pattern.compile("%\\p{XDigit}{2}");
  private static final Pattern STORAGE = Pattern.compile("[^:/]+:(//[^/]*)?");

  private FileKeys() {}

  /** The key of an add or a remove. */
  static String of(String table, Fields action) {
    String path = normalize(table, action.string("path"));
    Fields vector = action.struct("deletionVector");
    if (vector == null || vector.get("pathOrInlineDv") == null) {
      return path;
    }
    Object offset = vector.get("offset");
    return path
        + " "
        + vector.text("storageType")
        + vector.text("pathOrInlineDv")
        + (offset == null ? "" : "@" + offset);
  }

  private static String normalize(String table, String path) {
    URI uri;
    try {
      uri = new URI(path).normalize();
    } catch (URISyntaxException e) {
      // Some writers do not escape; they spell a file the same way when they remove it.
      return path;
    }
    if (uri.isOpaque() || uri.getRawQuery() != null || uri.getRawFragment() != null) {
      return path;
    }
    String plain =
        ESCAPE
            .matcher(uri.getRawPath())
            .replaceAll(escape -> escape.group().toUpperCase(Locale.ROOT));
    if (uri.getScheme() != null) {
      return uri.getScheme().toLowerCase(Locale.ROOT)
          + ":"
          + (uri.getRawAuthority() == null ? "" : "//" + uri.getRawAuthority())
          + plain;
    }
    Matcher storage = STORAGE.matcher(table);
    return plain.startsWith("/") && storage.lookingAt() ? storage.group() + plain : plain;
  }
}

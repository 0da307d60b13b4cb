package dev.tarn.contract.oms;

import dev.tarn.contract.input.AllowedRoots;
import dev.tarn.contract.input.Globs;
import dev.tarn.contract.input.Limit;
import dev.tarn.contract.input.Names;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the text of a source stands for. */
public sealed interface SourcePattern {
  /** The table in a folder. Glob characters in it are plain characters. */
  record TablePath(String folder) implements SourcePattern {}

  /** Every table at or below a folder. */
  record Tree(String folder) implements SourcePattern {}

  /** The tables of the databases that match. */
  record Databases(String glob) implements SourcePattern {
    public boolean matches(String database) {
      return Globs.matches(glob, database);
    }
  }

  record Table(String database, String table) implements SourcePattern {}

  static SourcePattern parse(String source) {
    String text = Names.trim(source).replaceFirst("(?is)^delta\\.`([^/]*+/.*)`$", "$1");
    if (text.endsWith("/**")) {
      return new Tree(text.substring(0, text.length() - "**".length()));
    }
    if (text.contains("/")) {
      return new TablePath(text);
    }
    String name =
        text.replace("`", "")
            .replaceFirst("(?i)^(spark_catalog|hive_metastore)\\.", "")
            .toLowerCase(Locale.ROOT);
    Matcher parts = Pattern.compile("([\\p{L}\\w*-]+)(?:\\.(\\*|[\\p{L}\\w-]+))?").matcher(name);
    if (parts.matches() && (parts.group(2) == null || parts.group(2).equals("*"))) {
      return new Databases(parts.group(1));
    }
    if (parts.matches() && !parts.group(1).contains("*")) {
      return new Table(parts.group(1), parts.group(2));
    }
    throw new IllegalArgumentException(
        "must be a database, a database.table, a table's path or folder/**, but is '"
            + source
            + "'");
  }

  /**
   * Refuses what is too long, or a path outside the roots. A name's tables are checked once they
   * are found.
   */
  default SourcePattern within(AllowedRoots roots) {
    if (this instanceof TablePath path) {
      return new TablePath(roots.check(path.folder()));
    }
    if (this instanceof Databases databases) {
      Limit.PATTERN.check(databases.glob());
    } else if (this instanceof Table table) {
      Limit.NAME.check(table.database());
      Limit.NAME.check(table.table());
    }
    return this instanceof Tree tree ? new Tree(roots.check(tree.folder())) : this;
  }
}

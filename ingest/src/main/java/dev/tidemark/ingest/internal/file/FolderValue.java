package dev.tidemark.ingest.internal.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column whose value is in the name of a folder, as in {@code city=paris}.
 *
 * @param inside whether the folder is inside one that the user named, rather than on the way to it
 */
public record FolderValue(String column, @Nullable String value, boolean inside) {
  // Hive's and Spark's spelling, and DuckDB's.
  private static final Set<String> NULLS = Set.of("__HIVE_DEFAULT_PARTITION__", "NULL");

  public static Optional<FolderValue> parse(String folder, boolean inside) {
    int equals = folder.indexOf('=');
    if (equals <= 0) {
      return Optional.empty();
    }
    String value = folder.substring(equals + 1);
    return Optional.of(
        new FolderValue(
            unescape(folder.substring(0, equals)),
            NULLS.contains(value) ? null : unescape(value),
            inside));
  }

  // Hive escapes only ASCII, and DuckDB the UTF-8 bytes of other characters too.
  private static String unescape(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }
}

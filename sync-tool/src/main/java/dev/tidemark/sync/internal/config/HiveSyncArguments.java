package dev.tidemark.sync.internal.config;

import static java.util.Map.entry;

import dev.tidemark.engine.error.TidemarkException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A command line with the flags of Hudi's {@code HiveSyncTool} turned into options.
 *
 * @param options for {@link SyncOptions#of} and {@code CatalogSync.to}
 * @param remaining the other arguments in order, among them {@code --database} and {@code --table}
 */
public record HiveSyncArguments(Map<String, String> options, List<String> remaining) {
  private static final Map<String, String> WITH_VALUE =
      Map.ofEntries(
          entry("--base-path", Keys.BASE_PATH),
          entry("--base-file-format", Keys.BASE_FORMAT),
          entry("--partitioned-by", Keys.PARTITION_FIELDS),
          entry("--partition-value-extractor", Keys.EXTRACTOR),
          entry("--spark-version", Keys.SPARK_VERSION),
          entry("--sync-mode", Keys.MODE),
          entry("--metastore-uris", Keys.METASTORE_URIS),
          entry("--jdbc-url", Keys.JDBC_URL),
          entry("--user", Keys.USER),
          entry("--pass", Keys.PASSWORD),
          entry("--sync-strategy", Keys.STRATEGY),
          entry("--table-properties", Keys.TABLE_PROPERTIES),
          entry("--serde-properties", Keys.SERDE_PROPERTIES),
          entry("--batch-sync-num", Keys.BATCH_SIZE),
          entry("--spark-schema-length-threshold", Keys.SPARK_PART_LENGTH),
          entry("--bucket-spec", Keys.BUCKET_SPEC));

  private static final Map<String, String> SWITCHES =
      Map.ofEntries(
          entry("--decode-partition", Keys.DECODE),
          entry("--use-file-listing-from-metadata", Keys.METADATA_LISTING),
          entry("--conditional-sync", Keys.CONDITIONAL),
          entry("--sync-incremental", Keys.INCREMENTAL),
          entry("--sync-no-partition-metadata", Keys.NO_PARTITIONS),
          entry("--use-jdbc", Keys.USE_JDBC),
          entry("--auto-create-database", Keys.CREATE_DATABASE),
          entry("--ignore-exceptions", Keys.IGNORE_EXCEPTIONS),
          entry("--skip-ro-suffix", Keys.SKIP_RO_SUFFIX),
          entry("--support-timestamp", Keys.TIMESTAMPS),
          entry("--managed-table", Keys.MANAGED),
          entry("--omit-metafields", Keys.OMIT_META_COLUMNS),
          entry("--spark-datasource", Keys.SPARK_PROPERTIES),
          entry("--bucket-sync", Keys.BUCKETS),
          entry("--sync-comment", Keys.COMMENTS),
          entry("--use-pre-apache-input-format", Keys.LEGACY_FORMAT));

  public HiveSyncArguments {
    options = Map.copyOf(options);
    remaining = List.copyOf(remaining);
  }

  /** Takes {@code --flag value} and {@code --flag=value}. A switch may be given true or false. */
  public static HiveSyncArguments parse(List<String> arguments) {
    Map<String, String> options = new HashMap<>();
    List<String> remaining = new ArrayList<>();
    Deque<String> left = new ArrayDeque<>(arguments);
    while (!left.isEmpty() && !left.getFirst().equals("--")) {
      String argument = left.removeFirst();
      String[] sides = argument.split("=", 2);
      String key = WITH_VALUE.getOrDefault(sides[0], SWITCHES.get(sides[0]));
      if (key == null) {
        remaining.add(argument);
        continue;
      }
      String value = sides.length == 2 ? sides[1] : takeValue(argument, left);
      // Hudi's parser collects the values of this flag, and of no other.
      options.merge(
          key, value, (old, next) -> key.equals(Keys.PARTITION_FIELDS) ? old + "," + next : next);
    }
    remaining.addAll(left);
    return new HiveSyncArguments(options, remaining);
  }

  private static String takeValue(String flag, Deque<String> left) {
    if (SWITCHES.containsKey(flag)) {
      boolean given = !left.isEmpty() && left.getFirst().matches("(?i)true|false");
      return given ? left.removeFirst() : "true";
    }
    if (left.isEmpty()) {
      throw TidemarkException.badInput(flag + " needs a value.");
    }
    return left.removeFirst();
  }

  static boolean setsKey(String key) {
    return WITH_VALUE.containsValue(key)
        || SWITCHES.containsValue(key)
        || key.equals(Keys.DATABASE)
        || key.equals(Keys.TABLE);
  }

  /** Leaves out the values, which may hold a password. */
  @Override
  public String toString() {
    return "HiveSyncArguments" + options.keySet();
  }
}

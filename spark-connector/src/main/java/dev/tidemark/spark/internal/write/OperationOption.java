package dev.tidemark.spark.internal.write;

import dev.tidemark.engine.model.Operation;
import dev.tidemark.spark.internal.job.Settings;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Hudi's option that names what a write does. */
final class OperationOption {
  static final String KEY = "hoodie.datasource.write.operation";
  static final String DELETE_PARTITION = "delete_partition";
  static final String COMPACT = "compact";
  static final String CLUSTER = "cluster";

  private OperationOption() {}

  /** In lower case. */
  static Optional<String> name(Settings settings) {
    return settings
        .map()
        .choice(
            KEY,
            Stream.concat(rowOperations(), Stream.of(DELETE_PARTITION, COMPACT, CLUSTER))
                .toArray(String[]::new));
  }

  /** For a write that can only store or delete rows. */
  static Optional<Operation> forRows(Settings settings, String key) {
    return settings
        .map()
        .choice(key, rowOperations().toArray(String[]::new))
        .map(name -> Operation.valueOf(name.toUpperCase(Locale.ROOT)));
  }

  private static Stream<String> rowOperations() {
    return Stream.of(Operation.values())
        .map(operation -> operation.name().toLowerCase(Locale.ROOT));
  }
}

package dev.tidemark.sync.internal.spi;

import dev.tidemark.sync.model.Column;
import dev.tidemark.sync.model.Partition;
import java.util.List;

/**
 * A partition as a catalog holds it.
 *
 * @param trustsStatistics whether Hive may answer queries from its statistics alone
 */
public record StoredPartition(
    Partition partition, String inputFormat, List<Column> columns, boolean trustsStatistics) {
  /** The property of a table or partition that marks its statistics as accurate. */
  public static final String ACCURATE_STATISTICS = "COLUMN_STATS_ACCURATE";

  public StoredPartition {
    columns = List.copyOf(columns);
  }
}

package dev.tidemark.ingest.internal.source;

import dev.tidemark.engine.data.RowSource;
import java.util.Optional;

/**
 * One batch of a source. Its deleted keys take effect before its rows.
 *
 * @param dropsEmptied whether the partitions that the batch leaves without rows are then dropped,
 *     in a commit of their own
 * @param deletedKeys rows of the table's key columns, which bypass the transform. Each deletes its
 *     key in all partitions, whatever the stored ordering value.
 * @param rows whose {@link RowSource#schema} is present and covers all parts. Those with {@code
 *     _hoodie_is_deleted} are deletes, and need their partition and ordering columns.
 * @param release frees what the rows are read from
 */
public record Increment(
    boolean dropsEmptied,
    Optional<RowSource> deletedKeys,
    RowSource rows,
    Checkpoint next,
    Lag lag,
    Runnable release)
    implements AutoCloseable {

  public Increment withRows(RowSource others) {
    return new Increment(dropsEmptied, deletedKeys, others, next, lag, release);
  }

  public Increment withDeletedKeys(Optional<RowSource> keys) {
    return new Increment(dropsEmptied, keys, rows, next, lag, release);
  }

  @Override
  public void close() {
    release.run();
  }
}

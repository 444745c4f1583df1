package dev.tidemark.ingest.internal.source;

import dev.tidemark.engine.data.RowSource;
import java.util.List;
import java.util.Optional;

/**
 * One batch of a source. Its changes take effect in the order of the components.
 *
 * @param droppedPartitions paths in the target table, where they need not exist. They are dropped
 *     in a commit of their own that leaves the checkpoint, so a kill may repeat the drop.
 * @param deletedKeys rows of the table's key columns, which bypass the transform. Each deletes its
 *     key in all partitions, whatever the stored ordering value.
 * @param rows whose {@link RowSource#schema} is present and covers all parts. Those with {@code
 *     _hoodie_is_deleted} are deletes, and need their partition and ordering columns.
 * @param release frees what the rows are read from
 */
public record Increment(
    List<String> droppedPartitions,
    Optional<RowSource> deletedKeys,
    RowSource rows,
    Checkpoint next,
    Lag lag,
    Runnable release)
    implements AutoCloseable {

  public Increment withRows(RowSource others) {
    return new Increment(droppedPartitions, deletedKeys, others, next, lag, release);
  }

  @Override
  public void close() {
    release.run();
  }
}

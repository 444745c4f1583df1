package dev.tidemark.ingest.model;

import dev.tidemark.engine.model.Commit;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * One committed batch.
 *
 * @param rejected records that went to the dead-letter folder
 * @param took from looking for new input to the commit
 * @param delay from the arrival of the batch's oldest record to the sync, or else to the commit
 * @param remaining what the size limit left for later batches, counted in {@code unit}s
 */
public record IngestedBatch(
    Commit commit,
    List<String> droppedPartitions,
    long rejected,
    String checkpoint,
    Duration took,
    Optional<Duration> delay,
    long remaining,
    String unit,
    Sync sync) {

  /** How the catalogs stand to the commit. A sync that is late or failed is tried again. */
  public enum Sync {
    NONE,
    DONE,
    PENDING,
    FAILED
  }
}

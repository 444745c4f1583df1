package dev.tidemark.ingest.internal.source;

import dev.tidemark.engine.HudiTable;
import dev.tidemark.engine.data.Schema;
import dev.tidemark.ingest.internal.value.Rejects;
import java.util.Optional;

/**
 * What the next batch is to be.
 *
 * @param since empty for the source's beginning
 * @param maxBytes of input. A batch exceeds it only to hold one file, record or commit.
 * @param columns the types to read text as: the table's or, under a transform, those of the
 *     source's earlier batches. There are none at first.
 * @param table the one that the rows go to, unless this batch is to create it
 * @param upserts whether rows replace those with their key, so that deletes work and a repeat does
 *     no harm
 * @param rejects where bad records go. Without it, the first one fails the batch as bad input.
 */
public record Request(
    Optional<Checkpoint> since,
    long maxBytes,
    Schema columns,
    Optional<HudiTable> table,
    boolean upserts,
    Optional<Rejects> rejects) {

  public Request withRejects(Optional<Rejects> others) {
    return new Request(since, maxBytes, columns, table, upserts, others);
  }
}

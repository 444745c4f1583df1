/** The ingestion loop: batches, checkpoints and the work beside them. */
@NullMarked
package dev.tidemark.ingest.internal.stream;

import org.jspecify.annotations.NullMarked;

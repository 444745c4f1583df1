package dev.tidemark.ingest.internal.stream;

import dev.tidemark.engine.model.Commit;
import dev.tidemark.ingest.internal.source.Lag;
import dev.tidemark.ingest.model.IngestedBatch;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** A batch at the moment of its commit, before any sync. */
record Committed(
    Commit commit,
    List<String> dropped,
    long rejected,
    String position,
    Lag lag,
    Instant began,
    Instant ended) {

  IngestedBatch report(IngestedBatch.Sync sync, Instant visible) {
    return new IngestedBatch(
        commit,
        dropped,
        rejected,
        position,
        Duration.between(began, ended),
        lag.oldest()
            .map(
                oldest ->
                    oldest.isAfter(visible) ? Duration.ZERO : Duration.between(oldest, visible)),
        lag.remaining(),
        lag.unit(),
        sync);
  }
}

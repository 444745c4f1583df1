package dev.tidemark.ingest.internal.stream;

import java.time.Duration;

/** Pauses that double with each failure in a row, from a second to half a minute. */
final class Backoff {
  private static final long MAX_SECONDS = 30;

  private int failures;

  Duration next() {
    return Duration.ofSeconds(Math.min(MAX_SECONDS, 1L << Math.min(failures++, Long.SIZE - 2)));
  }

  int failures() {
    return failures;
  }

  void reset() {
    failures = 0;
  }
}

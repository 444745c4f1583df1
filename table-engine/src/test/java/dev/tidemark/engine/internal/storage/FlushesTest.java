package dev.tidemark.engine.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class FlushesTest {
  @Test
  void closingWaitsForEveryFlushAndNamesTheFileThatFailed() {
    AtomicInteger done = new AtomicInteger();
    Flushes flushes = new Flushes();
    flushes.start(
        Path.of("full"),
        () -> {
          throw new IOException("No space left on device");
        });
    for (int i = 0; i < 40; i++) {
      flushes.start(
          Path.of("slow"),
          () -> {
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
            done.incrementAndGet();
          });
    }

    assertThatThrownBy(flushes::close)
        .hasMessageContainingAll("Cannot write full", "No space left");
    assertThat(done).hasValue(40);
  }
}

package dev.tidemark.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.ingest.internal.file.Downloads;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DownloadsTest {
  @Test
  void localInputIsNotCopiedAndKeepsItsSpelling() {
    List<String> notices = new ArrayList<>();
    try (Downloads downloads = new Downloads(Map.of(), notices::add)) {
      assertThat(downloads.fetch("../a:b.csv")).isEqualTo(Path.of("../a:b.csv"));
      assertThat(downloads.fetch("file:///in/a.csv")).isEqualTo(Path.of("/in/a.csv"));
    }
    assertThat(notices).isEmpty();
  }
}

package dev.tidemark.engine;

import static dev.tidemark.engine.Orders.order;
import static dev.tidemark.engine.Orders.orders;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.engine.model.Operation;
import dev.tidemark.engine.model.TableType;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Flight Recorder sees every flush that the JVM asks of the operating system. */
class FlushOrderTest {
  private static final String FLUSH = "jdk.FileForce";

  @TempDir Path scratch;

  @Test
  void dataAndItsFoldersAreFlushedBeforeTheCommitFile() throws IOException {
    Path folder = scratch.resolve("table");
    Orders.create(folder, Orders.OPTIONS.type(TableType.MERGE_ON_READ))
        .upsert(orders(order(1, "first", 1, "oslo")));

    assertFlushOrder(
        folder,
        table -> table.upsert(orders(order(1, "logged", 2, "oslo"), order(2, "new", 2, "rome"))));
    assertFlushOrder(folder, table -> table.services().compact());
    assertFlushOrder(
        folder,
        table -> table.write(Operation.INSERT_OVERWRITE, orders(order(3, "new", 3, "bern"))));
  }

  private void assertFlushOrder(Path folder, Consumer<HudiTable> operation) throws IOException {
    List<String> before = Tables.dataFiles(folder);
    List<RecordedEvent> flushes = record(folder, operation);
    List<String> written = new ArrayList<>(Tables.dataFiles(folder));
    written.removeAll(before);
    assertThat(written).isNotEmpty();
    // The commit file is flushed under another name, and its folder once it has its own.
    Instant commitStart = flushes.get(flushes.size() - 2).getStartTime();
    List<String> earlier =
        paths(folder, flushes.stream().filter(flush -> !flush.getEndTime().isAfter(commitStart)));
    assertThat(paths(folder, flushes.stream().skip(earlier.size())))
        .containsExactly(".hoodie/DRAFT", ".hoodie");

    for (String file : written) {
      String partition = file.substring(0, file.indexOf('/'));
      // Recovery finds the files by their instant, so that is on disk before them.
      assertThat(earlier).containsSubsequence(".hoodie", file, partition);
      if (before.stream().noneMatch(old -> old.startsWith(partition))) {
        assertThat(earlier).contains("");
      }
    }
  }

  /** The flushes, in the order in which they ended. */
  private List<RecordedEvent> record(Path folder, Consumer<HudiTable> operation)
      throws IOException {
    HudiTable table = HudiTable.open(folder.toString(), Orders.MANUAL);
    Path dump = scratch.resolve("flushes.jfr");
    try (Recording recording = new Recording()) {
      recording.enable(FLUSH).withoutThreshold().withoutStackTrace();

      recording.start();
      operation.accept(table);
      recording.stop();
      recording.dump(dump);
    }
    return RecordingFile.readAllEvents(dump).stream()
        .sorted(Comparator.comparing(RecordedEvent::getEndTime))
        .toList();
  }

  private static List<String> paths(Path folder, Stream<RecordedEvent> flushes) {
    return flushes
        .map(flush -> folder.relativize(Path.of(flush.getString("path"))).toString())
        .map(path -> path.replaceAll("\\.tidemark-.*", "DRAFT"))
        .toList();
  }
}

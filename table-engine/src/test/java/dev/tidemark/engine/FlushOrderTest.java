package dev.tidemark.engine;

import static dev.tidemark.engine.Orders.order;
import static dev.tidemark.engine.Orders.orders;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.engine.model.Operation;
import dev.tidemark.engine.model.TableType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Flight Recorder sees every flush that the JVM asks of the operating system. */
class FlushOrderTest {
  private static final String FLUSH = "jdk.FileForce";
  private static final String PUBLICATION = "tidemark.Publication";

  @TempDir Path scratch;

  /** The start of the call that makes a commit file appear. */
  @Name(PUBLICATION)
  static final class Publication extends Event {}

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
    List<String> events = record(folder, operation);
    List<String> written = new ArrayList<>(Tables.dataFiles(folder));
    written.removeAll(before);
    assertThat(written).isNotEmpty();
    assertThat(events).containsOnlyOnce(PUBLICATION);

    for (String file : written) {
      String partition = file.substring(0, file.indexOf('/'));
      // Recovery finds the files by their instant, so that is on disk before them.
      assertThat(events).containsSubsequence(".hoodie", file, partition, PUBLICATION);
      if (before.stream().noneMatch(old -> old.startsWith(partition))) {
        assertThat(events).containsSubsequence("", PUBLICATION);
      }
    }
    assertThat(events).endsWith(PUBLICATION, ".hoodie/DRAFT", ".hoodie");
  }

  /** The flushed paths and the publication, in the order in which they ended. */
  private List<String> record(Path folder, Consumer<HudiTable> operation) throws IOException {
    HudiTable table =
        WatchedStorage.open(
            folder,
            Orders.MANUAL,
            call -> {
              if (call.method().equals("createIfAbsent")
                  && call.path().endsWith("commit")
                  && !call.done()) {
                new Publication().commit();
              }
            });
    Path dump = scratch.resolve("flushes.jfr");
    try (Recording recording = new Recording()) {
      recording.enable(FLUSH).withoutThreshold().withoutStackTrace();
      recording.enable(Publication.class);
      recording.start();
      operation.accept(table);
      recording.stop();
      recording.dump(dump);
    }
    return RecordingFile.readAllEvents(dump).stream()
        .sorted(Comparator.comparing(RecordedEvent::getEndTime))
        .map(
            event ->
                event.getEventType().getName().equals(FLUSH)
                    ? folder.relativize(Path.of(event.getString("path"))).toString()
                    : PUBLICATION)
        .map(path -> path.replaceAll("\\.tidemark-.*", "DRAFT"))
        .toList();
  }
}

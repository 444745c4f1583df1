package dev.tidemark.engine;

import static dev.tidemark.engine.Orders.order;
import static dev.tidemark.engine.Orders.orders;
import static dev.tidemark.engine.Tables.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.engine.error.TidemarkException;
import dev.tidemark.engine.model.DataFile;
import dev.tidemark.engine.model.TableType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files disappear under a reader. */
class ReaderRacesTest {
  private static final TableOptions QUIET = TableOptions.none().set("tidemark.threads", "1");
  private static final List<Object> OSLO = order(1, "first", 1, "oslo");
  private static final List<Object> ROME = order(2, "first", 1, "rome");

  @TempDir Path folder;

  @Test
  void aSnapshotKeepsItsRowsOrSaysThatTheyWereCleaned() {
    HudiTable other = create(Orders.OPTIONS);
    Snapshot kept = other.snapshot();
    Snapshot lost = other.snapshot();
    other.upsert(orders(order(1, "later", 2, "oslo")));
    assertThat(rows(kept.scan())).containsExactlyInAnyOrder(OSLO, ROME);

    HudiTable.open(folder.toString(), QUIET.set("hoodie.cleaner.fileversions.retained", "1"))
        .services()
        .clean();
    assertThatThrownBy(() -> rows(lost.scan())).hasMessageContaining("cleaned");
    assertThatThrownBy(() -> rows(kept.scan())).hasMessageContaining("cleaned");
  }

  @Test
  void aReaderIsToldOfACleanOrKeepsItsRowsWhicheverCallTheCleanPrecedes() {
    List<String> refusals = new ArrayList<>();
    AtomicInteger callsLeft = new AtomicInteger(-1);
    for (int before = 0; callsLeft.get() < 0; before++) {
      Path place = folder.resolve("t" + before);
      HudiTable writer =
          Orders.create(
              place, Orders.MERGE_ON_READ.set("hoodie.cleaner.fileversions.retained", "1"));
      writer.upsert(orders(Orders.version(1)));
      writer.upsert(orders(Orders.version(2)));
      Snapshot snapshot =
          WatchedStorage.open(
                  place,
                  QUIET,
                  call -> {
                    if (!call.done() && callsLeft.getAndDecrement() == 0) {
                      writer.services().compact();
                      writer.services().clean();
                    }
                  })
              .snapshot();
      callsLeft.set(before);
      try {
        assertThat(rows(snapshot.scan())).containsExactly(Orders.version(2));
      } catch (TidemarkException e) {
        refusals.add(e.getMessage());
      }
    }

    assertThat(refusals).isNotEmpty().allMatch(message -> message.contains("cleaned"));
  }

  @Test
  void aReaderPassesOverALogThatIsRolledBackUnderIt() throws IOException {
    HudiTable other = create(Orders.OPTIONS.type(TableType.MERGE_ON_READ));
    Tables.undoCommitPoint(folder, other.upsert(orders(order(1, "lost", 2, "oslo"))));
    Snapshot listed = other.snapshot();
    assertThat(listed.files()).anyMatch(DataFile::isLog);
    other.upsert(orders(ROME));

    assertThat(rows(listed.scan())).containsExactlyInAnyOrder(OSLO, ROME);
  }

  private HudiTable create(TableOptions options) {
    HudiTable table = Orders.create(folder, options);
    table.upsert(orders(OSLO, ROME));
    return table;
  }
}

package dev.tidemark.ingest;

import static dev.tidemark.engine.data.DataType.Primitive.INT;
import static dev.tidemark.engine.data.DataType.Primitive.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.engine.HudiTable;
import dev.tidemark.engine.Rows;
import dev.tidemark.engine.TableOptions;
import dev.tidemark.engine.data.Field;
import dev.tidemark.engine.data.Schema;
import dev.tidemark.engine.model.Operation;
import dev.tidemark.engine.model.TableType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TableIngestionTest extends IngestionTestBase {
  private static final Schema TRIPS =
      Schema.of(
          Field.required("id", INT), Field.required("city", STRING), Field.optional("fare", INT));
  private static final TableOptions BY_CITY = KEYED.partitionBy("city");

  @ParameterizedTest
  @EnumSource(TableType.class)
  void updatesDeletesMovesAndDroppedPartitionsTravel(TableType type) {
    HudiTable upstream = upstream(BY_CITY.type(type).set("hoodie.index.type", "GLOBAL_BLOOM"));
    pull(ingestion(BY_CITY));

    upstream.upsert(trips().add(1, "lyon", 11).add(5, "paris", 50));
    upstream.write(Operation.DELETE, trips().add(2, "paris", null));
    String last = upstream.dropPartitions(List.of("city=rome")).instant();
    pull(ingestion(BY_CITY));
    pull(ingestion(BY_CITY));

    assertThat(rows("id", "city", "fare")).containsExactly("1 lyon 11", "4 oslo 40", "5 paris 50");
    assertThat(table().snapshot().partitions())
        .containsExactly("city=lyon", "city=oslo", "city=paris");
    assertThat(batches).hasSize(2);
    assertThat(ingestion(BY_CITY).checkpoint()).contains(last);
  }

  @Test
  void aDroppedPartitionKeepsTheRowsOfOtherWriters() {
    HudiTable upstream = upstream(BY_CITY);
    pull(ingestion(BY_CITY));
    table().upsert(trips().add(9, "rome", 90));

    upstream.dropPartitions(List.of("city=rome"));
    pull(ingestion(BY_CITY));

    assertThat(rows("id", "city")).containsExactly("1 paris", "2 paris", "4 oslo", "9 rome");
  }

  @Test
  void theSizeLimitTakesWholeCommits() {
    HudiTable upstream = upstream(BY_CITY);
    pull(ingestion(KEYED));
    upstream.write(Operation.DELETE, trips().add(1, "paris", null));
    upstream.upsert(trips().add(5, "rome", 50));

    pull(ingestion(KEYED).maxBatchBytes(1));
    assertThat(rows("id")).containsExactly("2", "3", "4");
    pull(ingestion(KEYED).maxBatchBytes(1));
    assertThat(rows("id")).containsExactly("2", "3", "4", "5");
  }

  @Test
  void commitsBehindAnUnfinishedWriteWaitForIt() throws IOException {
    HudiTable upstream = upstream(BY_CITY);
    String first = upstream.snapshot().instant().orElseThrow();
    upstream.upsert(trips().add(5, "rome", 50));
    Path unfinished =
        Path.of(source(), ".hoodie", (Long.parseLong(first) + 1) + ".commit.requested");
    Files.createFile(unfinished);

    pull(ingestion(KEYED));
    pull(ingestion(KEYED));
    assertThat(rows("id")).hasSize(4);
    assertThat(messages).anyMatch(message -> message.contains("wait until that write ends"));

    Files.delete(unfinished);
    pull(ingestion(KEYED));
    assertThat(rows("id")).hasSize(5);
  }

  @Test
  void deletesThatCanNoLongerBeFoundStopTheRun() {
    HudiTable upstream = upstream(BY_CITY.set("hoodie.cleaner.fileversions.retained", "1"));
    pull(ingestion(KEYED));
    upstream.write(Operation.DELETE, trips().add(1, "paris", null));

    assertThatThrownBy(() -> pull(ingestion(KEYED)))
        .hasMessageContainingAll("have been cleaned", "--reset-checkpoint");
    assertThat(batches).hasSize(1);
  }

  @Test
  void aRestoreThatUndoesWhatWasTakenStopsTheRun() {
    HudiTable upstream = upstream(BY_CITY);
    String first = upstream.snapshot().instant().orElseThrow();
    upstream.services().savepoint(first);
    upstream.upsert(trips().add(5, "rome", 50));
    pull(ingestion(KEYED));
    upstream.services().restore(first);

    assertThatThrownBy(() -> pull(ingestion(KEYED))).hasMessageContaining("has undone commits");
  }

  @Test
  void deletesStopARunThatOnlyInserts() {
    HudiTable upstream = upstream(BY_CITY);
    pull(inserting());
    upstream.dropPartitions(List.of("city=rome"));

    assertThatThrownBy(() -> pull(inserting())).hasMessageContaining("--op upsert");
  }

  @Test
  void aRowThatTheTransformSpoilsIsQuoted() {
    upstream(KEYED);
    Ingestion spoiling = ingestion(KEYED).transform("SELECT nullif(id, 3) AS id, city FROM source");

    assertThatThrownBy(() -> pull(spoiling)).hasMessageContaining("{id=null, city=rome}");
  }

  @Test
  void aTableThatIsNamedAsAFolderIsRefusedWithTheRightSpelling() {
    upstream(KEYED);
    assertThatThrownBy(() -> ingestion(KEYED).runOnce(source()))
        .hasMessageContaining("hudi:" + source());
  }

  @Test
  void aTableCannotFollowItself() {
    upstream(KEYED);
    assertThatThrownBy(() -> pull(Ingestion.into(source(), KEYED))).hasMessageContaining("itself");
  }

  private HudiTable upstream(TableOptions options) {
    HudiTable table = HudiTable.create(source(), TRIPS, options);
    table.upsert(
        trips().add(1, "paris", 10).add(2, "paris", 20).add(3, "rome", 30).add(4, "oslo", 40));
    return table;
  }

  private static Rows trips() {
    return Rows.of(TRIPS);
  }

  private void pull(Ingestion ingestion) {
    ingestion.runOnce("hudi:" + source());
  }
}

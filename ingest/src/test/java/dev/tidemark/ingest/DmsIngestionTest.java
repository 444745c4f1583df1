package dev.tidemark.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.engine.TableOptions;
import dev.tidemark.engine.model.MergeRule;
import dev.tidemark.engine.model.TableType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DmsIngestionTest extends IngestionTestBase {
  private static final String HEADER = "Op,id,city,fare,ts\n";

  @BeforeEach
  void load() {
    arrive("LOAD00000001.csv", "id,city,fare,ts\n1,paris,10,1\n2,rome,20,1\n");
    arrive("LOAD0000000A.csv", "id,city,fare,ts\n3,rome,30,1\n");
  }

  @ParameterizedTest
  @EnumSource(TableType.class)
  void anUpdateThatIsOutOfOrderLosesAndADeleteApplies(TableType type) {
    TableOptions options = KEYED.ordering("ts").partitionBy("city").type(type);
    run(ingestion(options));
    assertThat(rows("id", "fare", "Op")).containsExactly("1 10 I", "2 20 I", "3 30 I");

    arrive("20260309-070000000.csv", HEADER + "U,1,paris,15,5\nU,1,paris,12,3\nI,4,oslo,40,4\n");
    run(ingestion(options));
    arrive("20260309-080000000.csv", HEADER + "U,1,paris,13,4\nD,2,rome,20,6\n");
    run(ingestion(options));

    assertThat(rows("id", "fare", "Op")).containsExactly("1 15 U", "3 30 I", "4 40 I");
    assertThat(table().schema().names()).doesNotContain("_hoodie_is_deleted");
  }

  @Test
  void filesApplyInTheOrderOfTheirNamesWhateverTheirAgeOrFolder() {
    Instant old = Instant.now().minusSeconds(1000);
    arrive("2026/03/10/20260310-070000000.csv", HEADER + "U,1,paris,12,1\n", old);
    arrive("20260309-070000000.csv", HEADER + "U,1,paris,11,1\nD,2,,,\n", old.plusSeconds(5));

    run(ingestion(KEYED));

    assertThat(rows("id", "fare")).containsExactly("1 12", "3 30");
  }

  @ParameterizedTest
  @EnumSource(MergeRule.class)
  void aLateFileNeitherUndoesAnUpdateNorBringsBackADeletedRow(MergeRule rule) {
    TableOptions options = KEYED.ordering("ts").mergeRule(rule);
    arrive("20260309-080000000.csv", HEADER + "U,1,paris,18,8\nD,2,rome,27,8\n");
    run(ingestion(options));

    arrive("20260309-070000000.csv", HEADER + "U,1,paris,17,7\nU,2,rome,27,7\nU,3,rome,37,7\n");
    run(ingestion(options).maxBatchBytes(1));
    run(ingestion(options).maxBatchBytes(1));
    run(ingestion(options));

    assertThat(rows("id", "fare")).containsExactly("1 18", "3 37");
    assertThat(batches).hasSize(3);
  }

  @Test
  void aDeleteWithOnlyItsKeyFindsItsRowAndKeepsItsPlace() {
    TableOptions options = KEYED.ordering("ts").partitionBy("city");
    run(ingestion(options));
    arrive(
        "20260309-070000000.csv",
        HEADER + "U,1,paris,11,2\nD,1,,,\nD,2,,,\nI,2,oslo,22,3\nI,5,oslo,50,3\nD,5,,,\n");

    run(ingestion(options));

    assertThat(rows("id", "city", "fare")).containsExactly("2 oslo 22", "3 rome 30");
  }

  @Test
  void deletesSurviveATransformThatDropsOpAndDerivesThePartition() {
    TableOptions options = TableOptions.none().key("trip").partitionBy("town");
    String sql = "SELECT id AS trip, upper(city) AS town FROM <SRC> WHERE fare > 15";
    run(ingestion(options).transform(sql));
    arrive("20260309-070000000.csv", HEADER + "D,2,,,\n");

    run(ingestion(options).transform(sql));

    assertThat(rows("trip", "town")).containsExactly("3 ROME");
  }

  @Test
  void aChangeWithoutAKnownOpStopsTheRunOrIsSetAsideOnce() throws IOException {
    TableOptions options = KEYED.partitionBy("city");
    arrive("20260309-070000000.csv", HEADER + "X,1,paris,11,2\nD,2,,,\n");
    assertThatThrownBy(() -> run(ingestion(options)))
        .hasMessageContainingAll("20260309-070000000.csv", "line 2", "not I, U or D");

    run(ingestion(options).deadLetters(path("dead")));

    assertThat(rows("id", "fare")).containsExactly("1 10", "3 30");
    try (var letters = Files.list(Path.of(path("dead")))) {
      assertThat(Files.readAllLines(letters.findFirst().orElseThrow())).hasSize(1);
    }
  }

  @Test
  void aChangeFileWithoutAHeaderNamesTheSettingThatAddsOne() {
    run(ingestion(KEYED));
    arrive("20260309-070000000.csv", "D,1,paris,11,2\n");

    assertThatThrownBy(() -> run(ingestion(KEYED))).hasMessageContaining("AddColumnName");
  }

  @Test
  void aLoadMayBeInsertedButChangesMayNot() {
    run(inserting());
    arrive("20260309-070000000.csv", HEADER + "D,2,,,\n");

    assertThatThrownBy(() -> run(inserting())).hasMessageContaining("--op upsert");
    assertThat(rows("id")).hasSize(3);
  }

  private void run(Ingestion ingestion) {
    ingestion.runOnce("dms:" + source());
  }
}

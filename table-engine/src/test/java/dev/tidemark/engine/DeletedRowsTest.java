package dev.tidemark.engine;

import static dev.tidemark.engine.data.DataType.Primitive.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.engine.data.ColumnBatch;
import dev.tidemark.engine.data.Field;
import dev.tidemark.engine.data.RowSource;
import dev.tidemark.engine.data.Schema;
import dev.tidemark.engine.model.Operation;
import dev.tidemark.engine.model.TableType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DeletedRowsTest {
  private static final Schema SCHEMA =
      Schema.of(Field.required("id", INT), Field.required("part", INT), Field.optional("v", INT));
  private static final TableOptions KEYED = TableOptions.none().key("id").partitionBy("part");

  @TempDir Path folder;

  /** Each write makes new file groups, and a round holds only a few keys. */
  @ParameterizedTest
  @EnumSource(TableType.class)
  void theyAreTheRowsOfAnyEarlierTimeWhoseKeysAreGone(TableType type) {
    HudiTable table =
        create(
            KEYED
                .type(type)
                .set("hoodie.clean.automatic", "false")
                .set("hoodie.parquet.small.file.limit", "0"));
    HudiTable frugal =
        HudiTable.open(table.location(), KEYED.set("hoodie.memory.merge.max.size", "2000"));
    Random random = new Random(7);
    List<Runnable> steps =
        List.of(
            () -> table.upsert(rows(random)),
            () -> table.upsert(rows(random)),
            () -> table.write(Operation.DELETE, rows(random)),
            () -> table.upsert(rows(random)),
            () -> {
              if (type == TableType.MERGE_ON_READ) {
                table.services().compact();
              }
            },
            () -> table.services().cluster(),
            () -> table.write(Operation.DELETE, rows(random)),
            () -> table.dropPartitions(List.of("part=1")),
            () -> table.write(Operation.INSERT_OVERWRITE, rows(random)));
    Map<String, List<List<Object>>> history = new LinkedHashMap<>();
    int found = 0;
    for (Runnable step : steps) {
      step.run();
      List<List<Object>> now = values(table.snapshot().scan().asInput());
      Set<Object> keys = now.stream().map(row -> row.get(0)).collect(Collectors.toSet());
      history.put(table.snapshot().instant().orElseThrow(), now);
      for (var earlier : history.entrySet()) {
        List<List<Object>> deleted = deletedSince(frugal, earlier.getKey());
        assertThat(deleted)
            .containsExactlyInAnyOrderElementsOf(
                earlier.getValue().stream().filter(row -> !keys.contains(row.get(0))).toList());
        found += deleted.size();
      }
    }
    assertThat(found).isGreaterThan(50);
    assertThat(deletedSince(table, "000")).isEmpty();
    assertThat(deletedSince(table, "2001-01-01")).isEmpty();
  }

  @Test
  void aCleanedStartMattersOnlyOnceACommitHasDeleted() {
    HudiTable table = create(KEYED.set("hoodie.cleaner.fileversions.retained", "1"));
    String start = table.upsert(Rows.of(SCHEMA).add(1, 0, 1).add(2, 0, 1)).instant();
    table.upsert(Rows.of(SCHEMA).add(1, 0, 2));
    assertThat(deletedSince(table, start)).isEmpty();

    table.write(Operation.DELETE, Rows.of(SCHEMA).add(2, 0, null));
    assertThatThrownBy(() -> deletedSince(table, start))
        .hasMessageContainingAll("Cannot tell which rows", "cleaned");
  }

  @Test
  void anArchivedStartIsRefused() {
    HudiTable table =
        create(
            KEYED
                .set("hoodie.cleaner.commits.retained", "1")
                .set("hoodie.keep.min.commits", "2")
                .set("hoodie.keep.max.commits", "3"));
    String start = table.upsert(Rows.of(SCHEMA).add(1, 0, 0)).instant();
    IntStream.range(1, 7).forEach(v -> table.upsert(Rows.of(SCHEMA).add(1, 0, v)));

    assertThatThrownBy(() -> deletedSince(table, start)).hasMessageContaining("archived");
  }

  private HudiTable create(TableOptions options) {
    return HudiTable.create(folder.resolve("t").toString(), SCHEMA, options);
  }

  private static Rows rows(Random random) {
    Rows rows = Rows.of(SCHEMA);
    random.ints(0, 30).distinct().limit(12).forEach(id -> rows.add(id, id % 2, random.nextInt()));
    return rows;
  }

  private static List<List<Object>> deletedSince(HudiTable table, String time) {
    return values(table.changes(time, Optional.empty()).deletedRows());
  }

  private static List<List<Object>> values(RowSource rows) {
    List<List<Object>> values = new ArrayList<>();
    for (RowSource.Part part : rows.parts()) {
      try (RowSource.Reader reader = part.open()) {
        for (ColumnBatch batch = reader.next(); batch != null; batch = reader.next()) {
          for (int row = 0; row < batch.size(); row++) {
            values.add(batch.row(row).values());
          }
        }
      }
    }
    return values;
  }
}

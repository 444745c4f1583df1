package dev.tidemark.ingest.internal.stream;

import dev.tidemark.engine.HudiTable;
import dev.tidemark.engine.Rows;
import dev.tidemark.engine.Scan;
import dev.tidemark.engine.Snapshot;
import dev.tidemark.engine.data.BatchReader;
import dev.tidemark.engine.data.ColumnBatch;
import dev.tidemark.engine.data.DataType.Primitive;
import dev.tidemark.engine.data.Field;
import dev.tidemark.engine.data.RowSource;
import dev.tidemark.engine.data.Schema;
import dev.tidemark.engine.internal.schema.ColumnPath;
import dev.tidemark.engine.internal.vector.Batch;
import dev.tidemark.engine.internal.vector.Vector;
import dev.tidemark.engine.model.TableInfo;
import dev.tidemark.ingest.internal.source.KeyColumns;
import dev.tidemark.ingest.internal.source.KnownRows;
import dev.tidemark.ingest.internal.value.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns bare keys into deletes that can share a commit with upserts. Such a delete must name its
 * partition and rank no lower than the stored row, so it is a marked copy of that row's own values.
 */
final class DeletedKeys {
  // Well within what a condition may be.
  private static final int MAX_CONDITION_LENGTH = 500_000;

  private final HudiTable table;
  private final KeyColumns key;
  private final Set<List<String>> keys = new HashSet<>();

  private DeletedKeys(HudiTable table) {
    this.table = table;
    key = KeyColumns.of(table);
  }

  static List<RowSource.Part> asMarkedRows(RowSource keys, HudiTable table) {
    DeletedKeys deleted = new DeletedKeys(table);
    new KnownRows(deleted.key.roots(), keys.parts())
        .forEachBatch((reader, batch) -> deleted.keys.addAll(deleted.keysOf((Batch) batch)));
    return deleted.keys.isEmpty() ? List.of() : deleted.storedRows().parts();
  }

  private Rows storedRows() {
    TableInfo info = table.info();
    Snapshot snapshot = table.snapshot();
    List<String> columns =
        Stream.of(info.keyFields(), info.partitionFields(), info.orderingField().stream().toList())
            .flatMap(List::stream)
            .map(name -> ColumnPath.resolve(snapshot.schema(), name, "key").root())
            .distinct()
            .toList();
    Scan all = snapshot.scan().columns(columns);
    List<Field> fields = new ArrayList<>(all.schema().fields());
    fields.add(Field.optional(Names.DELETE_MARKER, Primitive.BOOLEAN));
    Rows marked = Rows.of(Schema.of(fields));
    try (BatchReader reader = condition().map(all::where).orElse(all).open()) {
      for (ColumnBatch batch = reader.next(); batch != null; batch = reader.next()) {
        List<List<String>> stored = keysOf((Batch) batch);
        for (int row = 0; row < batch.size(); row++) {
          if (keys.contains(stored.get(row))) {
            List<@Nullable Object> values = new ArrayList<>(batch.row(row).values());
            values.add(true);
            marked.add(values.toArray());
          }
        }
      }
    }
    return marked;
  }

  /** Lets the scan pass over most row groups, by the first key column. */
  private Optional<String> condition() {
    ColumnPath first = key.paths().get(0);
    boolean isText = first.type() == Primitive.STRING;
    List<String> values = keys.stream().map(each -> each.get(0)).distinct().toList();
    if (values.contains("")
        || !(isText || values.stream().allMatch(value -> value.matches("-?\\d+")))) {
      return Optional.empty();
    }
    String column = first.segments().stream().collect(Collectors.joining("\".\"", "\"", "\""));
    return Optional.of(
            values.stream()
                .map(value -> isText ? "'" + value.replace("'", "''") + "'" : value)
                .collect(Collectors.joining(",", column + " IN (", ")")))
        .filter(condition -> condition.length() <= MAX_CONDITION_LENGTH);
  }

  private List<List<String>> keysOf(Batch batch) {
    List<Vector> columns = key.paths().stream().map(path -> path.in(batch)).toList();
    return IntStream.range(0, batch.size())
        .mapToObj(
            row -> columns.stream().map(column -> Objects.toString(column.get(row), "")).toList())
        .toList();
  }
}

package dev.tidemark.spark.internal.write;

import dev.tidemark.engine.data.DataType.Primitive;
import dev.tidemark.engine.data.Field;
import dev.tidemark.engine.data.Schema;
import dev.tidemark.engine.error.TidemarkException;
import dev.tidemark.engine.internal.keys.BadValueException;
import dev.tidemark.engine.internal.keys.PartitionPaths;
import dev.tidemark.engine.internal.schema.ColumnPath;
import dev.tidemark.engine.internal.schema.MetaColumns;
import dev.tidemark.engine.internal.stage.RowRules;
import dev.tidemark.engine.internal.vector.Batch;
import dev.tidemark.engine.internal.vector.BytesVector;
import dev.tidemark.engine.internal.vector.LongVector;
import dev.tidemark.engine.internal.vector.ValueOrder;
import dev.tidemark.engine.internal.vector.Vector;
import dev.tidemark.engine.model.MergeRule;
import dev.tidemark.engine.model.Operation;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.connector.write.RowLevelOperation.Command;

/** Turns what a statement does to rows into the input of an upsert, or of a delete. */
record RowChanges(Command command, RowRules rules) implements Serializable {
  /** The columns of that input. */
  Schema schema() {
    if (command == Command.DELETE) {
      return rules.essentialSchema();
    }
    List<Field> fields = new ArrayList<>(rules.schema().fields());
    if (rules.schema().indexOf(MetaColumns.IS_DELETED) < 0) {
      fields.add(Field.optional(MetaColumns.IS_DELETED, Primitive.BOOLEAN));
    }
    return Schema.of(fields);
  }

  /** Takes the essential columns of stored rows. Their own ordering value makes each delete win. */
  Batch deleted(Batch rows) {
    return withColumns(rows, true);
  }

  Batch inserted(Batch rows) {
    return withColumns(rows, false);
  }

  /** Refuses the changes that an upsert would not carry out as they read. */
  Batch updated(Batch before, Batch after) {
    try {
      refuseMoves(before, after);
    } catch (BadValueException e) {
      throw TidemarkException.badInput(
          "%s, column '%s': %s.".formatted(command, e.column(), e.getMessage()));
    }
    ColumnPath ordering = rules.ordering();
    if (command == Command.UPDATE
        && ordering != null
        && rules.merge().rule() == MergeRule.EVENT_TIME) {
      Vector old = ordering.in(before);
      Vector next = ordering.in(after);
      refuse(
          before,
          row ->
              !old.isNull(row) && !next.isNull(row) && ValueOrder.compare(next, row, old, row) < 0,
          "lower '%s', since the stored row would outrank the new one. Delete the row and insert it"
              .formatted(ordering.name()));
    }
    return inserted(after);
  }

  private void refuseMoves(Batch before, Batch after) {
    BytesVector oldKeys = rules.keys().of(before);
    BytesVector newKeys = rules.keys().of(after);
    refuse(
        before,
        row -> !oldKeys.matches(row, newKeys, row),
        "change a row's key. Delete the row and insert it");
    if (!rules.looksEverywhere(Operation.UPSERT)) {
      PartitionPaths.Assignment from = rules.partitions().assign(before);
      PartitionPaths.Assignment to = rules.partitions().assign(after);
      refuse(
          before,
          row -> !from.paths().get(from.ids()[row]).equals(to.paths().get(to.ids()[row])),
          "move a row to another partition, which may hold the same key. Delete the row and insert it, or set hoodie.index.type=GLOBAL_BLOOM");
    }
  }

  private void refuse(Batch before, IntPredicate isWrong, String what) {
    IntStream.range(0, before.size())
        .filter(isWrong)
        .findFirst()
        .ifPresent(
            row -> {
              throw TidemarkException.badInput(
                  "%s cannot %s. The row is %s.".formatted(command, what, before.row(row)));
            });
  }

  private Batch withColumns(Batch rows, boolean areDeleted) {
    Schema wanted = schema();
    List<Vector> columns = new ArrayList<>();
    for (Field field : wanted.fields()) {
      int position = rows.schema().indexOf(field.name());
      if (areDeleted && field.name().equalsIgnoreCase(MetaColumns.IS_DELETED)) {
        LongVector marks = new LongVector(Primitive.BOOLEAN, rows.size());
        Arrays.fill(marks.extend(rows.size()), 1);
        columns.add(marks);
      } else {
        columns.add(
            position < 0 ? Vector.ofNulls(field.type(), rows.size()) : rows.column(position));
      }
    }
    return new Batch(wanted, columns, rows.size());
  }
}

package dev.tidemark.ingest.internal.change;

import dev.tidemark.engine.data.DataType.Primitive;
import dev.tidemark.engine.data.Field;
import dev.tidemark.engine.internal.schema.MetaColumns;
import dev.tidemark.engine.internal.vector.Batch;
import dev.tidemark.engine.internal.vector.LongVector;
import java.util.function.IntPredicate;

/** The column that makes a row a delete. */
final class DeleteMarks {
  static final Field FIELD = Field.optional(MetaColumns.IS_DELETED, Primitive.BOOLEAN);

  private DeleteMarks() {}

  static Batch mark(Batch batch, IntPredicate isDelete) {
    LongVector marks = new LongVector(FIELD.type(), batch.size());
    for (int row = 0; row < batch.size(); row++) {
      marks.appendLong(isDelete.test(row) ? 1 : 0);
    }
    return EditedPart.withColumn(batch, FIELD, marks);
  }

  static IntPredicate of(Batch batch) {
    int column = batch.schema().indexOf(FIELD.name());
    return row -> column >= 0 && Boolean.TRUE.equals(batch.value(row, column));
  }
}

package dev.tidemark.spark.internal.read;

import dev.tidemark.engine.data.DataType;
import dev.tidemark.engine.data.DataType.StructType;
import dev.tidemark.engine.data.Field;
import dev.tidemark.engine.data.Schema;
import dev.tidemark.engine.error.TidemarkException;
import dev.tidemark.engine.internal.schema.MetaColumns;
import dev.tidemark.engine.internal.table.TableState;
import dev.tidemark.engine.internal.vector.Batch;
import dev.tidemark.engine.internal.vector.Casts;
import dev.tidemark.engine.internal.vector.StructVector;
import dev.tidemark.engine.internal.vector.Vector;
import dev.tidemark.spark.internal.data.ColumnView;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * The columns that Spark gets from a scan.
 *
 * @param columns the table's own, Hudi's meta columns, and {@link #ROW_ID}
 */
public record Projection(Schema columns) implements Serializable {
  /**
   * A struct of the columns that find and rank a row, which is all that Spark tells of a row that
   * it deletes.
   */
  public static final String ROW_ID = "_tidemark_row";

  public static Field rowId(Schema essentialColumns) {
    return Field.required(ROW_ID, new StructType(essentialColumns));
  }

  /** The columns to read from a table, which must be as Spark's plan knows them. */
  Schema source(TableState table) {
    Schema available = MetaColumns.prependTo(table.schema());
    Map<String, Field> needed = new LinkedHashMap<>();
    for (Field column : columns.fields()) {
      for (Field field :
          isRowId(column) ? ((StructType) column.type()).schema().fields() : List.of(column)) {
        // One that is missing was added after the time that is read, and is null there.
        DataType stored = available.find(field.name()).map(Field::type).orElse(field.type());
        if (!Casts.fits(stored, field.type())) {
          throw TidemarkException.badInput(
              "Column '%s' of %s has changed from %s to %s since the query was planned. Start the query again."
                  .formatted(field.name(), table.location(), field.type(), stored));
        }
        needed.put(field.name(), field);
      }
    }
    return Schema.of(List.copyOf(needed.values()));
  }

  /** Takes a batch of the {@link #source} columns. */
  ColumnarBatch show(Batch batch) {
    ColumnVector[] vectors =
        columns.fields().stream()
            .map(
                column ->
                    new ColumnView(
                        isRowId(column)
                            ? struct((StructType) column.type(), batch)
                            : find(column, batch)))
            .toArray(ColumnVector[]::new);
    return new ColumnarBatch(vectors, batch.size());
  }

  private static Vector struct(StructType type, Batch batch) {
    StructVector shape = (StructVector) Vector.of(type, 0);
    IntStream.range(0, batch.size()).forEach(row -> shape.endRow());
    return new StructVector(
        type, shape, type.schema().fields().stream().map(member -> find(member, batch)).toList());
  }

  private static Vector find(Field column, Batch batch) {
    return batch.column(batch.schema().indexOf(column.name()));
  }

  private static boolean isRowId(Field column) {
    return column.name().equals(ROW_ID);
  }
}

package dev.tidemark.spark.internal.data;

import dev.tidemark.engine.data.Schema;
import java.io.Serializable;
import org.apache.spark.sql.types.StructType;

/** The same columns as Spark and as the engine describe them. */
public record RowShape(StructType spark, Schema engine) implements Serializable {
  /** Of rows for a table with the {@code stored} columns. */
  public static RowShape ofInput(StructType columns, Schema stored) {
    return new RowShape(columns, SparkTypes.ofInput(columns, stored));
  }

  public static RowShape of(Schema columns) {
    return new RowShape(SparkTypes.toSpark(columns), columns);
  }
}

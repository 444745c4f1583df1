package dev.tidemark.ingest.internal.sql;

import dev.tidemark.engine.data.DataType;
import dev.tidemark.engine.data.DataType.DecimalType;
import dev.tidemark.engine.data.DataType.ListType;
import dev.tidemark.engine.data.DataType.MapType;
import dev.tidemark.engine.data.DataType.Primitive;
import dev.tidemark.engine.data.DataType.StructType;
import dev.tidemark.engine.data.Field;
import dev.tidemark.engine.data.Schema;
import java.util.Set;

/** Gives a transform's columns their known types, where SQL's differ only by accident. */
final class Fitting {
  private static final Set<DataType> REALS = Set.of(Primitive.FLOAT, Primitive.DOUBLE);
  private static final Set<DataType> INTEGERS = Set.of(Primitive.INT, Primitive.LONG);

  private Fitting() {}

  /**
   * SQL has no timestamps in milliseconds, makes a decimal of {@code 0.5}, and 38 digits of a sum.
   * Any other difference is left for the write to accept or refuse.
   */
  static DataType toTable(DataType result, DataType stored) {
    return fit(result, stored, true);
  }

  /** Undoes only what the way into SQL did to a column of the source. */
  static DataType toSource(DataType result, DataType source) {
    return fit(result, source, false);
  }

  private static DataType fit(DataType result, DataType known, boolean numbers) {
    if (result instanceof ListType list && known instanceof ListType other) {
      return new ListType(fit(list.element(), other.element(), numbers), true);
    }
    if (result instanceof MapType map && known instanceof MapType other) {
      return new MapType(fit(map.value(), other.value(), numbers), true);
    }
    if (result instanceof StructType struct && known instanceof StructType other) {
      return new StructType(
          Schema.of(
              struct.schema().fields().stream()
                  .map(member -> fit(member, other.schema(), numbers))
                  .toList()));
    }
    boolean fits =
        result instanceof DecimalType decimal
            ? numbers
                && (REALS.contains(known) || (decimal.scale() == 0 && INTEGERS.contains(known)))
            : TypeNames.of(result).equals(TypeNames.of(known));
    return fits ? known : result;
  }

  private static Field fit(Field member, Schema known, boolean numbers) {
    return known
        .find(member.name())
        .map(other -> member.withType(fit(member.type(), other.type(), numbers)))
        .orElse(member);
  }
}

package dev.tidemark.ingest.internal.sql;

import dev.tidemark.engine.data.DataType;
import dev.tidemark.engine.data.DataType.DecimalType;
import dev.tidemark.engine.data.DataType.ListType;
import dev.tidemark.engine.data.DataType.MapType;
import dev.tidemark.engine.data.DataType.Primitive;
import dev.tidemark.engine.data.DataType.StructType;
import dev.tidemark.engine.data.Field;
import dev.tidemark.engine.internal.vector.ListVector;
import java.util.StringJoiner;

/**
 * The SQL that packs and unpacks values for DuckDB's Java interface, whose vectors take neither
 * nested values nor bytes. Nested values cross as JSON, and {@link WireValues} is Java's side.
 *
 * <p>In that JSON a map is a list of its entries, a date counts days, a timestamp counts
 * microseconds, a decimal is a string and bytes are Base64, so nothing is rounded.
 */
final class Wire {
  private static final String EPOCH = "DATE '1970-01-01'";

  private Wire() {}

  static boolean isNested(DataType type) {
    return !(type instanceof Primitive || type instanceof DecimalType);
  }

  /** The first step into DuckDB. It is apart from the second so that JSON is parsed once. */
  static String parse(String column, DataType type) {
    return isNested(type)
        ? "CAST(CAST(" + column + " AS JSON) AS " + packedType(type) + ")"
        : column;
  }

  /** The second step into DuckDB. Other plain columns arrive in their own types. */
  static String unpack(String parsed, DataType type) {
    return isNested(type) || type == Primitive.BINARY
        ? rebuild(parsed, type, Direction.IN, 0)
        : parsed;
  }

  /** Out of DuckDB, as {@code type}. Plain columns but decimals cross as they do inside JSON. */
  static String pack(String column, DataType type) {
    if (type instanceof DecimalType) {
      return cast(column, TypeNames.of(type));
    }
    String packed = rebuild(column, type, Direction.OUT, 0);
    return isNested(type) ? cast("to_json(" + packed + ")", "VARCHAR") : packed;
  }

  private enum Direction {
    IN,
    OUT
  }

  private static String rebuild(String value, DataType type, Direction direction, int depth) {
    if (type instanceof StructType struct) {
      StringJoiner members = new StringJoiner(", ", "struct_pack(", ")");
      for (int i = 0; i < struct.schema().size(); i++) {
        Field member = struct.schema().field(i);
        String inner = "struct_extract_at(" + value + ", " + (i + 1) + ")";
        members.add(
            SqlText.name(member.name()) + " := " + rebuild(inner, member.type(), direction, depth));
      }
      return "CASE WHEN " + value + " IS NOT NULL THEN " + members + " END";
    }
    if (!isNested(type)) {
      return direction == Direction.IN ? unpackPlain(value, type) : packPlain(value, type);
    }
    boolean isMap = type instanceof MapType;
    String element = "tidemark_element_" + depth;
    String list =
        "list_transform(%s, lambda %s: %s)"
            .formatted(
                isMap && direction == Direction.OUT ? "map_entries(" + value + ")" : value,
                element,
                rebuild(element, ListVector.elementType(type), direction, depth + 1));
    return isMap && direction == Direction.IN ? "map_from_entries(" + list + ")" : list;
  }

  private static String packedType(DataType type) {
    if (type instanceof StructType struct) {
      return TypeNames.ofStruct(struct, Wire::packedType);
    }
    if (type instanceof ListType || type instanceof MapType) {
      return packedType(ListVector.elementType(type)) + "[]";
    }
    if (type instanceof DecimalType || type == Primitive.BINARY) {
      return "VARCHAR";
    }
    return switch ((Primitive) type) {
      case DATE -> "INTEGER";
      case TIMESTAMP_MILLIS, TIMESTAMP_MICROS, LOCAL_TIMESTAMP_MILLIS, LOCAL_TIMESTAMP_MICROS ->
          "BIGINT";
      default -> TypeNames.of(type);
    };
  }

  private static String unpackPlain(String value, DataType type) {
    if (type instanceof DecimalType) {
      return cast(value, TypeNames.of(type));
    }
    return switch ((Primitive) type) {
      case BINARY -> "from_base64(" + value + ")";
      case DATE -> "(" + EPOCH + " + " + value + ")";
      case TIMESTAMP_MILLIS, TIMESTAMP_MICROS -> "make_timestamptz(" + value + ")";
      case LOCAL_TIMESTAMP_MILLIS, LOCAL_TIMESTAMP_MICROS -> "make_timestamp(" + value + ")";
      default -> value;
    };
  }

  private static String packPlain(String any, DataType type) {
    String value = cast(any, TypeNames.of(type));
    if (type instanceof DecimalType) {
      return cast(value, "VARCHAR");
    }
    return switch ((Primitive) type) {
      case BINARY -> "to_base64(" + value + ")";
      case DATE -> ifFinite(value, value + " - " + EPOCH);
      case TIMESTAMP_MILLIS, TIMESTAMP_MICROS, LOCAL_TIMESTAMP_MILLIS, LOCAL_TIMESTAMP_MICROS ->
          ifFinite(value, "epoch_us(" + value + ")");
      default -> value;
    };
  }

  /** The count of an infinite time would be null or nonsense. */
  private static String ifFinite(String time, String count) {
    return "CASE WHEN isinf(%s) THEN error('a date or time in the result is infinite. Cast it to VARCHAR.') ELSE %s END"
        .formatted(time, count);
  }

  private static String cast(String value, String type) {
    return "CAST(" + value + " AS " + type + ")";
  }
}

package dev.tidemark.it;

import static dev.tidemark.engine.data.DataType.Primitive.BINARY;
import static dev.tidemark.engine.data.DataType.Primitive.BOOLEAN;
import static dev.tidemark.engine.data.DataType.Primitive.DATE;
import static dev.tidemark.engine.data.DataType.Primitive.DOUBLE;
import static dev.tidemark.engine.data.DataType.Primitive.FLOAT;
import static dev.tidemark.engine.data.DataType.Primitive.INT;
import static dev.tidemark.engine.data.DataType.Primitive.LONG;
import static dev.tidemark.engine.data.DataType.Primitive.STRING;
import static dev.tidemark.engine.data.DataType.Primitive.TIMESTAMP_MICROS;
import static dev.tidemark.engine.data.DataType.Primitive.TIMESTAMP_MILLIS;
import static dev.tidemark.it.harness.Values.map;
import static dev.tidemark.it.harness.Values.row;

import dev.tidemark.engine.data.DataType;
import dev.tidemark.engine.data.DataType.DecimalType;
import dev.tidemark.engine.data.DataType.ListType;
import dev.tidemark.engine.data.DataType.MapType;
import dev.tidemark.engine.data.DataType.StructType;
import dev.tidemark.engine.data.Field;
import dev.tidemark.engine.data.Schema;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A table with a column of each type, and rows of ordinary, extreme, empty and null values. */
public final class AllTypes {
  private static final DataType POINT =
      new StructType(Schema.of(Field.required("x", INT), Field.optional("label", STRING)));

  private static final List<Column> COLUMNS =
      List.of(
          column("flag", BOOLEAN, true, false),
          column("small", INT, 7, Integer.MIN_VALUE),
          column("big", LONG, 7L, Long.MAX_VALUE),
          column("single", FLOAT, 1.5f, Float.NaN),
          column("real", DOUBLE, 2.5, Double.NEGATIVE_INFINITY),
          column("text", STRING, "é日本\uD83D\uDE00", ""),
          column("bytes", BINARY, new byte[] {0, -1, 7}, new byte[0]),
          column("day", DATE, LocalDate.of(2024, 3, 9), LocalDate.of(1919, 12, 31)),
          column(
              "millis",
              TIMESTAMP_MILLIS,
              Instant.parse("2024-03-09T07:30:00.123Z"),
              Instant.parse("1969-12-31T23:59:59.999Z")),
          column(
              "micros",
              TIMESTAMP_MICROS,
              Instant.parse("2024-03-09T07:30:00.123456Z"),
              Instant.parse("1969-12-31T23:59:59.999999Z")),
          column("cents", new DecimalType(4, 2), new BigDecimal("12.50"), new BigDecimal("-99.99")),
          column(
              "amount",
              new DecimalType(18, 4),
              new BigDecimal("0.0001"),
              new BigDecimal("-99999999999999.9999")),
          column(
              "huge",
              new DecimalType(38, 10),
              new BigDecimal("-1.0000000000"),
              new BigDecimal("9".repeat(28) + ".0123456789")),
          column("tags", new ListType(STRING, false), List.of("a", "b"), List.of()),
          column(
              "grid",
              new ListType(new ListType(INT, false), false),
              List.of(List.of(1, 2), List.of(3)),
              List.of(List.of())),
          column(
              "points",
              new ListType(POINT, false),
              List.of(map("x", 1, "label", "a"), map("x", 2, "label", null)),
              List.of()),
          column(
              "boxes",
              new ListType(new StructType(Schema.of(Field.optional("only", INT))), false),
              List.of(map("only", 1)),
              List.of(map("only", null))),
          column("counts", new MapType(LONG, true), map("a", 1L, "b", null), map()),
          column(
              "places",
              new MapType(new ListType(POINT, false), false),
              map("a", List.of(map("x", 1, "label", "a"))),
              map("", List.of())),
          column("point", POINT, map("x", 1, "label", "a"), map("x", 0, "label", null)));

  private static final List<Column> NULL_ELEMENTS =
      List.of(
          column("gaps", new ListType(INT, true), row(1, null, 3), row((Object) null)),
          column(
              "ragged",
              new ListType(new ListType(POINT, true), true),
              row(null, row(null, map("x", 1, "label", null))),
              row(row())));

  public static final AllTypes ALL =
      new AllTypes(Stream.concat(COLUMNS.stream(), NULL_ELEMENTS.stream()).toList());

  /** Spark has no milliseconds, and Hudi 0.15.0 relabels stored ones as microseconds. */
  public static final AllTypes OF_SPARK = ALL.without("millis");

  /** What Hudi's Avro writer can hold with its default settings. */
  static final AllTypes WITHOUT_NULL_ELEMENTS = OF_SPARK.without("gaps").without("ragged");

  private final List<Column> columns;

  private AllTypes(List<Column> columns) {
    this.columns = columns;
  }

  public Schema schema() {
    return Schema.of(
        Stream.concat(Stream.of(Field.required("id", INT)), columns.stream().map(Column::field))
            .toList());
  }

  public List<Object> ordinary(int id) {
    return values(id, Column::ordinary);
  }

  public List<Object> extreme(int id) {
    return values(id, Column::extreme);
  }

  public List<Object> nulls(int id) {
    return values(id, column -> null);
  }

  private AllTypes without(String name) {
    return new AllTypes(
        columns.stream().filter(column -> !column.field().name().equals(name)).toList());
  }

  private List<Object> values(int id, Function<Column, Object> value) {
    return Stream.concat(Stream.of(id), columns.stream().map(value)).toList();
  }

  private static Column column(String name, DataType type, Object ordinary, Object extreme) {
    return new Column(Field.optional(name, type), ordinary, extreme);
  }

  private record Column(Field field, Object ordinary, Object extreme) {}
}

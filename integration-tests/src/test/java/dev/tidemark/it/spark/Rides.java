package dev.tidemark.it.spark;

import static dev.tidemark.engine.data.DataType.Primitive.INT;
import static dev.tidemark.engine.data.DataType.Primitive.STRING;
import static dev.tidemark.it.harness.Values.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.engine.HudiTable;
import dev.tidemark.engine.Rows;
import dev.tidemark.engine.TableOptions;
import dev.tidemark.engine.data.Field;
import dev.tidemark.engine.data.Schema;
import dev.tidemark.engine.model.Commit;
import dev.tidemark.engine.model.TableType;
import dev.tidemark.it.Tables;
import dev.tidemark.it.harness.Spark;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Small tables of (id, ts, fare, city), with Hudi's option names. */
final class Rides {
  static final String WRITE = "hoodie.datasource.write.";
  static final String OPERATION = WRITE + "operation";
  static final String ALL = "select id, ts, fare, city from t";
  static final Schema SCHEMA =
      Schema.of(
          Field.optional("id", INT),
          Field.optional("ts", INT),
          Field.optional("fare", INT),
          Field.optional("city", STRING));
  static final TableOptions OPTIONS =
      TableOptions.none().key("id").ordering("ts").partitionBy("city");

  private Rides() {}

  static Spark writer(Spark spark, TableType type) {
    return spark
        .with("hoodie.table.name", "rides")
        .with(WRITE + "table.type", type.name())
        .with(WRITE + "recordkey.field", "id")
        .with(WRITE + "precombine.field", "ts")
        .with(WRITE + "partitionpath.field", "city");
  }

  /** A query for rows such as {@code 1 1 10 oslo}. */
  static String query(String... rides) {
    return rows(rides).stream()
        .map(ride -> "(%s, %s, %s, '%s')".formatted(ride.toArray()))
        .collect(Collectors.joining(", ", "select * from values ", " as v(id, ts, fare, city)"));
  }

  static List<List<Object>> rows(String... rides) {
    return Stream.of(rides)
        .map(ride -> ride.split(" ", -1))
        .map(
            cells ->
                row(
                    Integer.valueOf(cells[0]),
                    Integer.valueOf(cells[1]),
                    Integer.valueOf(cells[2]),
                    cells[3]))
        .toList();
  }

  static Rows input(String... rides) {
    return Tables.input(SCHEMA, rows(rides));
  }

  static void assertRows(List<List<Object>> actual, String... rides) {
    assertThat(actual).containsExactlyInAnyOrderElementsOf(rows(rides));
  }

  /** As the engine reads them, from a table without a stray file. */
  static void assertStored(String location, String... rides) {
    HudiTable table = HudiTable.open(location);
    assertRows(Tables.rows(table.snapshot().scan().columns(SCHEMA.names())), rides);
    assertThat(table.verify()).isEmpty();
  }

  static String lastInstant(String location) {
    return HudiTable.open(location).snapshot().instant().orElseThrow();
  }

  static List<String> operations(String location) {
    HudiTable table = HudiTable.open(location);
    return table.timeline().stream()
        .flatMap(instant -> table.commit(instant).stream())
        .map(Commit::operation)
        .toList();
  }

  static void assertRefused(Runnable statement, String... reasons) {
    assertThatThrownBy(statement::run)
        .isInstanceOf(Spark.Failure.class)
        .hasMessageContainingAll(reasons);
  }
}

package dev.tidemark.engine;

import static dev.tidemark.engine.data.DataType.Primitive.DATE;
import static dev.tidemark.engine.data.DataType.Primitive.INT;
import static dev.tidemark.engine.data.DataType.Primitive.LONG;
import static dev.tidemark.engine.data.DataType.Primitive.STRING;
import static dev.tidemark.engine.data.DataType.Primitive.TIMESTAMP_MICROS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.engine.data.Field;
import dev.tidemark.engine.data.Schema;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A filtered scan gives the rows of an unpartitioned table, and lists few folders. */
class PruningTest {
  private static final Schema SCHEMA =
      Schema.of(
          Field.required("id", INT),
          Field.optional("s", STRING),
          Field.optional("n", INT),
          Field.optional("at", TIMESTAMP_MICROS),
          Field.optional("day", DATE),
          Field.optional("secs", LONG));
  private static final List<String> TEXTS =
      Arrays.asList("a", "a/b", "a-b", "b/7", "b/n=7", "c%2Fd", null, "");
  private static final List<String> TIMES =
      Arrays.asList(
          "2023-12-31T23:59:59.999999Z",
          "2024-01-01T00:00:00Z",
          "2024-03-09T11:30:00Z",
          "2024-03-20T12:00:00Z",
          "2024-07-04T00:00:00Z",
          "2025-06-01T00:00:00Z",
          "1969-12-31T23:00:00Z",
          null);
  private static final List<String> CONDITIONS =
      List.of(
          "s = 'a'",
          "s = 'a/b'",
          "s = 'b/7'",
          "s = 'b/n=7' AND n = 4",
          "s = 'c%2Fd'",
          "s = ''",
          "s <> 'a'",
          "s > 'a'",
          "s < 'a/c'",
          "s LIKE 'a/%'",
          "s LIKE '%b'",
          "s IS NULL",
          "n = 3",
          "n = 7",
          "n IS NULL",
          "NOT (s = 'b' OR n > 4)",
          "at < '2024-01-01T00:00:00Z'",
          "at >= '2024-01-01T00:00:00Z'",
          "at = '2024-03-09T11:30:00Z'",
          "at IS NULL",
          "at IS NOT NULL",
          "day = '2023-12-31'",
          "day > '2024-03-09'",
          "day IS NULL",
          "secs = 1704067200",
          "secs < 1704067200",
          "secs IS NULL OR s = 'a'");

  @TempDir Path folder;
  private final Set<String> listed = new TreeSet<>();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          s,n | false | false | |
          s,n | true | false | |
          n,s | false | false | |
          s,n | true | true | |
          at:TIMESTAMP | false | false | yyyy/MM/dd | Pacific/Kiritimati
          at:TIMESTAMP | true | true | yyyy/MM/dd/HH | GMT-12:00
          n:SIMPLE,at:TIMESTAMP | true | false | dd/MM/yyyy | UTC
          day:TIMESTAMP,n:SIMPLE | false | false | 'y='yyyy/'m='MM | America/New_York
          s:SIMPLE,secs:TIMESTAMP | true | false | yyyyMMdd | Asia/Kolkata
          """)
  void noLayoutLosesARow(
      String columns, boolean hiveStyle, boolean escaped, String pattern, String zone) {
    HudiTable plain =
        HudiTable.create(folder.resolve("plain").toString(), SCHEMA, TableOptions.none().key("id"));
    plain.upsert(rows());
    HudiTable table = create(layout(columns, hiveStyle, escaped, pattern, zone));

    for (String condition : CONDITIONS) {
      assertThat(ids(table, condition)).as(condition).isNotEmpty().isEqualTo(ids(plain, condition));
    }
  }

  @Test
  void unescapedFoldersAreEnteredOnlyIfAValueMayGoOnBelowThem() {
    HudiTable table = create(layout("s,n", false, false, null, null));

    assertThat(ids(table, "s = 'a/b'")).containsExactly(1);

    assertThat(listed)
        .filteredOn(path -> !path.startsWith("__HIVE_DEFAULT"))
        .containsExactly("", "a", "a/b", "a/b/1");
  }

  @Test
  void timeBasedFoldersAreEnteredOnlyNearTheTimesThatAreWanted() {
    HudiTable table = create(layout("at:TIMESTAMP", false, false, "yyyy/MM/dd", "UTC"));

    assertThat(ids(table, "at = '2024-03-09T11:30:00Z'")).containsExactly(2);

    assertThat(listed)
        .filteredOn(path -> !path.matches("19(69|70).*"))
        .containsExactly("", "2024", "2024/03", "2024/03/09");
  }

  private HudiTable create(TableOptions options) {
    Path root = folder.resolve("table");
    HudiTable.create(root.toString(), SCHEMA, options).upsert(rows());
    return WatchedStorage.open(
        root,
        TableOptions.none().set("tidemark.threads", "1"),
        call -> {
          if (call.method().equals("list") && !call.path().contains(".hoodie")) {
            listed.add(root.relativize(Path.of(call.path())).toString());
          }
        });
  }

  private static TableOptions layout(
      String columns, boolean hiveStyle, boolean escaped, String pattern, String zone) {
    TableOptions options =
        TableOptions.none()
            .key("id")
            .partitionBy(columns.split(",", -1))
            .set("hoodie.datasource.write.hive_style_partitioning", Boolean.toString(hiveStyle))
            .set("hoodie.datasource.write.partitionpath.urlencode", Boolean.toString(escaped));
    if (pattern == null) {
      return options;
    }
    options =
        options
            .set("hoodie.keygen.timebased.output.dateformat", pattern)
            .set("hoodie.keygen.timebased.timezone", zone);
    return columns.contains("secs")
        ? options.set("hoodie.keygen.timebased.timestamp.type", "UNIX_TIMESTAMP")
        : options;
  }

  private static Rows rows() {
    Rows rows = Rows.of(SCHEMA);
    for (int id = 0; id < TEXTS.size(); id++) {
      Instant at = TIMES.get(id) == null ? null : Instant.parse(TIMES.get(id));
      rows.add(
          id,
          TEXTS.get(id),
          id == 6 ? null : id,
          at,
          at == null ? null : LocalDate.ofInstant(at, ZoneOffset.UTC),
          at == null ? null : at.getEpochSecond());
    }
    return rows;
  }

  private static List<Object> ids(HudiTable table, String condition) {
    List<Object> ids = new ArrayList<>();
    table.snapshot().scan().where(condition).forEach(row -> ids.add(row.values().get(0)));
    ids.sort(null);
    return ids;
  }
}

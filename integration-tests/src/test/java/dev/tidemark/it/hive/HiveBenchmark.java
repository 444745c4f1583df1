package dev.tidemark.it.hive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.engine.HudiTable;
import dev.tidemark.engine.TableOptions;
import dev.tidemark.engine.data.Schema;
import dev.tidemark.engine.model.DataFile;
import dev.tidemark.engine.model.Operation;
import dev.tidemark.ingest.InputFiles;
import dev.tidemark.ingest.InputOptions;
import dev.tidemark.it.benchmark.Trips;
import dev.tidemark.it.benchmark.Trips.Batch;
import dev.tidemark.sync.CatalogSync;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both views against Hive's own Parquet table over the same base files. See docs/hive.md. */
class HiveBenchmark {
  private static final int ROWS = 5_000_000;
  private static final int WARM_UPS = Integer.getInteger("warmups", 2);
  private static final int ROUNDS = Integer.getInteger("rounds", 5);
  private static final List<String> ENTRIES = List.of("plain", "trips_ro", "trips_rt");
  private static final List<String> QUERIES =
      List.of(
          "select count(*), round(sum(fare)), max(rider) from %s",
          "select city, count(*), max(end_lat) from %s where fare > 90 group by city");

  private record Cost(double wall, double cpu) {}

  @TempDir Path folder;

  @Test
  void compare() throws Exception {
    HudiTable table = write(Trips.under(folder, ROWS));
    try (HiveProcess hive =
        new HiveProcess(Hive.V4.toString(), List.of("-XX:+UseParallelGC", "-Xms2g"))) {
      try (CatalogSync sync = CatalogSync.to(hive.metastoreUri())) {
        assertThat(sync.run(table)).allMatch(report -> report.failure().isEmpty());
      }
      Session session = Session.on(hive);
      registerPlain(session, table);
      session.expect("select count(*) from trips_rt", Long.toString(table.snapshot().rowCount()));
      for (String engine : System.getProperty("engines", "tez,mr").split(",", -1)) {
        for (String query : QUERIES) {
          System.out.printf("%n%s: %s%n", engine, query.formatted("T"));
          measure(hive, session.with("hive.execution.engine", engine), query);
        }
      }
    }
  }

  private HudiTable write(Trips trips) throws IOException {
    InputFiles load = input(trips.file(Batch.LOAD));
    Schema schema = load.inferSchema();
    // Without a limit for small files, new keys would take their file's updates out of the logs.
    TableOptions options =
        Shop.MOR
            .key("uuid")
            .ordering("ts")
            .partitionBy("city")
            .set("hoodie.parquet.small.file.limit", "0");
    HudiTable table = Shop.create(folder.resolve("trips"), schema, options);
    table.write(Operation.BULK_INSERT, load.readAs(schema));
    long updated = table.upsert(input(trips.file(Batch.UPSERT)).readAs(schema)).updated();
    List<DataFile> files = table.snapshot().files();
    long logs = files.stream().filter(DataFile::isLog).count();
    System.out.printf(
        "%d base files, and %d logs with %d rows%n", files.size() - logs, logs, updated);
    return table;
  }

  private void registerPlain(Session session, HudiTable table) throws Exception {
    for (DataFile file : table.snapshot().readOptimized().files()) {
      Path link = folder.resolve("plain").resolve(file.path());
      Files.createDirectories(link.getParent());
      Files.createLink(link, folder.resolve("trips").resolve(file.path()));
    }
    session.rows(
        "create external table plain (rider string, end_lat double, fare double) partitioned by (city string) stored as parquet location '%s'"
            .formatted(folder.resolve("plain")));
    session.rows("msck repair table plain");
  }

  /** Each round starts with another entry, so that a busy machine slows all alike. */
  private static void measure(HiveProcess hive, Session session, String query) throws Exception {
    Map<String, List<Cost>> costs = new HashMap<>();
    List<String> order = new ArrayList<>(ENTRIES);
    for (int round = -WARM_UPS; round < ROUNDS; round++) {
      Map<String, List<String>> results = new HashMap<>();
      for (String entry : order) {
        Duration cpu = hive.cpuTime();
        long start = System.nanoTime();
        results.put(entry, session.rows(query.formatted(entry)));
        Cost cost =
            new Cost(
                (double) (System.nanoTime() - start) / 1e9,
                (double) hive.cpuTime().minus(cpu).toMillis() / 1e3);
        if (round >= 0) {
          costs.computeIfAbsent(entry, key -> new ArrayList<>()).add(cost);
        }
      }
      assertThat(results.get("trips_ro"))
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(results.get("plain"));
      Collections.rotate(order, 1);
    }
    for (String entry : ENTRIES) {
      System.out.printf(
          "  %-9s wall %s   CPU %s%n",
          entry, summary(costs, entry, Cost::wall), summary(costs, entry, Cost::cpu));
    }
  }

  private static String summary(
      Map<String, List<Cost>> costs, String entry, ToDoubleFunction<Cost> part) {
    double[] own = costs.get(entry).stream().mapToDouble(part).sorted().toArray();
    double[] plain = costs.get("plain").stream().mapToDouble(part).sorted().toArray();
    double median = own[own.length / 2];
    return "%6.2f s (%.2f to %.2f), %.2f times"
        .formatted(median, own[0], own[own.length - 1], median / plain[plain.length / 2]);
  }

  private static InputFiles input(Path file) {
    return InputFiles.of(List.of(file), InputOptions.defaults(), System.out::println);
  }
}

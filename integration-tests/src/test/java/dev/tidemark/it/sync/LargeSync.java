package dev.tidemark.it.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.engine.HudiTable;
import dev.tidemark.sync.contract.CatalogFixture;
import dev.tidemark.sync.contract.LargeTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The command, with a heap of 256 MB, on 100,000 partitions and a real metastore. It takes minutes,
 * so it runs only when named; docs/sync.md has the command and the figures.
 */
class LargeSync {
  private static final int PARTITIONS = Integer.getInteger("partitions", 100_000);
  private static final int CHANGED = PARTITIONS / 50;
  private static final String COMMAND = System.getProperty("tidemark.command", "../tidemark");

  @TempDir Path folder;
  private HiveServer server;

  @Test
  void syncsInBoundedMemory() throws Exception {
    try (HiveServer started =
        HiveServer.start(
            "4.0.1", "binary", Map.of(), /* stockSchema= */ false, /* fullSpeed= */ true)) {
      server = started;
      sync(
          "Start-up and a table of " + CHANGED,
          LargeTables.ofCities(folder.resolve("a/s"), CHANGED));
      HudiTable moved = LargeTables.ofCities(folder.resolve("b/s"), CHANGED);
      assertThat(sync("Move", moved, "--relocate")).contains("update " + CHANGED + " partitions");

      HudiTable table = LargeTables.ofCities(folder.resolve("t"), PARTITIONS);
      stopHalfway(table);
      assertThat(sync("The rest", table)).contains("add ").doesNotContain("add " + PARTITIONS);
      assertThat(registered()).hasSize(PARTITIONS);
      assertThat(sync("Nothing new", table)).contains("up to date");

      table.dropPartitions(IntStream.range(0, CHANGED).mapToObj(i -> "city=c" + i).toList());
      table.upsert(CatalogFixture.rows("new"));
      assertThat(sync("Drop", table)).contains("drop " + CHANGED + " partitions");
      assertThat(registered()).hasSize(PARTITIONS - CHANGED + 1);
    }
  }

  /** Partitions are added in the order of their paths. */
  private void stopHalfway(HudiTable table) throws Exception {
    List<String> middle = List.of(table.snapshot().partitions().get(PARTITIONS / 2));
    long start = System.nanoTime();
    Process process = start(table);
    while (server.call(client -> client.get_all_tables("default")).size() < 2
        || server
            .call(client -> client.get_partitions_by_names("default", "t", middle))
            .isEmpty()) {
      assertThat(process.isAlive()).as(output()).isTrue();
      Thread.sleep(1000);
    }
    process.destroyForcibly().waitFor();
    report("First sync, killed halfway", start);
  }

  private String sync(String step, HudiTable table, String... flags) throws Exception {
    long start = System.nanoTime();
    assertThat(start(table, flags).waitFor()).as(output()).isZero();
    report(step, start);
    return output();
  }

  private Process start(HudiTable table, String... flags) throws IOException {
    List<String> command =
        new ArrayList<>(List.of(COMMAND, "sync", table.location(), "--catalog", server.uri()));
    command.addAll(List.of(flags));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("JAVA_OPTS", "-Xmx256m");
    return builder.redirectOutput(folder.resolve("output").toFile()).start();
  }

  private List<String> registered() throws TException {
    return server.call(client -> client.get_partition_names("default", "t", (short) -1));
  }

  private String output() throws IOException {
    return Files.readString(folder.resolve("output"));
  }

  private void report(String step, long start) throws IOException {
    System.out.printf("%s: %.1f s%n%s", step, (System.nanoTime() - start) / 1e9, output());
  }
}

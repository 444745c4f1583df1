package dev.tidemark.it.sync;

import static dev.tidemark.engine.data.DataType.Primitive.INT;
import static dev.tidemark.engine.data.DataType.Primitive.STRING;
import static dev.tidemark.engine.data.Field.optional;
import static dev.tidemark.engine.data.Field.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.engine.HudiTable;
import dev.tidemark.engine.Rows;
import dev.tidemark.engine.data.Schema;
import dev.tidemark.it.harness.Hudi;
import dev.tidemark.it.harness.Runtimes;
import dev.tidemark.sync.model.Column;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class Hive3IT extends MetastoreContract {
  Hive3IT() {
    super("3.1.3");
  }

  /** Spark's jars hold Hive 2.3's client, and an older Thrift. */
  @Test
  void behindAnotherHiveClientTheHookAddsAColumnAndTheLibrarySaysWhyItCannot() throws Exception {
    String spark = Runtimes.classPath("hudi", Hudi.V1_1.toString());
    assertThat(spark).contains("hive-metastore-2.3");
    HudiTable table = cities("t", "a");
    syncAndSettle(sync, table);
    Schema wider = Schema.of(required("id", INT), optional("city", STRING), optional("age", INT));
    table.upsert(Rows.of(wider).add(1, "b", 40));

    assertThat(runBehind(spark, System.getProperty("java.class.path"), "library", table))
        .startsWith("Exit 1")
        .contains("another version of Hive's client");
    assertThat(entry("t").definition().columns()).map(Column::name).endsWith("id");

    String hook =
        System.getProperty("tidemark.hook.jar")
            + File.pathSeparator
            + Path.of(Job.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    assertThat(runBehind(spark, hook, "hook", table)).startsWith("Exit 0");
    assertThat(entry("t").definition().columns()).map(Column::name).endsWith("id", "age");
    assertThat(sync.check(table)).allSatisfy(report -> assertThat(report.changes()).isEmpty());
  }

  private String runBehind(String first, String ours, String entryPoint, HudiTable table)
      throws IOException, InterruptedException {
    Path log = folder.resolve(entryPoint + ".log");
    Process process =
        new ProcessBuilder(
                Runtimes.java(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                first + File.pathSeparator + ours,
                Job.class.getName(),
                entryPoint,
                table.location(),
                uri(),
                database)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    return "Exit " + process.waitFor() + "\n" + Files.readString(log);
  }
}

package dev.tidemark.it.benchmark;

import dev.tidemark.engine.model.TableType;
import dev.tidemark.it.harness.Hudi;
import dev.tidemark.it.harness.Spark;
import dev.tidemark.it.harness.SparkProcess;
import java.nio.file.Path;
import java.util.List;

/** Hudi 1.1.1 on Spark, with the settings in {@code runtimes/benchmark}. */
final class WarmHudi implements Engine {
  private static final String WRITE = "hoodie.datasource.write.";
  private static final String CHECKSUM_SQL = Answers.checksumSql("conv(%s, 16, 10)");

  private final SparkProcess process =
      new SparkProcess(Hudi.V1_1, List.of(), SparkProcess.Tuning.FULL_SPEED);
  private final Spark spark = process.spark();

  @Override
  public Contestant contestant() {
    return Contestant.HUDI;
  }

  @Override
  public void load(Path table, Path input, TableType type) {
    write(table, input, type, "bulk_insert");
  }

  @Override
  public void upsert(Path table, Path input, TableType type) {
    write(table, input, type, "upsert");
  }

  private void write(Path table, Path input, TableType type, String operation) {
    spark
        .with("hoodie.table.name", "trips")
        .with(WRITE + "table.type", type.name())
        .with(WRITE + "operation", operation)
        .with(WRITE + "recordkey.field", "uuid")
        .with(WRITE + "precombine.field", "ts")
        .with(WRITE + "partitionpath.field", "city")
        .with(WRITE + "hive_style_partitioning", "true")
        .write(
            table.toString(),
            "select * from parquet.`%s`".formatted(input.toString().replace("`", "``")));
  }

  @Override
  public void compact(Path table) {
    spark
        .with("hoodie.compact.inline.max.delta.commits", "1")
        .sql(
            "call run_compaction(op => 'scheduleandexecute', path => '%s')"
                .formatted(table.toString().replace("'", "\\'")));
  }

  @Override
  public String scan(Path table) {
    return Answers.line(spark.read(table.toString(), Answers.SCAN_SQL).get(0));
  }

  @Override
  public String checksum(Path table, View view) {
    Spark reader = view == View.SNAPSHOT ? spark : spark.readOptimized();
    return Answers.line(reader.read(table.toString(), CHECKSUM_SQL).get(0));
  }

  @Override
  public long peakBytes() {
    return Processes.peakBytes(process.pid());
  }

  @Override
  public void close() {
    process.close();
  }
}

package dev.tidemark.spark.internal.cluster;

import dev.tidemark.engine.internal.table.TableState;
import dev.tidemark.engine.internal.timeline.WriteStat;
import dev.tidemark.engine.internal.write.FileContext;
import dev.tidemark.engine.internal.write.FileTask;
import dev.tidemark.engine.internal.write.TaskRunner;
import dev.tidemark.spark.internal.job.Site;
import java.util.List;
import org.apache.spark.api.java.function.Function;

/** Runs a compaction or a clustering as one Spark job. */
public record SparkRunner(Site site) implements TaskRunner {
  @Override
  public List<WriteStat> run(
      String stage,
      TableState table,
      FileContext context,
      List<FileTask> tasks,
      Runnable checkAlive) {
    if (tasks.isEmpty()) {
      return List.of();
    }
    FileJob job = new FileJob(site, context);
    return job.run(
        Jobs.spread(tasks.stream().map(List::of).toList())
            .map(new RunTask(job))
            .setName(stage + " " + table.location()));
  }

  private record RunTask(FileJob job) implements Function<byte[], byte[]> {
    @Override
    public byte[] call(byte[] task) {
      return job.runTask(Jobs.<FileTask>unpack(task).get(0)::run);
    }
  }
}

package dev.tidemark.spark.internal.cluster;

import dev.tidemark.engine.data.Schema;
import dev.tidemark.engine.internal.stage.InputExtent;
import dev.tidemark.engine.internal.stage.RowLayout;
import dev.tidemark.engine.internal.stage.RowRules;
import dev.tidemark.engine.internal.table.TableState;
import dev.tidemark.engine.internal.timeline.WriteStat;
import dev.tidemark.engine.internal.vector.Batch;
import dev.tidemark.engine.internal.write.WriteContext;
import dev.tidemark.engine.internal.write.WriteInput;
import dev.tidemark.engine.internal.write.WritePlan;
import dev.tidemark.engine.model.Operation;
import dev.tidemark.spark.internal.job.Site;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;

/**
 * A write's rows on the executors, where they are staged, looked up and written.
 *
 * @param parallelism the user's limit on the tasks of a stage
 */
public record SparkInput(
    JavaRDD<Batch> rows, Schema columns, Site site, Optional<Integer> parallelism, Terms terms)
    implements WriteInput {
  @Override
  public Optional<Schema> schema() {
    return Optional.of(columns);
  }

  @Override
  public boolean mayEmptyTable() {
    return true;
  }

  @Override
  public Staged stage(RowRules rules, Operation operation) {
    RowLayout layout = new RowLayout(rules, operation);
    Depot staged = Depot.fill(rows.mapPartitionsToPair(new StageRows(site, rules, operation)));
    return new Staged() {
      @Override
      public InputExtent extent() {
        return new InputExtent(
            layout,
            staged.addresses(Address.Cargo.ROWS).map(Address::destination).toList(),
            staged.sizes().containsKey(Address.ANYWHERE),
            terms.partitions(
                staged
                    .addresses(Address.Cargo.NAMED)
                    .map(Address::partition)
                    .collect(Collectors.toSet())));
      }

      @Override
      public List<WriteStat> write(TableState table, WritePlan plan, WriteContext context) {
        terms.check(table, plan);
        return run(
            new LanePlan(plan, context, staged, rows.context().defaultParallelism(), parallelism),
            context,
            staged);
      }

      @Override
      public void close() {
        staged.close();
      }
    };
  }

  private List<WriteStat> run(LanePlan lanes, WriteContext context, Depot staged) {
    if (lanes.lookups().isEmpty()) {
      return writeFiles(lanes, context, List.of(staged));
    }
    try (Depot found =
        Depot.fill(
            JavaPairRDD.fromJavaRDD(
                lanes
                    .lookups()
                    .deliver(List.of(staged), lanes.maxTasks(), new LookUpKeys(site, context))))) {
      List<Depot> depots = lanes.writes().isEmpty() ? List.of(found) : List.of(staged, found);
      lanes.apply(found);
      return writeFiles(lanes, context, depots);
    }
  }

  private List<WriteStat> writeFiles(LanePlan lanes, WriteContext context, List<Depot> depots) {
    FileJob job = new FileJob(site, context.files());
    return lanes.writes().isEmpty()
        ? List.of()
        : job.run(lanes.writes().deliver(depots, lanes.maxTasks(), new WriteFiles(job, context)));
  }
}

package dev.tidemark.spark.internal.read;

import dev.tidemark.engine.internal.scan.ScanTask;
import dev.tidemark.engine.internal.scan.Share;
import dev.tidemark.spark.internal.cluster.Bins;
import dev.tidemark.spark.internal.cluster.Jobs;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.internal.SQLConf;

/** What one Spark task reads: some slices, or shares of large base files. */
record Split(List<Piece> pieces) implements InputPartition {
  record Piece(ScanTask task, Share share) implements Serializable {}

  /** Sizes splits by the settings of Spark's own file sources. */
  static InputPartition[] of(List<ScanTask> tasks) {
    long maxBytes = SQLConf.get().filesMaxPartitionBytes();
    long openCost = Math.max(1, SQLConf.get().filesOpenCostInBytes());
    List<Piece> pieces = new ArrayList<>();
    for (ScanTask task : tasks) {
      int shares = task.slice().logs().isEmpty() ? Bins.needed(task.slice().bytes(), maxBytes) : 1;
      IntStream.range(0, shares)
          .forEach(index -> pieces.add(new Piece(task, new Share(index, shares))));
    }
    ToLongFunction<Piece> weight =
        piece -> openCost + piece.task().slice().bytes() / piece.share().count();
    int count =
        Math.max(
            Jobs.context().defaultParallelism(),
            Bins.needed(pieces.stream().mapToLong(weight).sum(), maxBytes));
    return Bins.fill(pieces, weight, count).stream().map(Split::new).toArray(InputPartition[]::new);
  }
}

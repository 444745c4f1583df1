package dev.tidemark.engine.internal.write;

import dev.tidemark.engine.internal.parallel.Workers;
import dev.tidemark.engine.internal.schema.ColumnPath;
import dev.tidemark.engine.internal.slices.FileGroupId;
import dev.tidemark.engine.internal.stage.RowLayout;
import dev.tidemark.engine.internal.stage.RowRules;
import dev.tidemark.engine.internal.vector.Batches;
import dev.tidemark.engine.model.MergeRule;
import dev.tidemark.engine.model.Operation;
import dev.tidemark.engine.model.TableType;
import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What all tasks of one write share.
 *
 * @param combinesInserts whether even an insert keeps only one row for each key of its input
 * @param eventTime the column whose range the commit records
 * @param compacting the file groups that a scheduled compaction is going to read, with its instant
 * @param clustering the same for Hudi's clusterings
 */
public record WriteContext(
    FileContext files,
    Operation operation,
    RowRules rules,
    RowLayout layout,
    boolean combinesInserts,
    @Nullable ColumnPath eventTime,
    Map<FileGroupId, String> compacting,
    Map<FileGroupId, String> clustering)
    implements Serializable {

  public WriteContext with(FileContext otherFiles) {
    return new WriteContext(
        otherFiles, operation, rules, layout, combinesInserts, eventTime, compacting, clustering);
  }

  boolean hasLogs() {
    return files.format().config().type() == TableType.MERGE_ON_READ;
  }

  /** Readers merge a bucket's logs by key, so an insert into one is an upsert in effect. */
  boolean updates() {
    return RowRules.updates(operation)
        || (hasLogs() && rules.buckets().isPresent() && !rules.looksUpKeys(operation));
  }

  public boolean looksUpKeys() {
    return rules.looksUpKeys(operation) || updates();
  }

  /** The column that ranks rows of the input. A delete by key has none, and always applies. */
  @Nullable ColumnPath inputOrdering() {
    return RowRules.takesOnlyKeys(operation) ? null : rules.ordering();
  }

  /** The column by which a stored row can outrank an incoming one. */
  @Nullable ColumnPath storedOrdering() {
    return rules.merge().rule() == MergeRule.EVENT_TIME ? inputOrdering() : null;
  }

  /** One row for each key where the operation needs that, and otherwise all. */
  Batches combine(Batches sorted, Workers workers) {
    return looksUpKeys() || (combinesInserts && !rules.keys().areGenerated())
        ? latestPerKey(sorted, workers)
        : sorted;
  }

  Batches latestPerKey(Batches sorted, Workers workers) {
    return new LatestPerKey(sorted, layout, inputOrdering(), workers);
  }
}

package dev.tidemark.engine.internal.commit;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.engine.error.Fault;
import dev.tidemark.engine.error.TidemarkException;
import dev.tidemark.engine.internal.config.Options;
import dev.tidemark.engine.internal.config.Support;
import dev.tidemark.engine.internal.table.Checkpoints;
import dev.tidemark.engine.internal.table.TableState;
import dev.tidemark.engine.internal.timeline.Actions;
import dev.tidemark.engine.internal.timeline.AvroModel;
import dev.tidemark.engine.internal.timeline.CommitMetadata;
import dev.tidemark.engine.internal.timeline.MetadataCodec;
import dev.tidemark.engine.internal.timeline.WriteStat;
import dev.tidemark.engine.model.CheckpointUpdate;
import dev.tidemark.engine.model.TimelineInstant;
import dev.tidemark.engine.model.TimelineInstant.State;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One write from its instant to its commit. Closing it any earlier rolls it back. */
public final class Transaction implements AutoCloseable {
  private final TableLock lock;
  private final TableState seen;
  private final String action;
  private final Collection<String> partitions;
  private @Nullable Heartbeat heartbeat;
  private String time = "";
  private boolean mayHaveCommitted;

  /**
   * Prepares a write.
   *
   * @param seen the table as the write was planned on it
   * @param partitions all those that it may write files to
   */
  public Transaction(
      TableLock lock, TableState seen, String action, Collection<String> partitions) {
    this.lock = lock;
    this.seen = seen;
    this.action = action;
    this.partitions = partitions;
  }

  /**
   * Puts the write on the timeline, which must come before its first file, and returns its instant.
   */
  public String start(ObjectNode replacePlan) {
    byte[] plan =
        action.equals(Actions.REPLACE_COMMIT)
            ? MetadataCodec.toAvro(AvroModel.REQUESTED_REPLACE, replacePlan.put("version", 1))
            : new byte[0];
    lock.run(
        () -> {
          String drawn = seen.newInstant();
          heartbeat = new Heartbeat(seen, drawn);
          seen.store().create(drawn, action, State.REQUESTED, plan);
          time = drawn;
          seen.store().create(time, action, State.INFLIGHT, new byte[0]);
        });
    return time;
  }

  public Committed commit(CommitMetadata metadata, Claims claims) {
    return commit(metadata, claims, Optional.empty());
  }

  public Committed commit(
      CommitMetadata metadata, Claims claims, Optional<CheckpointUpdate> update) {
    Committed commit =
        lock.holding(
            () -> {
              TableState now = seen.reload();
              Support.checkChangeable(now.location(), now.config(), Options.NONE);
              new ConflictCheck(seen, now, time, metadata, claims).run();
              markPartitionsAgain(now, metadata);
              CommitMetadata stored = withCheckpoint(now, metadata, update);
              mayHaveCommitted = true;
              try {
                return CommitPoint.pass(lock, now, requireNonNull(heartbeat), inflight(), stored);
              } catch (TidemarkException e) {
                mayHaveCommitted = e.fault() == Fault.UNKNOWN_OUTCOME;
                throw e;
              }
            });
    new Markers(seen.storage(), seen.location(), time).deleteQuietly();
    return commit;
  }

  @Override
  public void close() {
    try (Heartbeat ending = heartbeat) {
      // An instant that we failed to request may be another writer's.
      if (!time.isEmpty() && !mayHaveCommitted) {
        lock.run(
            () -> Rollback.run(seen, inflight(), () -> Undo.plan(seen, Set.of(time), partitions)));
      }
    }
  }

  /**
   * The commit with the latest instant gives the table its checkpoint, whichever completes last.
   */
  private CommitMetadata withCheckpoint(
      TableState now, CommitMetadata metadata, Optional<CheckpointUpdate> update) {
    if (update.isEmpty()) {
      return now.timeline().completedWrites().equals(seen.timeline().completedWrites())
          ? metadata
          : Checkpoints.replace(metadata, Checkpoints.carried(now, now.timeline().upTo(time)));
    }
    String latest = now.timeline().latestCompletedWrite().orElse("");
    if (latest.compareTo(time) > 0) {
      throw new Conflict("commit %s would hide the new checkpoint".formatted(latest));
    }
    return Checkpoints.replace(metadata, update.get().apply(time, Checkpoints.latest(now)));
  }

  /** Another's rollback or clean removes a partition that it finds empty, as ours was at first. */
  private void markPartitionsAgain(TableState now, CommitMetadata metadata) {
    List<TimelineInstant> others =
        now.timeline().instants().stream().filter(instant -> !instant.time().equals(time)).toList();
    if (!others.equals(seen.timeline().instants()) || !seen.timeline().pending().isEmpty()) {
      metadata.stats().stream()
          .filter(stat -> stat.previousCommit().equals(WriteStat.NEW_FILE_GROUP))
          .map(WriteStat::partition)
          .distinct()
          .forEach(partition -> now.partitions().create(partition, time));
    }
  }

  private TimelineInstant inflight() {
    return new TimelineInstant(time, action, State.INFLIGHT);
  }
}

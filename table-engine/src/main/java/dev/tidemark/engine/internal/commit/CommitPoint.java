package dev.tidemark.engine.internal.commit;

import dev.tidemark.engine.error.Fault;
import dev.tidemark.engine.error.TidemarkException;
import dev.tidemark.engine.internal.storage.UnsettledWriteException;
import dev.tidemark.engine.internal.table.TableState;
import dev.tidemark.engine.internal.timeline.Actions;
import dev.tidemark.engine.internal.timeline.CommitMetadata;
import dev.tidemark.engine.internal.timeline.MetadataCodec;
import dev.tidemark.engine.model.TimelineInstant;
import dev.tidemark.engine.model.TimelineInstant.State;
import java.util.Locale;

/** Completes a write, and finds out what happened if that seems to fail. */
public final class CommitPoint {
  private CommitPoint() {}

  /**
   * Fails with {@link Fault#UNKNOWN_OUTCOME} unless it is certain that nothing was committed.
   *
   * @param now the table as it was loaded under the lock
   */
  public static Committed pass(
      TableLock lock,
      TableState now,
      Heartbeat heartbeat,
      TimelineInstant inflight,
      CommitMetadata metadata) {
    String time = inflight.time();
    if (!now.timeline().instants().contains(inflight)) {
      throw TidemarkException.failed(
          "Another process rolled back the %s %s of %s while it ran. Nothing was committed; try again."
              .formatted(inflight.action(), time, now.location()));
    }
    String action =
        inflight.action().equals(Actions.COMPACTION) ? Actions.COMMIT : inflight.action();
    byte[] content = MetadataCodec.toJson(metadata.toJson(action));
    heartbeat.verify();
    TimelineInstant completed = new TimelineInstant(time, action, State.COMPLETED);
    reach(lock, now, completed, content);
    now.store().remember(completed, metadata);
    return new Committed(
        metadata.summarize(time), now.with(now.timeline().withCompleted(completed)));
  }

  /** Creates the one file that makes a change visible. */
  static void reach(TableLock lock, TableState table, TimelineInstant instant, byte[] content) {
    lock.verify();
    try {
      table.store().create(instant.time(), instant.action(), instant.state(), content);
    } catch (RuntimeException e) {
      if (!landedDespite(table, instant, e)) {
        // A request that nobody answered may still land, so nothing can be cleaned up yet.
        throw e.getCause() instanceof UnsettledWriteException ? unknown(table, instant, e) : e;
      }
    }
  }

  private static boolean landedDespite(
      TableState table, TimelineInstant commit, RuntimeException failure) {
    try {
      return table.store().exists(commit);
    } catch (RuntimeException e) {
      failure.addSuppressed(e);
      throw unknown(table, commit, failure);
    }
  }

  private static TidemarkException unknown(
      TableState table, TimelineInstant instant, RuntimeException failure) {
    return new TidemarkException(
        Fault.UNKNOWN_OUTCOME,
        "%s. The change may have been committed: see whether instant %s is %s on the timeline of %s."
            .formatted(
                failure.getMessage(),
                instant.time(),
                instant.state().name().toLowerCase(Locale.ROOT),
                table.location()),
        failure);
  }
}

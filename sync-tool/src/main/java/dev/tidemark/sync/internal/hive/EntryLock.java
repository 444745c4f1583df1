package dev.tidemark.sync.internal.hive;

import java.time.Duration;
import org.apache.thrift.TException;

/** What a sync holds for one read and one write of an entry. */
interface EntryLock {
  Duration PATIENCE = Duration.ofMinutes(3);
  Duration POLL = Duration.ofMillis(100);

  /** Returns false if another sync had taken the lock for abandoned. */
  boolean release() throws TException;
}

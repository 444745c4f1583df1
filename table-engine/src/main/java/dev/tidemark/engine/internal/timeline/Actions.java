package dev.tidemark.engine.internal.timeline;

import dev.tidemark.engine.model.TimelineInstant;
import java.util.Set;

/** Hudi's names for the actions on a timeline. */
public final class Actions {
  public static final String COMMIT = "commit";
  public static final String DELTA_COMMIT = "deltacommit";
  public static final String REPLACE_COMMIT = "replacecommit";
  public static final String COMPACTION = "compaction";
  public static final String LOG_COMPACTION = "logcompaction";
  public static final String CLUSTERING = "clustering";
  public static final String CLEAN = "clean";
  public static final String ROLLBACK = "rollback";
  public static final String SAVEPOINT = "savepoint";
  public static final String RESTORE = "restore";
  public static final String INDEXING = "indexing";

  private static final Set<String> WRITES =
      Set.of(COMMIT, DELTA_COMMIT, REPLACE_COMMIT, COMPACTION, LOG_COMPACTION, CLUSTERING);

  private static final Set<String> OTHERS = Set.of(CLEAN, ROLLBACK, SAVEPOINT, RESTORE, INDEXING);

  private Actions() {}

  static boolean isKnown(TimelineInstant instant) {
    return isWrite(instant) || OTHERS.contains(instant.action());
  }

  /** Whether the action adds or retires data files. */
  public static boolean isWrite(TimelineInstant instant) {
    return WRITES.contains(instant.action());
  }
}
